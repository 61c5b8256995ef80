"""Each row's time, and the interval that it stands for, from whichever columns hold them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from upandabout.model.arrays import Ints, Times
from upandabout.model.clock import DAY, HOUR, MINUTE
from upandabout.model.settings import Settings, StampsMark
from upandabout.readers.feeds.grid import regular_interval
from upandabout.readers.feeds.series import in_order
from upandabout.readers.parts import Log, Part
from upandabout.readers.tables.table import Table, as_text, bare, samples
from upandabout.readers.tables.time_columns import SPAN, TimeColumns, When, half_of_day
from upandabout.readers.tables.time_text import DAY_MS, Stamps
from upandabout.readers.tables.time_words import serials_as_text
from upandabout.readers.tables.times import (
    first_day_of,
    read_stamps,
    read_times,
    stamps_to_utc,
    zone_of_stamps,
)
from upandabout.readers.tables.wall_clock import Changes, numbered_intervals


class Timing(NamedTuple):
    times: Times
    mark: StampsMark | None = None
    seconds: Ints | None = None
    """How long each row is, where the table says; the times are then starts. 0 where it is left out."""

    @property
    def is_regular(self) -> bool:
        """Whether the rows come at a meter's step."""
        if self.seconds is not None:
            return True
        times = in_order(self.times)
        return bool(regular_interval(times[np.diff(times, prepend=times[0] - 1) > 0]))

    def taken(self, rows: Ints) -> "Timing":
        return Timing(self.times.take(rows), self.mark, None if self.seconds is None else self.seconds[rows])


def read_timing(
    table: Table, columns: TimeColumns, settings: Settings, part: Part, channel_of_row: Ints | None
) -> Timing:
    stamp, end = columns.stamp, columns.end
    minutes = next((column for column in columns.others if bare(column.name) == "minute"), None)
    if stamp.kind == "number" and minutes is not None:
        table.reject(as_text(minutes).is_null(), minutes, "is no minute; add it, or remove the row")
        stamp = When(as_text(stamp.column) + ":" + as_text(minutes).str.zfill(2), "clock", stamp.date)
    if stamp.kind == "number" and stamp.date is not None:
        return _numbered(table, stamp.date, stamp.column, settings, part)
    if stamp.kind == "span":
        halves = [stamp.column.cast(pl.String).str.extract(SPAN, half) for half in (1, 2)]
        table.reject(halves[0].is_null(), stamp.column, "is no span of time; write it as 07:00-07:30")
        stamp, end = (When(half, "clock", stamp.date) for half in halves)
    column = joined(table, stamp)
    if end is None:
        mark = columns.edge or table.format.stamps_mark
        marks_end = (settings.stamps_mark or mark) == "end"
        times = read_times(table, column, settings, part, channel_of_row, marks_end)
        return Timing(_past_midnight(stamp, times) if marks_end else times, mark)
    stamps = read_stamps(table, column, settings, part)
    times = stamps_to_utc(table, column, stamps, settings, part, channel_of_row)
    return Timing(times, "start", _lengths(table, stamps, times, end, settings, part))


def joined(table: Table, when: When) -> pl.Series:
    """With its date, if that is in a column of its own."""
    column = when.column
    if when.kind == "digits":  # A spreadsheet drops the zeros of 0030.
        column = as_text(column).str.zfill(4).str.replace(r"^(\d\d)(\d\d)$", "${1}:${2}")
    if (half := half_of_day(table, when)) is not None:
        column = as_text(column)
        is_in_doubt = column.str.contains(r"(^|[ T])(0?[1-9]|1[0-2])([:.]\d\d){1,2}$").fill_null(False)
        table.reject(is_in_doubt & as_text(half).is_null(), when.column, "has no AM or PM; add it")
        column = (column + " " + as_text(half)).zip_with(is_in_doubt, column)
    if when.date is None:
        return column
    date = serials_as_text(as_text(when.date), first_day_of(table))
    if any(":" in cell for cell in samples(date)):
        date = date.str.replace(r"[ T]0?0:00(:00(\.0+)?)?$", "")
    clock = as_text(column)
    if any(cell[:2] in ("0.", "0,") and len(cell) != 4 for cell in samples(clock)):  # Shares of a day.
        seconds = (
            (clock.str.replace(",", ".").cast(pl.Float64, strict=False) * DAY)
            .round()
            .cast(pl.Int64, strict=False)
        )
        written = (seconds.clip(0, DAY) % DAY * 10**9).cast(pl.Time).cast(pl.String)
        clock = written.set(seconds.fill_null(0) == DAY, "24:00:00").zip_with(
            seconds.is_between(0, DAY).fill_null(False), clock
        )
    if date.has_nulls():  # Merged cells, or a date typed once a day.
        hour = clock.str.extract(r"^(\d+)").cast(pl.Int32, strict=False)
        is_next_day = (hour.diff() < -1) & ~clock.str.contains("(?i)pm")
        is_undated = date.is_null() & (is_next_day | date.forward_fill().is_null())
        table.reject(is_undated, when.column, "has no date; add it")
        date = date.forward_fill()
    return (date + " " + clock).alias(f"{when.date.name} and {when.column.name}")


