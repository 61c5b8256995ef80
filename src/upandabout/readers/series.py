"""Raw times and watts to a `Series`."""

from collections.abc import Sequence

import numpy as np

from upandabout.model.arrays import Floats, Times
from upandabout.model.readings import Series

_SHORTEST_INTERVAL_S = 900
_LONGEST_INTERVAL_S = 86_400
_JITTER_S = 10


def is_rising(times: Times) -> bool:
    return bool(np.all(times[1:] > times[:-1]))


def in_order(times: Times) -> Times:
    return times if np.all(times[1:] >= times[:-1]) else np.sort(times)


def tidy_series(times: Times, watts: Floats) -> Series:
    """In order, without NaN, and with the highest reading of each second. Copies only if it must."""
    absent = np.isnan(watts)
    if absent.any():
        present = ~absent
        times, watts = times[present], watts[present]
    if is_rising(times):
        return Series(times, watts)
    order = np.argsort(times, kind="stable")
    times, watts = times[order], watts[order]
    firsts = np.flatnonzero(np.concatenate([[True], times[1:] != times[:-1]]))
    return Series(times[firsts], np.maximum.reduceat(watts, firsts))


def merged_series(pieces: Sequence[Series]) -> Series:
    if len(pieces) == 1:
        return pieces[0]
    return tidy_series(
        np.concatenate([piece.times for piece in pieces]), np.concatenate([piece.watts for piece in pieces])
    )


def regular_interval(times: Times) -> int:
    """The step of readings that keep to a grid of 15 minutes or more, holes allowed; otherwise 0."""
    if len(times) < 3 or times[-1] - times[0] < (len(times) - 1) * _SHORTEST_INTERVAL_S / 2:
        return 0
    steps = np.diff(times)
    interval = round(float(np.median(steps)) / 60) * 60
    if not _SHORTEST_INTERVAL_S <= interval <= _LONGEST_INTERVAL_S:
        return 0
    multiples = np.maximum(np.round(steps / interval), 1)
    on_grid = np.abs(steps - multiples * interval) <= _JITTER_S
    return interval if on_grid.mean() >= 0.95 and (on_grid & (multiples == 1)).mean() >= 0.6 else 0
