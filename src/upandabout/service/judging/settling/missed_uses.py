"""A boil that fell between two reports of watts, and that only the counter saw."""

import numpy as np

from upandabout.model.clock import HOUR, MINUTE
from upandabout.model.readings import Series
from upandabout.model.spans import Spans
from upandabout.readers.feeds.ticks import LESS_THAN_A_USE
from upandabout.service.judging.settling.counter import Counter, explained_wh

_KETTLE_WATTS = 2500
_SHORTEST, _LONGEST = 80, 10 * MINUTE
"""Long enough to be a sign of life on a plug with no telling name."""
_SHORTEST_STEP = 30


def missed_uses(counter: Counter, seen: Series, watched: Spans) -> tuple[Spans, Series]:
    """When each is taken to have run, which is in the middle of its step; and the readings that say so.

    `watched` is when the watts in `seen` speak for the channel.
    """
    steps = np.flatnonzero(
        counter.believed & (counter.risen_wh >= LESS_THAN_A_USE) & (counter.seconds >= _SHORTEST_STEP)
    )
    steps = steps[watched.contains(counter.times[steps])]
    explained = explained_wh(counter, steps, seen)
    # A coarse last digit may have been all but turned by standby, long ago.
    unexplained = counter.risen_wh[steps] - explained - counter.tick_wh[steps] * (explained > 0)
    steps = steps[unexplained >= LESS_THAN_A_USE]

    used, seconds = counter.risen_wh[steps], counter.seconds[steps]
    lengths = np.minimum((used * HOUR // _KETTLE_WATTS).astype(int).clip(_SHORTEST, _LONGEST), seconds - 2)
    starts = counter.times[steps] - (seconds + lengths) // 2
    standby = seen.watts[seen.times.searchsorted(counter.times[steps], "right") - 1]
    times = np.column_stack([starts, starts + lengths]).ravel()
    watts = np.column_stack([standby + used * HOUR / lengths, standby]).ravel()
    return Spans(starts, starts + lengths), Series(times, watts.astype(np.float32))
