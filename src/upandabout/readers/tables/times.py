"""A column of times of any type to whole seconds since 1970, UTC."""

import re
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from upandabout.model.arrays import Ints, Times
from upandabout.model.settings import Settings, find_zone
from upandabout.readers.parts import EPOCH_CLOCK, Part
from upandabout.readers.tables.epochs import GROUPED, epoch_seconds
from upandabout.readers.tables.swapped_dates import unswapped
from upandabout.readers.tables.table import Table, as_text, is_text, samples, to_array
from upandabout.readers.tables.time_text import DAY_MS, Stamps, has_zone, parse_stamps
from upandabout.readers.tables.time_words import SERIAL_OF_1970, serials_as_text
from upandabout.readers.tables.titles import offsets_beside, stated_zone
from upandabout.readers.tables.wall_clock import wall_clock_to_utc

_EPOCH = re.compile(GROUPED + r"|-?\d+([.,]\d*)?|\d[.,]\d{9,}[eE]\+?\d+")
"""Not 1.76846E+09, which a spreadsheet has rounded to hours."""
_SERIAL = re.compile(r"[3-7]\d{4}([.,]\d+)?")
_DIGITS_OF_A_DATE = re.compile(r"(199|20\d)\d(0[1-9]|1[0-2])[0-3]\d((\d\d){2,3})?")
"""As seconds or milliseconds since 1970, these would be centuries off."""
_DAYS_TO_1904 = 1462
_HOUR_MS = DAY_MS // 24


def read_times(
    table: Table,
    column: pl.Series,
    settings: Settings,
    part: Part,
    channel_of_row: Ints | None = None,
    marks_end: bool = False,
) -> Times:
    """In file order. Tells the part its clock, and what was assumed. The column has no nulls."""
    if is_epoch(column):
        part.clock = EPOCH_CLOCK
        return epoch_seconds(table, column)
    stamps = read_stamps(table, column, settings, part)
    return stamps_to_utc(table, column, stamps, settings, part, channel_of_row, marks_end)


def is_epoch(column: pl.Series) -> bool:
    if not (column.dtype.is_numeric() or is_text(column)):
        return False
    cells = [str(cell).strip() for cell in samples(column)]
    if any(_SERIAL.fullmatch(cell) or _DIGITS_OF_A_DATE.fullmatch(cell) for cell in cells[:2]):
        return False
    return column.dtype.is_numeric() or 2 * sum(bool(_EPOCH.fullmatch(cell)) for cell in cells) >= len(cells)


def read_stamps(
    table: Table, column: pl.Series, settings: Settings, part: Part, bare_dates: bool = False
) -> Stamps:
    """As written, with no zone applied that the cells do not name."""
    if is_epoch(column):
        return Stamps(epoch_seconds(table, column) * 1000, np.zeros(len(column), bool))
    offsets = None if bare_dates else offsets_beside(table)
    if offsets is not None and not has_zone(str(samples(column)[0])):
        column = (as_text(column) + " " + offsets).str.strip_chars()
    if isinstance(column.dtype, pl.Datetime) or (bare_dates and column.dtype == pl.Date):
        is_naive = getattr(column.dtype, "time_zone", None) is None
        return Stamps(to_array(column.dt.epoch("ms"), np.int64), np.full(len(column), is_naive))
    if not (is_text(column) or column.dtype.is_numeric()) or column.dtype == pl.Float32:
        raise table.type_refusal(column, "give a date with a time of day")
    text = column.cast(pl.String)
    cell = samples(text)[0]
    if cell != cell.strip():
        text, cell = as_text(text), cell.strip()
    if _SERIAL.fullmatch(cell) and (stamps := _serials(table, text, bare_dates)):
        return stamps
    if _DIGITS_OF_A_DATE.fullmatch(cell):
        text = text.str.replace(r"^(\d{8})(\d)", "${1}T${2}")
    if table.sheet and table.sheet.counts_from_1904:
        text = serials_as_text(text, _DAYS_TO_1904)
    stamps = parse_stamps(table, text, bare_dates, settings.date_order, settings.zone, part)
    _require_whole_clock(table, text, stamps.milliseconds)
    return unswapped(table, text, stamps, part.log) if table.sheet else stamps


def _require_whole_clock(table: Table, text: pl.Series, wall: Ints) -> None:
    """With no AM or PM, the hours run from 1 to 12, and each afternoon would be laid over its morning."""
    for own in (wall[:: len(wall) // 100 + 1], wall):
        if np.any((own // _HOUR_MS - 1) % 24 >= 12):
            return
    steps = np.diff(wall) * (np.diff(wall // DAY_MS) == 0)
    against = -steps if np.sign(steps).sum() >= 0 else steps
    table.reject(
        pl.Series(np.append(False, against > 6 * _HOUR_MS)),
        text,
        "seems to be on a 12-hour clock with no AM or PM; export the times with them, or as 00:00 to 23:59",
    )


def first_day_of(table: Table) -> int:
    """Of a sheet's day numbers, counted in the usual ones."""
    return _DAYS_TO_1904 if table.sheet and table.sheet.counts_from_1904 else 0


def _serials(table: Table, text: pl.Series, bare_dates: bool) -> Stamps | None:
    """A spreadsheet's day numbers, if every cell is one."""
    numbers = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    if numbers.has_nulls() or not numbers.is_between(0, 1e6).all():
        return None
    days = to_array(numbers, np.float64)
    if not bare_dates and np.all(days % 1 == 0):
        raise table.refusal_at(
            0, text, "has dates with no time of day; export a reading for each hour or less"
        )
    seconds = np.round((days + first_day_of(table) - SERIAL_OF_1970) * 86_400).astype(np.int64)
    if np.all(days == days.round(3)) and np.any(seconds % 900):
        raise table.refusal_at(
            0, text, "has day numbers rounded to minutes or more; format the cells as dates"
        )
    return Stamps(seconds * 1000, np.ones(len(days), bool))


def zone_of_stamps(table: Table, column: pl.Series, settings: Settings, part: Part) -> ZoneInfo | None:
    """For those without an offset; None for UTC. Tells the part its clock."""
    known = table.format.clock if "local" not in column.name.lower() else None
    stated = stated_zone(table)
    if _header_says_utc(table, column) or (stated and stated.key == "UTC"):
        part.clock = "UTC, by the header"
    elif known == "UTC":
        part.clock = f"UTC, as in all {table.format.name} files"
        part.log.notes.append(f"The header is {table.format.name}'s, so its times were read as UTC.")
    else:
        zone = stated or (find_zone(known) if known else settings.zone)
        part.clock = f"{zone} clock time"
        return zone
    return None


def stamps_to_utc(
    table: Table,
    column: pl.Series,
    stamps: Stamps,
    settings: Settings,
    part: Part,
    channel_of_row: Ints | None = None,
    marks_end: bool = False,
) -> Times:
    milliseconds = stamps.milliseconds
    if not stamps.on_wall_clock.any():
        part.clock = "UTC, or an offset from it, in each stamp"
    elif zone := zone_of_stamps(table, column, settings, part):
        milliseconds, notes = wall_clock_to_utc(table, column, stamps, zone, channel_of_row, marks_end)
        part.log.notes += notes
    return milliseconds // 1000


def _header_says_utc(table: Table, column: pl.Series) -> bool:
    if re.search(r"(utc|gmt|\() ?[-+] ?0*[1-9]", column.name, re.IGNORECASE):
        raise table.refusal_of(column, "an offset in the header is not read; add it to each time")
    return bool(re.search("utc|gmt(?!.?bst)", column.name, re.IGNORECASE))
