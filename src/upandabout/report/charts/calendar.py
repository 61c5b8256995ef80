"""Days laid out in months."""

import calendar
import itertools
from typing import NamedTuple

from upandabout.report.day_summaries import DaySummary


class Month(NamedTuple):
    title: str
    first_column: int
    """1 when the month starts on a Monday."""
    days: list[tuple[int, DaySummary | None]]
    """Every day of the month by its number; None outside the readings."""


def months(summaries: list[DaySummary]) -> list[Month]:
    found = []
    for first, group in itertools.groupby(summaries, lambda summary: summary.day.date.replace(day=1)):
        by_number = {summary.day.date.day: summary for summary in group}
        _, length = calendar.monthrange(first.year, first.month)
        days = [(number, by_number.get(number)) for number in range(1, length + 1)]
        found.append(Month(f"{first:%B %Y}", first.isoweekday(), days))
    return found
