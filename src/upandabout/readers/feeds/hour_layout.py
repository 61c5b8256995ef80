"""A plug's hourly statistics, laid out as standby and runs, so that they teach the same routine as its rows.

A boil is 100 W as an hour's mean, and would pass for neither standby nor a boil. The layout keeps each hour's
energy. Its minutes are made up, and whoever reports them must say so.
"""

import zlib
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from upandabout.model.activities import purpose_of
from upandabout.model.arrays import Flags, Floats, Ints, Times
from upandabout.model.clock import HOUR, MINUTE
from upandabout.model.spans import Spans
from upandabout.readers.feeds.held import Steps
from upandabout.readers.feeds.hours import Hours, hours_of

_STANDBY_HOURS, _STANDBY_QUANTILE = 25, 0.15
_LEAST_EXCESS_WATTS, _LEAST_EXCESS_SHARE = 2, 0.25
_LEAST_ON_WATTS = 5
_LEAST_RUN = 20
"""Seconds. By a mean alone, anything shorter cannot be told from standby that drifts."""
_MOST_PLATEAU_WATTS = 50
_SWING_WATTS, _CYCLING_SHARE = 20, 0.6
_PRIOR_WATTS = {"hot_drink": 2000.0, "meal": 1000.0}
_INRUSH, _UNBROKEN_SHARE = 1.25, 0.9
_BRIEF, _JOINS_FROM = 10 * MINUTE, 20 * MINUTE
_SAME_USE, _COUNTED_ONCE = 2 * MINUTE, 20 * MINUTE
_GOLDEN = (5**0.5 - 1) / 2


class _Habits(NamedTuple):
    """What the plug's own rows show; NaN where there are none."""

    standby: float = np.nan
    running: float = np.nan
    is_brief: bool = False
    twice_from: float = np.inf
    """The seconds of running past which an hour holds two uses, so that the count stays as in the rows."""


def laid_out(name: str, hours: Hours, rows: Steps) -> Steps:
    """Both in watts. `rows` are from another time, and show how the appliance behaves."""
    habits, cycles = _habits(rows), _cycles(hours, hours_of(rows))
    standby = _standby(hours, habits, cycles)
    low = np.minimum(np.fmax(standby, hours.lows), hours.values)
    throughout = low >= standby + np.maximum(_LEAST_ON_WATTS, standby / 2)
    excess = hours.values - low
    has_high = ~np.isnan(hours.highs)
    stands_out = excess >= np.maximum(_LEAST_EXCESS_WATTS, _LEAST_EXCESS_SHARE * low)
    if not cycles:
        stands_out &= ~(_on_plateau(hours) & (excess < _MOST_PLATEAU_WATTS))
    high = _running_watts(name, hours, hours.values[stands_out], habits)
    seconds = np.rint(HOUR * excess / np.maximum(high - low, 1e-9)).clip(0, HOUR).astype(np.int64)
    active = np.where(
        has_high, (seconds > 0) & (high - low >= _LEAST_EXCESS_WATTS), stands_out & (seconds >= _LEAST_RUN)
    )
    seconds *= active
    throughout |= ~has_high & (hours.values >= _UNBROKEN_SHARE * habits.running)
    meet = _meeting(hours.starts, np.where(throughout, HOUR, seconds), habits) & (not cycles)
    runs = _placed(name, hours.starts, seconds, meet, np.inf if cycles else habits.twice_from)
    resting = _hour_by_hour(hours, np.where(active, low, hours.values))
    return resting.replaced(runs, _hour_by_hour(hours, high))


def _hour_by_hour(hours: Hours, watts: Floats) -> Steps:
    return Steps().replaced(hours.spans, Steps(hours.starts, np.round(watts, 2)))


def _weighted_quantile(values: Floats, weights: Floats, share: float) -> float:
    order = np.argsort(values)
    totals = np.cumsum(weights[order])
    return float(values[order][totals.searchsorted(share * totals[-1])])


