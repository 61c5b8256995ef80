"""Tells the period that was really recorded from the stamps of an unset or runaway device clock."""

import datetime as dt
import weakref
from collections.abc import Callable

import numpy as np

from upandabout.model.arrays import Ints, Times
from upandabout.model.clock import DAY, local_date
from upandabout.readers.feeds.series import in_order
from upandabout.readers.refusals import MAX_YEARS, refusal

EARLIEST = int(dt.datetime(1990, 1, 1, tzinfo=dt.UTC).timestamp())
LATEST = int(dt.datetime(2100, 1, 1, tzinfo=dt.UTC).timestamp())

_YEAR_DAYS = 366
_STRAYS = ((_YEAR_DAYS, 100, 0), (90, 3, 30))
"""Days from the rest, most rows, and least rows in all: a wrong clock, and a slip in typing."""


class Calendar:
    """How many rows each day has, with or without a reading, and its first and last stamp."""

    def __init__(self) -> None:
        self._rows = 0
        self._days: list[Ints] = []
        self._counted: dict[int, Callable[[], Times | None]] = {}

    def add(self, times: Times) -> None:
        """The columns of a wide table share one array, which counts once."""
        if not len(times) or self._counted.get(id(times), lambda: None)() is times:
            return
        self._counted[id(times)] = weakref.ref(times)
        self._rows += len(times)
        times = in_order(times)
        first, last = np.clip(times[[0, -1]] // DAY * DAY, EARLIEST, LATEST - DAY)
        edges = times.searchsorted(np.arange(first, last + DAY + 1, DAY))
        filled = np.flatnonzero(np.diff(edges))
        self._days.append(
            np.array([times[edges[filled]], times[edges[filled + 1] - 1], np.diff(edges)[filled]])
        )

    def recorded_period(self, source: str) -> tuple[int, int, int]:
        """The first and last believable stamp, and how many rows lie outside them.

        A handful of stamps far away from the rest are not believed.
        """
        if not self._rows:
            raise refusal(source, "has no readings; export them again")
        days = np.concatenate(self._days, axis=1)
        if not days.size:
            raise refusal(source, "has no time from 1990 to 2099; set the device's clock, or correct them")
        firsts, lasts, counts = days[:, np.argsort(days[0])]
        days_apart, believed = np.diff(firsts // DAY, prepend=firsts[0] // DAY), np.ones(len(firsts), bool)
        for far, most, least in _STRAYS:
            spell = np.cumsum((days_apart > far) & (counts.sum() >= least))
            sizes = np.bincount(spell, counts * believed)
            kept = np.flatnonzero(sizes >= min(sizes.max(), most + 1))
            believed &= (spell >= kept[0]) & (spell <= kept[-1])
        first, last = int(firsts[believed].min()), int(lasts[believed].max())
        require_span_within_limit(source, first, last)
        return first, last, self._rows - int(counts[believed].sum())


def require_span_within_limit(source: str, first: int, last: int) -> None:
    if last - first > MAX_YEARS * _YEAR_DAYS * DAY:
        start, end = (local_date(moment, dt.UTC) for moment in (first, last))
        raise refusal(
            source, f"runs from {start} to {end}, over {MAX_YEARS} years; remove the rows with wrong dates"
        )
