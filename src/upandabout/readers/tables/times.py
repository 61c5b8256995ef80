"""A column of times of any type to whole seconds since 1970, UTC."""

import re

import numpy as np
import polars as pl

from upandabout.model.arrays import Ints, Times
from upandabout.model.settings import Settings, find_zone
from upandabout.readers.feeds.strays import EARLIEST, LATEST
from upandabout.readers.parts import EPOCH_CLOCK, Part
from upandabout.readers.tables.table import Table, as_text, is_text, to_array
from upandabout.readers.tables.time_text import Stamps, parse_stamps
from upandabout.readers.tables.wall_clock import wall_clock_to_utc

_TICKS_PER_SECOND = (1, 10**3, 10**6, 10**9)
_EPOCH = re.compile(r"-?\d+(\.\d*)?|\d\.\d{9,}[eE]\+?\d+")
"""Not 1.76846E+09, which a spreadsheet has rounded to hours."""


def read_times(
    table: Table, column: pl.Series, settings: Settings, part: Part, channel_of_row: Ints | None = None
) -> Times:
    """In file order. Tells the part its clock, and what was assumed. The column has no nulls."""
    if is_text(column):
        column = as_text(column)
    if column.dtype.is_numeric() or (is_text(column) and _EPOCH.fullmatch(column[0])):
        part.clock = EPOCH_CLOCK
        return epoch_seconds(table, column)
    stamps = _stamps(table, column, settings)
    known = table.format.clock if "local" not in column.name.lower() else None
    if not stamps.on_wall_clock.any():
        part.clock = "UTC, or an offset from it, in each stamp"
    elif _header_says_utc(table, column):
        part.clock = "UTC, by the header"
    elif known == "UTC":
        part.clock = f"UTC, as in all {table.format.name} files"
        part.log.notes.append(f"The header is {table.format.name}'s, so its times were read as UTC.")
    else:
        zone = find_zone(known) if known else settings.zone
        milliseconds, notes = wall_clock_to_utc(table, column, stamps, zone, channel_of_row)
        part.clock = f"{zone} clock time"
        part.log.notes += notes
        return milliseconds // 1000
    return to_array(stamps.milliseconds // 1000, np.int64)


def _stamps(table: Table, column: pl.Series, settings: Settings) -> Stamps:
    if is_text(column):
        return parse_stamps(table, column, date_order=settings.date_order)
    if not isinstance(column.dtype, pl.Datetime):
        raise table.type_refusal(column, "give a date with a time of day")
    return Stamps(column.dt.epoch("ms"), pl.repeat(column.dtype.time_zone is None, len(column), eager=True))


def _header_says_utc(table: Table, column: pl.Series) -> bool:
    if re.search(r"[-+] ?0*[1-9]", column.name):
        raise table.refusal_of(column, "an offset in the header is not read; add it to each time")
    return bool(re.search("utc|gmt", column.name, re.IGNORECASE))


def epoch_seconds(table: Table, column: pl.Series) -> Times:
    """The unit is whichever puts a typical stamp in our own times."""
    if column.dtype == pl.Float32:
        raise table.type_refusal(column, "they are too coarse for times, so store integers")
    ticks = column
    if column.dtype not in (pl.Int64, pl.UInt32):
        ticks = column.cast(pl.Float64, strict=False).floor().cast(pl.Int64, strict=False)
        table.reject(ticks.is_null(), column, "is not seconds since 1970; correct it, or remove the row")
    values: Times = to_array(ticks, np.int64)
    sample = np.sort(values[:: len(values) // 1000 + 1])
    typical = int(sample[len(sample) // 2])
    for per_second in _TICKS_PER_SECOND:
        if EARLIEST <= typical // per_second < LATEST:
            return values if per_second == 1 else values // per_second
    raise table.refusal_at(
        int(np.argmax(values == typical)),
        column,
        f"{typical} is not seconds or milliseconds since 1970; write times as 2026-01-15T07:30:00Z",
    )
