"""Watts from a counter alone. Each reading is the mean of the step that it ends."""

import numpy as np

from upandabout.model.arrays import last_before
from upandabout.model.clock import HOUR, MINUTE
from upandabout.model.readings import Series
from upandabout.readers.feeds.ticks import LESS_THAN_A_USE
from upandabout.service.judging.settling.counter import Counter, explained_wh
from upandabout.service.judging.settling.limits import MEMORY


def counted_watts(counter: Counter, seen: Series) -> Series:
    """A rise's first few watt-hours are spread since the last one, so that standby shows no bursts.

    `seen` are any watts that the device gave, of which the counter must not tell a second time.
    """
    times = counter.times
    trickle = np.minimum(counter.risen_wh, np.maximum(counter.tick_wh, LESS_THAN_A_USE))
    burst = (counter.risen_wh - trickle) * counter.believed
    steps = np.flatnonzero(burst)
    burst[steps] = (burst[steps] - explained_wh(counter, steps, seen)).clip(0)

    moves = counter.moves()
    last = last_before(moves, times + 1)
    before = last_before(moves, last)
    has_pace = before > counter.watched_from
    tick = trickle[times.searchsorted(last)]
    # What is too slow to be remembered counts as nothing; taking it off the rest keeps that edge level.
    pace = tick / np.maximum(np.maximum(last - before, times - last), 1) - 2 * tick / MEMORY
    watts = HOUR * (has_pace * pace.clip(0) + burst / np.maximum(counter.seconds, MINUTE))

    # Until its pace is known, what has been running all along would seem to be switched on.
    known = counter.believed & (has_pace | (burst > 0) | (times - counter.watched_from >= HOUR))
    return Series(times[known], np.round(watts[known], 1).astype(np.float32))
