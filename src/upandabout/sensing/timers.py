"""Uses that a time switch started."""

import numpy as np

from upandabout.model.arrays import Flags, Ints, Times
from upandabout.model.clock import DAY, HOUR, Clock

LOOKS_BACK = 7 * DAY
_TOLERANCE = 90
# Three days, so that a timer set for weekdays is still known on Monday.
_LAGS = np.array([[DAY], [2 * DAY], [3 * DAY]])
_LONGEST_USE = 20 * HOUR


def _by_timer(starts: Ints, ends: Ints) -> Flags:
    earlier = np.maximum.accumulate(starts).searchsorted(starts - _LAGS - _TOLERANCE)
    same_start = np.abs(starts - _LAGS - starts[earlier]) <= _TOLERANCE
    same_end = np.abs(ends - _LAGS - ends[earlier]) <= _TOLERANCE
    repeats = (same_start & same_end).any(axis=0) & (ends - starts < _LONGEST_USE)
    return np.asarray((same_start & repeats[earlier]).any(axis=0))


def started_by_timer(starts: Times, ends: Times, clock: Clock) -> Flags:
    """Whether each use began at the very time of a recent one that had itself copied another, on and off."""
    # A mechanical timer ignores the change of clocks; a digital one follows it.
    return _by_timer(starts, ends) | _by_timer(clock.wall(starts), clock.wall(ends))
