"""Whether an appliance with no telling name behaves like a kettle: strong, short runs that stand alone."""

import numpy as np

from upandabout.model.arrays import Flags, Floats
from upandabout.model.clock import MINUTE
from upandabout.model.spans import Spans
from upandabout.model.stretch import Stretch
from upandabout.sensing.levels import Levels
from upandabout.sensing.running import fading_sums

_SHORT_RUN, _SHORT_REST = 10 * MINUTE, 15 * MINUTE
_STRONG_WATTS = 500
_HALF_LIFE_DAYS = 14


def learn_briefness(before: Floats, runs: Spans, levels: Levels, stretch: Stretch) -> tuple[Floats, Flags]:
    """Running counts of all runs and of lone short ones, and the days on which it counts as brief."""
    day = stretch.day_index(runs.starts)
    midnight = stretch.midnights[day]
    within_day = (runs.starts > midnight) & (runs.ends < stretch.midnights[day + 1])
    last_end = np.append(0, runs.ends)[:-1]
    pulse = (last_end > midnight) & (runs.starts - last_end < _SHORT_REST)
    lone = within_day & ~pulse & (runs.ends - runs.starts < _SHORT_RUN)
    daily = np.transpose(
        [np.bincount(day[chosen], minlength=len(stretch.days)) for chosen in (within_day, lone)]
    )
    counts = fading_sums(before, daily, _HALF_LIFE_DAYS)
    return counts[-1], (2 * counts[:-1, 1] > counts[:-1, 0]) & (levels.running >= _STRONG_WATTS)
