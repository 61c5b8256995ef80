"""Rows that are written only when a value changes, to rows that come as long as it holds."""

import numpy as np

from upandabout.model.arrays import Floats, Times
from upandabout.model.clock import MINUTE
from upandabout.readers.feeds.strays import require_span_within_limit

BEAT = 5 * MINUTE
"""Well within the time for which the engine lets a reading speak."""


def held(place: str, times: Times, values: Floats, until: int) -> tuple[Times, Floats]:
    """Each value again at every beat, up to the next row or `until`. NaN holds nothing.

    The rows are in their true order, since of two in one second it is the later that lasts.
    """
    if not len(times):
        return times, values
    require_span_within_limit(place, int(times[0]), until)
    # On the same beats in every file, so that overlapping exports agree.
    beats = np.append(np.arange(times[0] // BEAT + 1, -(-until // BEAT)) * BEAT, until)
    crowded = times[1:][times[1:] == times[:-1]] + 1
    beats = np.union1d(beats, crowded[crowded < until]) if len(crowded) else beats
    places = times.searchsorted(beats, "right")
    standing = values[places - 1]
    needed = (places > 0) & (times[places - 1] != beats) & ~np.isnan(standing)
    return (
        np.insert(times, places[needed], beats[needed]),
        np.insert(values, places[needed], standing[needed]),
    )
