"""A row for each day and a column for each of its intervals, to a row for each interval."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl

from upandabout.model.arrays import Floats, Ints
from upandabout.model.clock import DAY, HOUR
from upandabout.model.settings import Settings
from upandabout.readers.names import channel_name
from upandabout.readers.parts import Part
from upandabout.readers.tables.numbers import read_numbers
from upandabout.readers.tables.table import Table, is_constant
from upandabout.readers.tables.time_columns import time_columns
from upandabout.readers.tables.time_text import DAY_MS, Stamps
from upandabout.readers.tables.times import read_stamps, zone_of_stamps
from upandabout.readers.tables.timing import Timing, step_of_day
from upandabout.readers.tables.wall_clock import Changes, numbered_intervals

_UNIT = r"(?:_?[(\[]?(?P<unit>k?wh?)[)\]]?)?"
_AT_A_TIME = re.compile(
    r"(?P<hour>\d\d?)[:.h](?P<minute>\d\d)(?::00)?_?(?P<half>[ap]m)?"
    rf"(?P<until>_?(?:-|\N{{EN DASH}}|to)_?\d\d?[:.h]\d\d(?::\d\d)?_?(?:[ap]m)?)?{_UNIT}"
)
_NUMBERED = re.compile(rf"(?:hh|h|he|hr|hour|p|sp|period|interval|kwh)?_?(?P<number>\d{{1,3}}){_UNIT}")
_FEWEST = 24

DAY_VALUES = "energy"
"""The header that the values get, by which a format may give their unit."""


class Slots(NamedTuple):
    places: list[int]
    """Among the columns."""
    step: int
    first: int
    """The number, or the time in steps, that heads the first."""
    is_numbered: bool
    is_span: bool
    unit: str | None


def day_slots(header: Sequence[str]) -> Slots | None:
    """None unless the header runs through one whole day."""
    if len(header) <= _FEWEST:
        return None
    return _slots_of(tuple(header))


@lru_cache(maxsize=8)
def _slots_of(header: tuple[str, ...]) -> Slots | None:
    names = [channel_name(cell) for cell in header]
    for pattern in (_AT_A_TIME, _NUMBERED):
        found = {place: match for place, name in enumerate(names) if (match := pattern.fullmatch(name))}
        if len(found) < _FEWEST:
            continue
        if _runs_backwards(list(found.values())):
            found = dict(reversed(found.items()))
        cells = list(found.values())
        if pattern is _NUMBERED:
            step, counted = step_of_day(len(cells)), [int(cell["number"]) for cell in cells]
            steps = np.diff(counted) * step
        else:
            step, seconds = DAY // len(cells), [_seconds(cell) for cell in cells]
            counted, steps = [seconds[0] // step], np.diff(seconds) % DAY
        if step and counted[0] in (0, 1) and np.all(steps == step):
            is_span = pattern is _AT_A_TIME and bool(cells[0]["until"])
            unit = cells[0]["unit"] or ("kwh" if cells[0][0].startswith("kwh") else None)
            return Slots(list(found), step, counted[0], pattern is _NUMBERED, is_span, unit)
    return None


def _runs_backwards(cells: list[re.Match[str]]) -> bool:
    second, third = (int(cell["number"]) if cell.re is _NUMBERED else _seconds(cell) for cell in cells[1:3])
    return second > third


def _seconds(cell: re.Match[str]) -> int:
    hour = int(cell["hour"]) % 12 + 12 * (cell["half"] == "pm") if cell["half"] else int(cell["hour"])
    return hour * HOUR + int(cell["minute"]) * 60


def one_row_each(table: Table, slots: Slots, settings: Settings, part: Part) -> tuple[Table, Timing]:
    """The table without its dates, and with one column of values."""
    date = time_columns(table).stamp.column
    days = read_stamps(table, date, settings, part, bare_dates=True).milliseconds // DAY_MS * DAY
    columns = [table.columns[place] for place in slots.places]
    values = np.column_stack(read_numbers(table, columns, precisely=True))
    numbers = np.arange(len(columns))
    # A day that is headed 00:30 to 24:00 is stamped at the ends, and starts at midnight all the same.
    if slots.first == 0 and not slots.is_span and (settings.stamps_mark or table.format.stamps_mark) == "end":
        numbers -= 1
    starts, kept = days[:, None] + numbers * slots.step, ~np.isnan(values)
    part.log.leave_out("", "no value", kept.size - int(np.count_nonzero(kept)))
    if (zone := zone_of_stamps(table, date, settings, part)) and kept.any():
        rows, places = np.nonzero(kept)
        stamps = Stamps(starts[kept] * 1000, np.ones(len(rows), bool))
        if slots.is_numbered:
            stamps = numbered_intervals(days[rows] * 1000, numbers[places], slots.step * 1000, zone)
        wall, changes = stamps.milliseconds, Changes.around(stamps.milliseconds, zone)
        # One column cannot hold the hour that comes twice, and has nothing to hold in the skipped one.
        is_odd = stamps.on_wall_clock & (changes.is_odd(wall) | (numbers[places] * slots.step >= DAY))
        _require_skipped_hours_empty(table, date, changes, wall[is_odd], values[kept][is_odd], rows[is_odd])
        part.log.leave_out("", "in an hour that the clocks skip or repeat", int(is_odd.sum()))
        part.log.notes.append(f"Times without a UTC offset were read as {zone} clock time.")
        starts[kept] = np.where(stamps.on_wall_clock, changes.first_utc(wall), wall) // 1000
        kept[rows[is_odd], places[is_odd]] = False
    rest = [
        column
        for place, column in enumerate(table.columns)
        if place not in slots.places and column is not date and _speaks_of_each_interval(table, column)
    ]
    long = replace(table, columns=rest).taken(np.nonzero(kept)[0]) if rest else replace(table, columns=[])
    times, used = (starts.ravel(), values.ravel()) if kept.all() else (starts[kept], values[kept])
    value = pl.Series(_value_header(table, slots, settings), used)
    timing = Timing(times, "start", np.broadcast_to(slots.step, len(times)))
    return replace(long, columns=[*long.columns, value]), timing


def _speaks_of_each_interval(table: Table, column: pl.Series) -> bool:
    """Unlike the day's total, and the home, which is known by now."""
    is_the_home = table.heading(column).meaning == "home" and is_constant(column)
    return not is_the_home and not re.match("(?i)(daily.)?(total|sum|max|min|av)", column.name)


def _value_header(table: Table, slots: Slots, settings: Settings) -> str:
    if unit := slots.unit:
        return f"value ({unit})"
    return "value" if settings.unit in ("W", "kW") and DAY_VALUES not in table.format.headings else DAY_VALUES


def _require_skipped_hours_empty(
    table: Table, date: pl.Series, changes: Changes, wall: Ints, values: Floats, rows: Ints
) -> None:
    skipped_days = changes.odd_hours[0][np.diff(changes.offsets) > 0] // DAY_MS
    filled = rows[np.isin(wall // DAY_MS, skipped_days) & (values != 0)]
    table.reject(
        pl.Series(np.isin(np.arange(len(date)), filled)),
        date,
        "has readings in the hour that the clocks skipped; if they are UTC, name the column 'date (UTC)'",
    )
