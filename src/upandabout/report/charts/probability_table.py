"""The probabilities that days are scored against, a table for each appliance."""

import math
from typing import NamedTuple

from upandabout.model.findings import UsualDay


class Row(NamedTuple):
    hours: str
    percents: list[int | None]
    """Monday to Sunday; None where nothing has been learnt."""


def probability_tables(usual_day: UsualDay) -> list[tuple[str, list[Row]]]:
    """The busiest first. Windows run down and weekdays across, so that 24 windows still fit a phone."""
    tables = []
    for name, table in zip(usual_day.channels, usual_day.by_window, strict=True):
        hours = 24 // table.shape[1]
        rows = [
            Row(
                f"{window * hours:02}\N{EN DASH}{(window + 1) * hours:02}",
                [round(100 * share) if math.isfinite(share) else None for share in shares],
            )
            for window, shares in enumerate(table.T.tolist())
        ]
        tables.append((name, rows))
    return sorted(
        tables, key=lambda table: -sum(percent or 0 for row in table[1] for percent in row.percents)
    )
