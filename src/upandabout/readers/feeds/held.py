"""Rows that are written only when a value changes, to rows that come as long as it holds."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from upandabout.model.arrays import Flags, Floats, Ints, Times, merged_times, no_times
from upandabout.model.clock import MINUTE
from upandabout.model.spans import Spans
from upandabout.readers.feeds.strays import require_span_within_limit

BEAT = 5 * MINUTE
"""Well within the time for which the engine lets a reading speak."""


@dataclass(frozen=True)
class Steps:
    """Values that each hold until the next row, in their true order. NaN is a time that was not seen."""

    times: Times = field(default_factory=no_times)
    values: Floats = field(default_factory=lambda: np.zeros(0))

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, rows: Flags | Ints | slice) -> "Steps":
        return Steps(self.times[rows], self.values[rows])

    def at(self, moments: Times) -> Floats:
        if not len(self):
            return np.full(len(moments), np.nan)
        places = self.times.searchsorted(moments, "right")
        return np.where(places > 0, self.values[places - 1], np.nan)

    def scaled(self, factor: float) -> "Steps":
        return self if factor == 1 else Steps(self.times, self.values * factor)

    def lasting(self) -> tuple[Floats, Floats]:
        """The values that were seen, and the seconds for which each held."""
        seen = ~np.isnan(self.values[:-1])
        return self.values[:-1][seen], np.diff(self.times)[seen].astype(float)

    def spans(self, chosen: Flags) -> Spans:
        """When the chosen rows held."""
        rows = np.flatnonzero(chosen[:-1])
        return Spans.of(self.times[rows], self.times[rows + 1])

    def replaced(self, spans: Spans, other: "Steps") -> "Steps":
        """With the other's values within the spans."""
        if not len(spans):
            return self
        own = ~spans.contains(self.times)
        theirs = spans.contains(other.times)
        times = np.concatenate([spans.starts, spans.ends, self.times[own], other.times[theirs]])
        values = [other.at(spans.starts - 1), self.at(spans.ends - 1), self.values[own], other.values[theirs]]
        # A value is carried over an edge only where no row stands on it.
        kept = np.ones(len(times), bool)
        kept[: 2 * len(spans)] = np.append(~other._has(spans.starts), ~self._has(spans.ends))
        order = np.flatnonzero(kept)[np.argsort(times[kept], kind="stable")]
        return Steps(times[order], np.concatenate(values)[order])

    def _has(self, moments: Times) -> Flags:
        return np.asarray(self.times.searchsorted(moments, "right") > self.times.searchsorted(moments))


def summed(parts: Sequence[Steps]) -> Steps:
    """Unseen wherever any of them is."""
    if len(parts) == 1:
        return parts[0]
    times = np.unique(merged_times(part.times for part in parts))
    return Steps(times, np.sum([part.at(times) for part in parts], axis=0))


def held(place: str, times: Times, values: Floats, until: int) -> tuple[Times, Floats]:
    """Each value again at every beat, up to the next row or `until`. NaN holds nothing.

    The rows are in their true order, since of two in one second it is the later that lasts.
    """
    if not len(times):
        return times, values
    require_span_within_limit(place, int(times[0]), until)
    # On the same beats in every file, so that overlapping exports agree.
    beats = np.append(np.arange(times[0] // BEAT + 1, -(-until // BEAT)) * BEAT, until)
    crowded = times[1:][times[1:] == times[:-1]] + 1
    beats = np.union1d(beats, crowded[crowded < until]) if len(crowded) else beats
    places = times.searchsorted(beats, "right")
    standing = values[places - 1]
    needed = (places > 0) & (times[places - 1] != beats) & ~np.isnan(standing)
    return (
        np.insert(times, places[needed], beats[needed]),
        np.insert(values, places[needed], standing[needed]),
    )
