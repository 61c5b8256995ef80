"""Opening another country's CSV, a spreadsheet swaps day and month where it can, and leaves the rest."""

import numpy as np
import polars as pl

from upandabout.model.arrays import Ints
from upandabout.readers.parts import Log
from upandabout.readers.tables.table import Table
from upandabout.readers.tables.time_text import DAY_MS, Stamps

_CURE = "give the CSV file that it was made from, or import that again with the dates' order set"


def unswapped(table: Table, text: pl.Series, stamps: Stamps, log: Log) -> Stamps:
    is_cell = text.str.contains(r"^\d{4}-\d\d-\d\d( |$)").to_numpy()
    days = stamps.milliseconds[is_cell].astype("datetime64[ms]").astype("datetime64[D]")
    months, years = days.astype("datetime64[M]"), days.astype("datetime64[Y]")
    day, month = (days - months).astype(np.int64), (months - years).astype(np.int64)
    if not len(days) or day.max() >= 12 or np.all(day == month):
        return stamps
    other = (years + day.astype("timedelta64[M]")).astype("datetime64[D]") + month
    swapped = stamps.milliseconds.copy()
    swapped[is_cell] += (other - days).astype(np.int64) * DAY_MS
    as_found, repaired = _days_travelled(stamps.milliseconds), _days_travelled(swapped)
    if is_cell.all():
        if len(np.unique(other)) > 1 and np.all(np.diff(np.unique(other)).astype(np.int64) == 1):
            raise table.refusal_of(
                text, f"has one day in each month, as if day and month were swapped; {_CURE}"
            )
        return stamps
    if 2 * as_found <= repaired:
        return stamps
    if 2 * repaired > as_found:
        raise table.refusal_of(
            text, f"mixes text with date cells that may have day and month swapped; {_CURE}"
        )
    log.notes.append("The spreadsheet had swapped day and month in its date cells; they were swapped back.")
    return Stamps(swapped, stamps.on_wall_clock)


def _days_travelled(milliseconds: Ints) -> int:
    """From each date to the next in the file, beyond the one day that is to be expected."""
    days = milliseconds // DAY_MS
    _, firsts = np.unique(days, return_index=True)
    return int((np.abs(np.diff(days[np.sort(firsts)])) - 1).sum())
