"""What a device's running total of energy can be believed about."""

from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Flags, Floats, Ints, Times, last_before
from upandabout.model.clock import HOUR, MINUTE
from upandabout.model.readings import Series
from upandabout.sensing.coverage import HOLD
from upandabout.service.judging.settling.limits import MEMORY

LAG = 65 * MINUTE
"""Zigbee plugs may repeat an old total for an hour."""
SAME_MESSAGE = 30
"""Watts this many seconds after a total were measured with it."""
_WATCHED_FIRST = 10 * MINUTE
"""A device that comes back may first repeat its old total, or say zero."""
_TICKS_WH = (1000, 100, 10, 1)
_FINEST_TICK_WH = 0.1
_UNIT_RATIOS = (60, 1000)


class Counter(NamedTuple):
    """Each array is about the step that ends at `times`."""

    times: Times
    seconds: Ints
    risen_wh: Floats
    """0 at a break: a gap, a fall, or a rise that no appliance could make."""
    tick_wh: Floats
    """The coarsest last digit that the totals allow."""
    watched_from: Times
    """The last break."""
    stood_from: Times
    """The last rise or break before this step."""
    believed: Flags
    """Whether what it rose by was counted by an unbroken counter."""

    def moves(self) -> Times:
        """Its rises and breaks."""
        moves: Times = self.times[(self.risen_wh > 0) | (self.watched_from == self.times)]
        return moves


def _ticks(totals: Floats) -> Floats:
    fits = [np.abs(totals - np.rint(totals / tick) * tick) < _FINEST_TICK_WH / 10 for tick in _TICKS_WH]
    ticks = np.select(fits, _TICKS_WH, _FINEST_TICK_WH)
    return np.asarray(np.minimum(ticks, np.append(ticks[:1], ticks[:-1])))


def counter_of(times: Times, totals: Floats, most_watts: float) -> Counter:
    """Of at least one total, in watt-hours."""
    seconds, before = np.diff(times, prepend=0), np.append(totals[0], totals[:-1])
    change, ticks = np.round(totals - before, 3), _ticks(totals)
    is_gap = seconds > HOLD
    is_break = is_gap | (change < 0) | (change - ticks > most_watts * np.maximum(seconds, MINUTE) / HOUR)
    for ratio in _UNIT_RATIOS:
        is_break |= (change > 0) & (np.abs(totals - ratio * before) < totals / 100)
    risen = np.where(is_break, 0, change)

    moved = is_break | (risen > 0)
    earlier = np.append(0, np.maximum.accumulate(np.arange(len(times)) * moved)[:-1])
    remembered = times - MEMORY
    fallen = np.where(is_gap[earlier] | (times[earlier] < remembered), 0, -change[earlier])
    # After a reset it climbs again by a use; after a passing zero, by what it had lost.
    comes_back = (fallen > 0) & (2 * risen >= fallen)
    watched_from = np.maximum(last_before(times[is_break], times + 1), remembered)
    believed = (times - seconds - watched_from >= _WATCHED_FIRST) & ~comes_back
    stood_from = np.maximum(times[earlier], remembered)
    return Counter(times, seconds, risen, ticks, watched_from, stood_from, believed)


def explained_wh(counter: Counter, steps: Ints, seen: Series) -> Floats:
    """For those steps, the most that the watts which were seen could have added, counted late."""
    times = counter.times[steps]
    since = np.minimum(counter.stood_from[steps], times - LAG)
    # From the reading that stood then.
    firsts = np.maximum(seen.times.searchsorted(since, "right") - 1, seen.times.searchsorted(times - MEMORY))
    ends = seen.times.searchsorted(times + SAME_MESSAGE, "right")
    peaks = np.maximum.reduceat(np.append(seen.watts, 0), np.column_stack([firsts, ends]).ravel())[::2]
    return np.asarray(np.where(firsts < ends, peaks.clip(0), 0) * (times - since) / HOUR)
