"""The few of a plug's readings that sensing takes anything from."""

import numpy as np

from upandabout.model.clock import MINUTE
from upandabout.model.readings import Series, is_mains
from upandabout.model.settings import Settings

_SLOT = 5 * MINUTE
"""Shorter than a reading holds, and in step with every zone's midnight."""
_MOST_KEPT = 0.5


def thinned(name: str, series: Series, settings: Settings) -> Series:
    """Each change, and the first and last of each slot, which keep every gap as it was."""
    times, watts = series.times, series.watts
    if is_mains(name, settings) or settings.channel(name).gap_minutes or not len(times):
        return series
    if (times[-1] - times[0]) // _SLOT > len(times) / 4:
        return series
    is_edge = np.ones(len(times) + 1, bool)
    np.not_equal(watts[1:], watts[:-1], out=is_edge[1:-1])
    is_edge[times.searchsorted(np.arange(times[0] // _SLOT * _SLOT, times[-1] + 1, _SLOT))] = True
    kept = np.flatnonzero(is_edge[:-1] | is_edge[1:])
    return series if len(kept) > _MOST_KEPT * len(times) else Series(times[kept], watts[kept])
