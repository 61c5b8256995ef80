"""The paper's four parts of the day, on the home's clock. A night belongs to the day on which it began."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from upandabout.model.arrays import Ints, Times
from upandabout.model.clock import DAY, HOUR, Clock


class Slot(NamedTuple):
    name: str
    start: int
    end: int
    """Hours."""
    during: str


SLOTS = (
    Slot("morning", 5, 12, "in the morning"),
    Slot("afternoon", 12, 17, "in the afternoon"),
    Slot("evening", 17, 20, "in the evening"),
    Slot("night", 20, 5, "at night"),
)
_DAWN = SLOTS[0].start * HOUR
_EDGES = np.array([*(slot.start * HOUR for slot in SLOTS), _DAWN + DAY])


def day_and_slot(wall: Ints) -> tuple[Ints, Ints]:
    day = (wall - _DAWN) // DAY
    return day, _EDGES.searchsorted(wall - day * DAY, "right") - 1


def slot_bounds(clock: Clock, day: ArrayLike, slot: ArrayLike) -> tuple[Times, Times]:
    midnight, place = np.asarray(day) * DAY, np.asarray(slot)
    return clock.utc(midnight + _EDGES[place]), clock.utc(midnight + _EDGES[place + 1])


def slot_around(clock: Clock, times: ArrayLike) -> tuple[Times, Times]:
    return slot_bounds(clock, *day_and_slot(clock.wall(times)))
