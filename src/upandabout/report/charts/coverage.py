"""How much of each day could be seen, with x in days and y from 0 at the bottom to 100 at the top."""

from collections.abc import Sequence

from upandabout.model.findings import Day


def coverage_path(days: Sequence[Day]) -> str:
    return "M0 0" + "".join(f"V{100 * day.coverage:.0f}h1" for day in days) + "V0z"
