"""REFIT's `Unix` column to UTC. For much of the study it is London's clock time, counted as if UTC."""

import datetime as dt
from typing import Literal

import numpy as np

from upandabout.model.arrays import Flags, Times
from upandabout.model.clock import HOUR, MINUTE
from upandabout.readers.parts import EPOCH_CLOCK, Part

Release = Literal["cleaned", "raw", "2015"]


def _stamp(year: int, month: int, day: int, hour: int = 1) -> int:
    return int(dt.datetime(year, month, day, hour, tzinfo=dt.UTC).timestamp())


_CLOCKS_FORWARD = _stamp(2014, 3, 30), _stamp(2015, 3, 29)
_CLOCKS_BACK = _stamp(2013, 10, 27), _stamp(2014, 10, 26)
_STUDY_START, _STUDY_END = _stamp(2013, 9, 1), _stamp(2015, 8, 1)
_CLEANING_ENDS = _stamp(2014, 10, 1, 0)
"""The cleaners put the stamps right up to here, where the study's first database ends, and no further."""

_SUMMERS: dict[Release, list[tuple[int, int]]] = {
    "raw": list(zip((_STUDY_START, *_CLOCKS_FORWARD), (*_CLOCKS_BACK, _STUDY_END), strict=True)),
    "cleaned": [(_CLEANING_ENDS, _CLOCKS_BACK[1]), (_CLOCKS_FORWARD[1], _STUDY_END)],
    "2015": [],
}
"""When the stamps are an hour ahead. Each begins with an hour that should have none."""
_CLOCKS: dict[Release, str] = {
    "raw": "London clock time, though the column is called Unix",
    "cleaned": "UTC before October 2014 and London clock time from then on, though the column is called Unix",
}


def true_times(stamps: Times, release: Release, part: Part) -> tuple[Times, Flags]:
    """In file order, and which rows can be placed. Tells the part its clock."""
    part.clock, placed = EPOCH_CLOCK, np.ones(len(stamps), bool)
    first, last = stamps.min(), stamps.max()
    summers = [(start, end) for start, end in _SUMMERS[release] if first < end + HOUR and last >= start]
    if not summers or any(_fill_skipped_hour(stamps, start) for start, _ in summers):
        return stamps, placed
    times = stamps.copy()
    for start, end in summers:
        times[_within(stamps, start, end)] -= HOUR
        placed &= ~_within(stamps, start, start + HOUR)
        repeated = np.flatnonzero(_within(stamps, end, end + HOUR))
        # Only a file in the order of logging tells the two passes of that hour apart.
        steps_back = np.flatnonzero(np.diff(stamps[repeated]) < -MINUTE)
        if len(steps_back) == 1:
            times[repeated[: steps_back[0] + 1]] -= HOUR
        else:
            placed[repeated] = False
    part.clock = _CLOCKS[release]
    part.log.notes.append(f"As in REFIT's {release} files, the stamps were read as {part.clock}.")
    part.log.leave_out("", "in an hour that a change of clocks left in doubt", int(np.sum(~placed)))
    return times, placed


def _fill_skipped_hour(stamps: Times, start: int) -> bool:
    """If they do, someone has put them right already."""
    return start in _CLOCKS_FORWARD and bool(_within(stamps, start + HOUR // 2, start + HOUR - MINUTE).any())


def _within(stamps: Times, start: int, end: int) -> Flags:
    return (stamps >= start) & (stamps < end)
