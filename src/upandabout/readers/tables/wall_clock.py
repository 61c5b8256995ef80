"""Stamps without an offset to UTC, through both changes of the clocks."""

import datetime as dt
from bisect import bisect_left
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from upandabout.model.arrays import Flags, Ints
from upandabout.readers.feeds.strays import EARLIEST, LATEST
from upandabout.readers.tables.table import Table
from upandabout.readers.tables.time_text import DAY_MS, Stamps

_JITTER_MS = 60_000
"""A smaller step backwards is a logger writing rows out of turn, not the clocks going back."""
_BLOCK_ROWS = 256
_PROBE_S = 14 * 86_400
"""No zone has changed its clocks twice within this."""


class Changes(NamedTuple):
    """A zone's changes of the clocks, in milliseconds."""

    moments: Ints
    offsets: Ints
    """Before the first change, and after each."""

    @classmethod
    def around(cls, milliseconds: Ints, zone: dt.tzinfo) -> "Changes":
        def offset_at(moment: int) -> int:
            return int(
                (dt.datetime.fromtimestamp(moment, zone).utcoffset() or dt.timedelta()).total_seconds()
            )

        first, last = (
            min(max(int(end) // 1000, EARLIEST), LATEST) for end in (milliseconds.min(), milliseconds.max())
        )
        start = first // 900 * 900 - _PROBE_S
        moments, offsets = [], [offset_at(start)]
        for probe in range(start + _PROBE_S, last + 2 * _PROBE_S, _PROBE_S):
            if (offset := offset_at(probe)) != offsets[-1]:
                span = range(probe - _PROBE_S, probe + 1, 60)
                moments.append(
                    span[bisect_left(span, True, key=lambda moment: offset_at(moment) != offsets[-1])]
                )
                offsets.append(offset)
        return cls(np.array(moments, np.int64) * 1000, np.array(offsets, np.int64) * 1000)

    @property
    def odd_hours(self) -> tuple[Ints, Ints]:
        """On the wall clock, where each skipped or repeated hour starts and ends."""
        before, after = self.offsets[:-1], self.offsets[1:]
        return self.moments + np.minimum(before, after), self.moments + np.maximum(before, after)

    def offset_at(self, utc: Ints) -> Ints:
        return self.offsets[self.moments.searchsorted(utc, "right")]

    def first_utc(self, wall: Ints) -> Ints:
        """Of a repeated time, the first."""
        utc: Ints = wall - self.offsets[self.odd_hours[1].searchsorted(wall, "right")]
        return utc

    def is_odd(self, wall: Ints) -> Flags:
        return np.asarray(np.column_stack(self.odd_hours).ravel().searchsorted(wall, "right") % 2 == 1)


def wall_clock_to_utc(
    table: Table,
    column: pl.Series,
    stamps: Stamps,
    zone: ZoneInfo,
    channel_of_row: Ints | None,
    marks_end: bool = False,
) -> tuple[Ints, list[str]]:
    """Milliseconds since 1970, and notes on what was assumed."""
    wall, is_local = stamps
    changes = Changes.around(wall, zone)
    # The rows of most files fall into a few runs, each wholly before, in or after an odd hour.
    edges = np.column_stack([changes.odd_hours[0], changes.odd_hours[1] + 1]).ravel()
    firsts, eras = _runs(wall, edges)
    lengths = np.diff(firsts, append=len(wall))
    utc = wall - np.repeat(changes.offsets[eras // 2], lengths)
    if not is_local.all():
        utc = np.where(is_local, utc, wall)
    notes = [f"Times without a UTC offset were read as {zone} clock time."]
    is_newest_first = None
    for era in np.unique(eras[eras % 2 == 1]).tolist():
        start, end = edges[era - 1], edges[era] - 1
        forward = changes.offsets[era // 2 + 1] - changes.offsets[era // 2]
        own = eras == era
        near = np.repeat(firsts[own] - np.cumsum(lengths[own]) + lengths[own], lengths[own])
        near += np.arange(len(near))
        near = near[is_local[near]]
        utc[near[wall[near] == end]] -= forward
        # An interval that ends as the clocks change may be stamped by the clock that it began on.
        at_start, at_end = (int(np.sum(wall[near] == edge)) for edge in (start, end))
        if forward > 0:
            is_skipped = (wall[near] < end) & ((wall[near] > start) | (not marks_end or at_end > 0))
            _require_none(table, column, near[is_skipped], zone)
            continue
        by_old_clock = marks_end and at_end > max(at_start, 1)
        rows = near[wall[near] != (start if by_old_clock else end)]
        if len(rows):
            if is_newest_first is None:
                is_newest_first = np.sign(np.diff(wall[:: len(wall) // 1000 + 1])).sum() < 0
            second, is_guess = _second_passes(wall, rows[::-1] if is_newest_first else rows, channel_of_row)
            utc[rows] = wall[rows] - changes.offsets[era // 2]
            utc[second] -= forward
            if is_guess:
                notes.append(
                    "Rows are out of order in the hour that repeats in autumn; some may be an hour out."
                )
    return utc, notes


def _runs(wall: Ints, edges: Ints) -> tuple[Ints, Ints]:
    """The first row of each run that lies between the same two edges, and how many edges precede it."""
    blocks = np.arange(0, len(wall), _BLOCK_ROWS)
    low, high = (
        edges.searchsorted(ends.reduceat(wall, blocks), "right") for ends in (np.minimum, np.maximum)
    )
    rows = np.sort(np.concatenate([blocks, (blocks[low != high, None] + np.arange(1, _BLOCK_ROWS)).ravel()]))
    rows = rows[rows < len(wall)]
    return rows, edges.searchsorted(wall[rows], "right")


def _require_none(table: Table, column: pl.Series, skipped: Ints, zone: ZoneInfo) -> None:
    if len(skipped):
        table.reject(
            pl.Series(np.arange(len(column)) == skipped[0]),
            column,
            f"does not exist in {zone}, as the clocks went forward; "
            "if the stamps are UTC, end them with Z or name the column 'time (UTC)'",
        )


def _second_passes(wall: Ints, rows: Ints, channel_of_row: Ints | None) -> tuple[Ints, bool]:
    """Of one night's rows, those written after the clocks went back, and whether that is in doubt."""
    second, is_guess = [], False
    in_one_sequence = np.ptp(rows) < len(rows) and len(_steps_back(wall[rows])) == 1
    channels = np.zeros(len(rows)) if channel_of_row is None or in_one_sequence else channel_of_row[rows]
    for channel in np.unique(channels):
        own = rows[channels == channel]
        steps = _steps_back(wall[own])
        second.append(own[steps[0] :] if len(steps) == 1 else own[_is_second_mention(wall[own])])
        is_guess |= len(steps) > 1
    return np.concatenate(second), is_guess


def _steps_back(wall: Ints) -> Ints:
    return np.flatnonzero(np.diff(wall) < -_JITTER_MS) + 1


def _is_second_mention(wall: Ints) -> Flags:
    mentions = pl.DataFrame({"wall": wall}).select(pl.int_range(pl.len()).over("wall"))
    return np.asarray(mentions.to_series().to_numpy() % 2 == 1)


def numbered_intervals(midnights: Ints, numbers: Ints, step_ms: int, zone: dt.tzinfo) -> Stamps:
    """The starts of each day's intervals, numbered from 0.

    On a day of 23 or 25 hours the numbers count from midnight if they run to just that many. Otherwise they
    stand for the times on the clock.
    """
    changes = Changes.around(midnights, zone)
    stamps = Stamps(midnights + numbers * step_ms, np.ones(len(numbers), bool))
    for start, forward in zip(changes.odd_hours[0], np.diff(changes.offsets), strict=True):
        rows = np.flatnonzero(midnights == start // DAY_MS * DAY_MS)
        if len(rows) and (numbers[rows].max() + 1) * step_ms == DAY_MS - forward:
            stamps.milliseconds[rows] = changes.first_utc(midnights[rows]) + numbers[rows] * step_ms
            stamps.on_wall_clock[rows] = False
    return stamps