def _past_midnight(stamp: When, times: Times) -> Times:
    """Beside a date, a day's last interval may end at 00:00 of that same date."""
    if stamp.date is None or len(times) < 3:
        return times
    steps = np.diff(times)
    is_day_early = (steps < HOUR * 2 - DAY + 1) & (steps > -DAY - HOUR)
    rows = (
        np.flatnonzero(
            is_day_early & as_text(stamp.column)[1:].str.contains(r"^(0?0[:.]00|0+$|12:00.*[Aa])").to_numpy()
        )
        + 1
    )
    step = int(np.median(steps))
    times[rows] = np.where(steps[rows - 1] + DAY - step <= HOUR, times[rows - 1] + step, times[rows] + DAY)
    return times


def _lengths(table: Table, starts: Stamps, times: Times, end: When, settings: Settings, part: Part) -> Ints:
    column = joined(table, end)
    rows: Ints | slice = slice(None)
    if column.has_nulls():
        rows = np.flatnonzero(column.is_not_null().to_numpy())
        table, column = table.taken(rows), column.drop_nulls()
    seconds = np.zeros(len(times), np.int64)
    if not len(column):
        return seconds
    seconds[rows] = (
        read_stamps(table, column, settings, replace(part, log=Log())).milliseconds
        - starts.milliseconds[rows]
    ) // 1000
    if end.date is not None:
        seconds[seconds < -HOUR] += DAY
    # 00:00 to 00:14, or to 00:14:59, is a quarter of an hour.
    sample = np.sort(seconds[:: len(seconds) // 101 + 1])
    usual = int(sample[len(sample) // 2])
    short = next((by for by in (1, MINUTE) if usual > 0 and (usual + by) % (5 * MINUTE) == 0), 0)
    if short:
        seconds[rows] += short
    odd = np.flatnonzero(np.abs(seconds - usual - short) == HOUR)
    if len(odd) and starts.on_wall_clock.any() and (zone := zone_of_stamps(table, column, settings, part)):
        begun = times[odd] * 1000
        changes = Changes.around(begun, zone)
        seconds[odd[changes.offset_at(begun) != changes.offset_at(begun + (usual + short) * 1000)]] = (
            usual + short
        )
    return seconds


def _numbered(table: Table, date: pl.Series, column: pl.Series, settings: Settings, part: Part) -> Timing:
    """A date beside the number of its hour, half hour or quarter."""
    numbers = as_text(column).cast(pl.Int64, strict=False)
    table.reject(
        ~numbers.is_between(0, 100).fill_null(False), column, "is not the number of an hour; correct it"
    )
    table.reject(as_text(date).is_null(), column, "has no date; add it")
    counted = numbers.to_numpy()
    first, step = int(counted.min()), step_of_day(int(np.ptp(counted)) + 1)
    if first > 1 or not step:
        raise table.refusal_of(column, "does not number a whole day's intervals; give times of day, as 07:30")
    days = read_stamps(table, date, settings, part, bare_dates=True).milliseconds // DAY_MS * DAY_MS
    zone = zone_of_stamps(table, date, settings, part)
    if zone is None:
        times = days // 1000 + (counted - first) * step
    else:
        stamps = numbered_intervals(days, counted - first, step * 1000, zone)
        times = stamps_to_utc(table, column, stamps, settings, part)
    return Timing(times, "start", np.full(len(times), step))


def step_of_day(count: int) -> int:
    """In seconds, for so many intervals in a day of 24 or 25 hours; otherwise 0."""
    return next((step for step in (HOUR, HOUR // 2, HOUR // 4) if count * step in (DAY, DAY + HOUR)), 0)
