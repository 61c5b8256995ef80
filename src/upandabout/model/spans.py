"""Sets of time, such as when a channel could be seen."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from upandabout.model.arrays import Flags, Floats, Ints, Times, no_times

FOREVER = 2**40


@dataclass(frozen=True)
class Spans:
    """Half-open intervals, in order, that neither overlap nor touch."""

    starts: Times = field(default_factory=no_times)
    ends: Times = field(default_factory=no_times)

    @classmethod
    def of(cls, starts: ArrayLike, ends: ArrayLike) -> "Spans":
        """The union of any intervals."""
        first, last = np.array(starts, np.int64, ndmin=1), np.array(ends, np.int64, ndmin=1)
        order = np.argsort(first, kind="stable")
        order = order[first[order] < last[order]]
        if not len(order):
            return cls()
        first, reach = first[order], np.maximum.accumulate(last[order])
        breaks = first[1:] > reach[:-1]
        return cls(first[np.append(True, breaks)], reach[np.append(breaks, True)])

    @classmethod
    def of_pairs(cls, pairs: Iterable[tuple[int, int]]) -> "Spans":
        return cls.of(*np.array(list(pairs), np.int64).reshape(-1, 2).T)

    @classmethod
    def union(cls, many: Iterable["Spans"]) -> "Spans":
        parts = [cls(), *many]
        return cls.of(np.concatenate([p.starts for p in parts]), np.concatenate([p.ends for p in parts]))

    def __len__(self) -> int:
        return len(self.starts)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return zip(self.starts.tolist(), self.ends.tolist(), strict=True)

    def __or__(self, other: "Spans") -> "Spans":
        return Spans.union([self, other])

    def __invert__(self) -> "Spans":
        return Spans.of(np.append(-FOREVER, self.ends), np.append(self.starts, FOREVER))

    def __and__(self, other: "Spans") -> "Spans":
        return self - ~other

    def __sub__(self, other: "Spans") -> "Spans":
        return ~(~self | other) if len(self) and len(other) else self

    def within(self, start: int, end: int) -> "Spans":
        starts, ends = np.maximum(self.starts, start), np.minimum(self.ends, end)
        return Spans(starts[starts < ends], ends[starts < ends])

    def last_end(self, times: ArrayLike) -> Times:
        """The end of the last span to start at or before each time; long ago where there is none."""
        ends: Times = np.append(-FOREVER, self.ends)[self.starts.searchsorted(np.asarray(times), "right")]
        return ends

    def contains(self, times: ArrayLike) -> Flags:
        return self.last_end(times) > np.asarray(times)

    def seconds_between(self, starts: ArrayLike, ends: ArrayLike) -> Ints:
        return self._seconds_before(np.asarray(ends)) - self._seconds_before(np.asarray(starts))

    def share_between(self, starts: Times, ends: Times) -> Floats:
        return np.asarray(self.seconds_between(starts, ends) / np.maximum(ends - starts, 1))

    def _seconds_before(self, times: Times) -> Ints:
        begun = self._totals[self.starts.searchsorted(times, "right")]
        seconds: Ints = begun - np.maximum(self.last_end(times) - times, 0)
        return seconds

    @cached_property
    def _totals(self) -> Ints:
        return np.append(0, np.cumsum(self.ends - self.starts))
