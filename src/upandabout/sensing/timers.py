"""Uses that a time switch or a thermostat started."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from upandabout.model.arrays import Flags, Ints, Times
from upandabout.model.clock import DAY, HOUR, Clock

LOOKS_BACK = 7 * DAY
_TOLERANCE = 90
# Three days, so that a timer set for weekdays is still known on Monday.
_LAGS = np.array([[DAY], [2 * DAY], [3 * DAY]])
_LONGEST_USE = 20 * HOUR
_CYCLES, _LONGEST_CYCLE = 4, 4 * HOUR
_LONGEST_KEEP_WARM_CYCLE = HOUR
"""Cups of tea can come at an even pace, but not five in a row as fast as this."""


def _by_timer(starts: Ints, ends: Ints) -> Flags:
    earlier = np.maximum.accumulate(starts).searchsorted(starts - _LAGS - _TOLERANCE)
    same_start = np.abs(starts - _LAGS - starts[earlier]) <= _TOLERANCE
    same_end = np.abs(ends - _LAGS - ends[earlier]) <= _TOLERANCE
    repeats = (same_start & same_end).any(axis=0) & (ends - starts < _LONGEST_USE)
    return np.asarray((same_start & repeats[earlier]).any(axis=0))


def started_by_thermostat(starts: Times, ends: Times, brief: Flags) -> Flags:
    """Whether each use follows several like ones at an even pace, as when a plug is moved to a freezer."""
    cycling = np.zeros(len(starts), bool)
    if len(starts) > _CYCLES:
        periods = sliding_window_view(np.diff(starts), _CYCLES)
        lengths = sliding_window_view((ends - starts)[:-1], _CYCLES)
        longest = np.where(brief[_CYCLES:], _LONGEST_KEEP_WARM_CYCLE, _LONGEST_CYCLE)
        even = periods.max(axis=1) <= np.minimum(1.5 * periods.min(axis=1), longest)
        cycling[_CYCLES:] = even & (lengths.max(axis=1) <= 2 * lengths.min(axis=1))
    return cycling


def started_by_timer(starts: Times, ends: Times, clock: Clock) -> Flags:
    """Whether each use began at the very time of a recent one that had itself copied another, on and off."""
    # A mechanical timer ignores the change of clocks; a digital one follows it.
    return _by_timer(starts, ends) | _by_timer(clock.wall(starts), clock.wall(ends))
