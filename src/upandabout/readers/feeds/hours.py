"""Statistics of whole hours, as a logger keeps them once it has thrown its rows away."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from upandabout.model.arrays import Flags, Floats, Ints, Times, no_times
from upandabout.model.clock import HOUR
from upandabout.model.spans import Spans
from upandabout.readers.feeds.held import Steps

_SEEN_SHARE = 0.9


def _no_values() -> Floats:
    return np.zeros(0)


@dataclass(frozen=True)
class Hours:
    """In order, each once."""

    starts: Times = field(default_factory=no_times)
    values: Floats = field(default_factory=_no_values)
    """The mean of watts, or a counter's value at the hour's end."""
    lows: Floats = field(default_factory=_no_values)
    highs: Floats = field(default_factory=_no_values)
    """Both NaN where they were not kept."""

    @classmethod
    def of_values(cls, starts: Times, values: Floats) -> "Hours":
        unknown = np.full(len(starts), np.nan)
        return cls(starts, values, unknown, unknown)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Flags | Ints) -> "Hours":
        return Hours(self.starts[rows], self.values[rows], self.lows[rows], self.highs[rows])

    @property
    def spans(self) -> Spans:
        return Spans.of(self.starts, self.starts + HOUR)

    def scaled(self, factor: float) -> "Hours":
        return Hours(self.starts, self.values * factor, self.lows * factor, self.highs * factor)


def joined_hours(parts: Sequence[Hours]) -> Hours:
    """Of one hour given twice, the first with a highest value stands."""
    columns = zip(*(vars(part).values() for part in (Hours(), *parts)), strict=True)
    hours = Hours(*map(np.concatenate, columns))
    hours = hours[np.argsort(np.isnan(hours.highs), kind="stable")]
    return hours[np.unique(hours.starts, return_index=True)[1]]


def summed_hours(parts: Sequence[Hours]) -> Hours:
    if len(parts) == 1:
        return parts[0]
    starts = reduce(np.intersect1d, (part.starts for part in parts))
    return Hours.of_values(starts, np.sum([p.values[p.starts.searchsorted(starts)] for p in parts], axis=0))


def hours_of(steps: Steps) -> Hours:
    """Those that were seen for nearly the whole hour."""
    if len(steps) < 2:
        return Hours()
    edges = np.arange(-(-steps.times[0] // HOUR), steps.times[-1] // HOUR + 1) * HOUR
    if len(edges) < 2:
        return Hours()
    seen, seconds = np.isfinite(steps.values[:-1]), np.diff(steps.times)

    def by_hour(rates: Floats | Flags) -> Floats:
        return np.asarray(np.diff(np.interp(edges, steps.times, np.append(0, np.cumsum(rates * seconds)))))

    known = by_hour(seen)
    means = by_hour(np.where(seen, steps.values[:-1], 0)) / np.maximum(known, 1)
    firsts, carried = steps.times.searchsorted(edges), steps.at(edges[:-1])
    lows, highs = (
        np.where(np.diff(firsts) > 0, pick(carried, pick.reduceat(steps.values, firsts)[:-1]), carried)
        for pick in (np.fmin, np.fmax)
    )
    return Hours(edges[:-1], means, lows, highs)[known >= _SEEN_SHARE * HOUR]
