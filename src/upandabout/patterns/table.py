"""The one-minute on/off table, kept as runs of alike minutes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Flags, Ints, Times, merged_times
from upandabout.model.clock import HOUR, MINUTE, Clock
from upandabout.model.spans import Spans
from upandabout.patterns.rows import distinct_rows, wordwise
from upandabout.patterns.slots import day_and_slot, slot_bounds


class Switching(NamedTuple):
    """One appliance's."""

    on: Spans
    unseen: Spans


class SlotDays(NamedTuple):
    """One slot, day by day."""

    days: Ints
    ends: Times
    half_seen: Flags
    """[day, appliance]"""


@dataclass(frozen=True)
class MinuteTable:
    """No run crosses an hour of the home's clock. Minutes in which nothing could be seen are not in it."""

    appliances: tuple[str, ...]
    clock: Clock
    starts: Times
    ends: Times
    on: Flags
    seen: Flags
    """Both are [run, appliance]. What is not seen is not on, and not known to be off either."""

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, runs: Flags) -> "MinuteTable":
        return replace(
            self, starts=self.starts[runs], ends=self.ends[runs], on=self.on[runs], seen=self.seen[runs]
        )

    def followed_by(self, later: "MinuteTable") -> "MinuteTable":
        times = np.append(self.starts, later.starts), np.append(self.ends, later.ends)
        flags = np.vstack([self.on, later.on]), np.vstack([self.seen, later.seen])
        return MinuteTable(self.appliances, self.clock, *times, *flags)

    @property
    def minutes(self) -> Ints:
        return (self.ends - self.starts) // MINUTE

    @cached_property
    def hours(self) -> Ints:
        """Since 1970, on the home's clock."""
        return self.clock.wall(self.starts) // HOUR

    @cached_property
    def days(self) -> Ints:
        return day_and_slot(self.hours * HOUR)[0]

    @cached_property
    def slots(self) -> Ints:
        return day_and_slot(self.hours * HOUR)[1]

    @cached_property
    def hour_firsts(self) -> Ints:
        """The first run of each hour."""
        return np.flatnonzero(np.diff(self.hours, prepend=-1))

    @cached_property
    def is_busy(self) -> Flags:
        """By run: whether anything is on."""
        return np.asarray(self.on.any(axis=1))

    def in_each_hour(self, flags: Flags) -> Flags:
        """Whether any of its runs has the flag."""
        return wordwise(lambda words: np.bitwise_or.reduceat(words, self.hour_firsts), flags)

    @cached_property
    def combinations(self) -> tuple[Flags, Ints]:
        """The distinct rows, and which of them each run is."""
        first, which = distinct_rows(self.on)
        return self.on[first], which

    def names(self, on: Flags) -> tuple[str, ...]:
        return tuple(self.appliances[place] for place in np.flatnonzero(on))

    def each_minute(self) -> tuple[Times, Ints]:
        """Its start, and its run."""
        runs = np.repeat(np.arange(len(self)), self.minutes)
        return self.starts[runs] + (np.arange(len(runs)) - runs.searchsorted(runs)) * MINUTE, runs

    def minutes_seen(self, first_runs: Ints) -> Ints:
        """[group, appliance], for groups of runs that follow one another."""
        return np.add.reduceat(self.seen * self.minutes[:, None].astype(np.int16), first_runs)

    def by_day(self) -> SlotDays:
        """For a table of one slot."""
        days, first = np.unique(self.days, return_index=True)
        starts, ends = slot_bounds(self.clock, days, self.slots[first])
        return SlotDays(days, ends, 2 * self.minutes_seen(first) * MINUTE >= (ends - starts)[:, None])


def _minutes_touched(spans: Spans) -> Spans:
    return Spans.of(spans.starts // MINUTE * MINUTE, -(-spans.ends // MINUTE) * MINUTE)


def lay_out(
    switchings: Mapping[str, Switching], clock: Clock, start: int, end: int, cuts: Iterable[int]
) -> MinuteTable:
    """An appliance is on in each minute that a use touches. No run crosses the `cuts`, whole minutes."""
    start, end = start // MINUTE * MINUTE, -(-end // MINUTE) * MINUTE
    on = [_minutes_touched(each.on) for each in switchings.values()]
    unseen = [_minutes_touched(each.unseen) for each in switchings.values()]
    # Every zone's hours begin on a quarter of UTC's, even the hour that is repeated in autumn.
    quarters = np.arange(start // HOUR * HOUR, end, HOUR // 4)
    changes = (times for spans in (*on, *unseen) for times in (spans.starts, spans.ends))
    edges = merged_times(
        [np.array([start, *cuts, end]), quarters[clock.wall(quarters) % HOUR == 0], *changes]
    )
    edges = edges[np.diff(edges, prepend=start - 1) > 0]
    edges = edges[(edges >= start) & (edges <= end)]

    def flags(columns: list[Spans]) -> Flags:
        steps = np.zeros((len(edges) + 1, len(columns)), bool)
        for column, spans in enumerate(columns):
            within = spans.within(start, end)
            steps[edges.searchsorted(np.append(within.starts, within.ends)), column] = True
        return wordwise(np.bitwise_xor.accumulate, steps[:-2])

    is_on = flags(on)
    table = MinuteTable(tuple(switchings), clock, edges[:-1], edges[1:], is_on, is_on | ~flags(unseen))
    return table[np.asarray(table.seen.any(axis=1))]
