"""How rare each activity is at each hour, going by earlier days."""

from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Flags, Ints
from upandabout.patterns.rows import distinct_rows
from upandabout.patterns.table import MinuteTable

LEAST_DAYS = 7
ENOUGH_DAYS = 14
"""Until there are this many earlier days, the following ones make up the number."""
_HABIT_DAYS = 3
RARE, UNHEARD_OF, NEVER = 2, 4, 5
_LEVELS = {0: NEVER, 0.01: UNHEARD_OF, 0.07: RARE, 0.12: 1}
"""By the share of days that is not passed; a weekly habit passes all. The jump sets the unheard-of apart."""


class Counts(NamedTuple):
    """Of days: those on which an activity could be seen, and those on which it went on near the hour."""

    seen: Ints
    going: Ints

    @property
    def rarity(self) -> Ints:
        """0 for what is ordinary, or cannot yet be told."""
        within = [self.going <= share * self.seen for share in _LEVELS]
        return np.select(
            [self.seen < LEAST_DAYS, *within], np.array([0, *_LEVELS.values()], np.int8), np.int8(0)
        )


def _by_hour(flags: Flags, hours: Ints) -> Flags:
    grid = np.zeros((hours.max(initial=0) // 24 * 24 + 24, flags.shape[1]), bool)
    runs, columns = np.nonzero(flags)
    grid[hours[runs], columns] = True
    return grid


def count_days(table: MinuteTable, going: Flags, seen: Flags) -> tuple[Counts, Counts]:
    """[run, column] over the days before each run's, and [hour, column] over all of them."""
    hours = table.hours - table.hours[:1].sum() // 24 * 24
    within = _by_hour(going, hours)
    near = within.copy()
    near[1:] |= within[:-1]
    near[:-1] |= within[1:]
    shape = (len(within) // 24, 24, going.shape[1])
    # An empty home says nothing about what is done when.
    lived_in = np.isin(np.arange(shape[0]), hours[np.any(table.on, axis=1)] // 24)[:, None, None]
    own = np.array([_by_hour(seen, hours) | near, near]).reshape(2, *shape) & lived_in
    totals = own.cumsum(axis=1, dtype=np.int32)
    last = np.maximum(np.arange(own.shape[1])[:, None, None], (totals[0, :-1] <= ENOUGH_DAYS).sum(axis=0))
    others = np.take_along_axis(totals, last[None], axis=1) - own
    return Counts(*others[:, hours // 24, hours % 24]), Counts(*totals[:, -1])


def has_become_ordinary(table: MinuteTable, runs: Ints, appliances: Flags) -> Flags:
    """Whether each run's `appliances` have by then often been on together near that hour."""
    ordinary = np.zeros(len(runs), bool)
    first, which = distinct_rows(appliances)
    for number, chosen in enumerate(appliances[first]):
        going, seen = (np.all(flags[:, chosen], axis=1, keepdims=True) for flags in (table.on, table.seen))
        earlier = Counts(*(days[runs[which == number], 0] for days in count_days(table, going, seen)[0]))
        ordinary[which == number] = (earlier.going >= _HABIT_DAYS) & (earlier.rarity < RARE)
    return ordinary


def days_together(table: MinuteTable) -> Ints:
    """[appliance, appliance]: the days on which both were on in the same minute."""
    days = np.split(table.on.astype(np.float32), np.flatnonzero(np.diff(table.days)) + 1)
    together = np.zeros((len(table.appliances),) * 2, int)
    for on in days:
        together += on.T @ on > 0
    return together