def _habits(rows: Steps) -> _Habits:
    watts, seconds = rows.lasting()
    if not seconds.sum():
        return _Habits()
    standby = _weighted_quantile(watts, seconds, _STANDBY_QUANTILE)
    above = watts > standby + max(_LEAST_ON_WATTS, standby / 2)
    if not seconds[above].sum():
        return _Habits(standby)
    running = _weighted_quantile(watts[above], ((watts - standby) * seconds)[above], 0.5)
    runs = rows.spans(rows.values > (standby + running) / 2)
    uses = Spans.of(runs.starts, runs.ends + _SAME_USE)
    if np.mean(runs.seconds_between(uses.starts, uses.ends)) >= _BRIEF:
        return _Habits(standby, running)
    apart = np.unique(uses.starts // _COUNTED_ONCE) * _COUNTED_ONCE
    hours, counts = np.unique(apart // HOUR * HOUR, return_counts=True)
    by_hour = runs.seconds_between(hours, hours + HOUR)
    twice_from = np.quantile(by_hour, np.mean(counts == 1)) if counts.max() > 1 else np.inf
    return _Habits(standby, running, True, float(twice_from))


def _cycles(*all_hours: Hours) -> bool:
    """A fridge's means never come down to its standby."""
    swings = np.concatenate([hours.highs - hours.lows for hours in all_hours])
    swings = swings[~np.isnan(swings)]
    return len(swings) >= _STANDBY_HOURS and bool(np.mean(swings >= _SWING_WATTS) >= _CYCLING_SHARE)


def _standby(hours: Hours, habits: _Habits, cycles: bool) -> Floats:
    if cycles:
        return np.fmin(np.where(np.isnan(hours.lows), habits.standby, hours.lows), hours.values)
    around = sliding_window_view(np.pad(hours.values, _STANDBY_HOURS // 2, "reflect"), _STANDBY_HOURS)
    return np.asarray(np.quantile(around, _STANDBY_QUANTILE, axis=1, method="lower"))


def _on_plateau(hours: Hours) -> Flags:
    """Among three like hours in a row, as when a door's light is left on."""
    if len(hours) < 3:
        return np.zeros(len(hours), bool)
    three = sliding_window_view(hours.values, 3)
    level = np.ptp(three, axis=1) <= np.maximum(1, 0.1 * three.min(axis=1))
    return np.asarray(np.convolve(level, np.ones(3)) > 0)


def _running_watts(name: str, hours: Hours, busy_means: Floats, habits: _Habits) -> Floats:
    busy = np.quantile(busy_means, [0.5, 0.9]) if len(busy_means) else np.zeros(2)
    # The rows may hold no real use at all.
    known = habits.running if habits.running >= busy[0] else np.nan
    likely = max(_PRIOR_WATTS.get(purpose_of(name) or "", 0), busy[1]) if np.isnan(known) else known
    high = np.where(np.isnan(hours.highs), likely, np.fmin(hours.highs, _INRUSH * known))
    # A lamp's level differs a little from day to day, which is no pause in the middle of the hour.
    is_unbroken = np.isnan(hours.highs) & (hours.values >= _UNBROKEN_SHARE * high)
    return np.where(is_unbroken, hours.values, np.maximum(high, hours.values))


def _meeting(starts: Times, seconds: Ints, habits: _Habits) -> Flags:
    """Whether each hour's run goes on into the next hour's."""
    both = (np.diff(starts) == HOUR) & (np.minimum(seconds[:-1], seconds[1:]) > 0)
    least = HOUR if habits.is_brief else _JOINS_FROM
    return np.asarray(both & (seconds[:-1] + seconds[1:] >= least))


def _placed(name: str, starts: Times, seconds: Ints, meet: Flags, twice_from: float) -> Spans:
    """Runs that meet no other are scattered, or they would pass for a timer's."""
    from_start, to_end = np.append(False, meet), np.append(meet, False)
    first = np.where(to_end, seconds // 2, seconds) * from_start
    last = (seconds - first) * to_end
    joined = Spans.of(np.append(starts, starts + HOUR - last), np.append(starts + first, starts + HOUR))

    alone = np.flatnonzero((seconds > 0) & ~from_start & ~to_end)
    counts = 1 + (seconds[alone] > twice_from)
    hour = np.repeat(alone, counts)
    number = np.arange(len(hour)) - np.repeat(np.cumsum(counts) - counts, counts)
    room, length = HOUR // np.repeat(counts, counts), seconds[hour] // np.repeat(counts, counts)
    scatter = (starts[hour] // HOUR + zlib.crc32(name.encode()) % 1000) * _GOLDEN % 1
    begins = starts[hour] + number * room + (scatter * (room - length)).astype(np.int64)
    return joined | Spans.of(begins, begins + length)
