"""Watts that repeat one value while the counter stands still: a fault of the sensor."""

import numpy as np

from upandabout.model.arrays import Flags, last_before
from upandabout.model.clock import HOUR
from upandabout.model.readings import Series
from upandabout.sensing.coverage import HOLD
from upandabout.service.judging.settling.counter import LAG, Counter
from upandabout.service.judging.settling.limits import MEMORY

_LEAST_UNCOUNTED_WH, _LEAST_UNCOUNTED_TICKS = 150, 1.5


def is_stuck(seen: Series, counter: Counter) -> Flags:
    """As `without_stuck_power`, but with no hindsight. It knows before anything counts as left on."""
    times = seen.times
    changes = times[(seen.watts != np.append(np.nan, seen.watts)[:-1]) | (np.diff(times, prepend=0) > HOLD)]
    moved_at = np.maximum(last_before(changes, times + 1), last_before(counter.moves(), times + 1))
    still_for = np.minimum(times - moved_at, MEMORY)
    latest = counter.times.searchsorted(times, "right") - 1
    is_counted = (latest >= 0) & (times - counter.times[latest] <= HOLD)
    least = np.maximum(_LEAST_UNCOUNTED_WH, _LEAST_UNCOUNTED_TICKS * counter.tick_wh[latest])
    return np.asarray(is_counted & (still_for > LAG) & (seen.watts > least * HOUR / still_for.clip(1)))
