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


def hours_of(table: MinuteTable) -> Ints:
    """Each run's, from the midnight before the first."""
    return np.asarray(table.hours - table.hours[:1].sum() // 24 * 24)


def count_days(table: MinuteTable, going: Flags, seen: Flags) -> tuple[Counts, Counts]:
    """[`hours_of`, column] over the days before that hour's, and [hour of the day, column] over all."""
    hours = hours_of(table)[table.hour_firsts]
    days, columns = hours.max(initial=0) // 24 + 1, going.shape[1]
    within, in_sight = np.zeros((2, days * 24, columns), bool)
    within[hours], in_sight[hours] = table.in_each_hour(going), table.in_each_hour(seen)
    near = within.copy()
    near[1:] |= within[:-1]
    near[:-1] |= within[1:]
    # An empty home says nothing about what is done when.
    lived_in = np.isin(np.arange(days), hours[np.logical_or.reduceat(table.is_busy, table.hour_firsts)] // 24)
    own = np.array([in_sight | near, near]).reshape(2, days, 24, columns) & lived_in[:, None, None]
    totals = own.cumsum(axis=1, dtype=np.int16)
    enough = (totals[0, :-1] <= ENOUGH_DAYS).sum(axis=0)
    others = np.maximum(totals, np.take_along_axis(totals, enough[None, None], axis=1)) - own
    return Counts(*others.reshape(2, days * 24, columns)), Counts(*totals[:, -1].copy())


def has_become_ordinary(table: MinuteTable, runs: Ints, appliances: Flags) -> Flags:
    """Whether each run's `appliances` have by then often been on together near that hour."""
    ordinary, hours = np.zeros(len(runs), bool), hours_of(table)[runs]
    first, which = distinct_rows(appliances)
    for number, chosen in enumerate(appliances[first]):
        going, seen = (np.all(flags[:, chosen], axis=1, keepdims=True) for flags in (table.on, table.seen))
        earlier = Counts(*(days[hours[which == number], 0] for days in count_days(table, going, seen)[0]))
        ordinary[which == number] = (earlier.going >= _HABIT_DAYS) & (earlier.rarity < RARE)
    return ordinary


def days_together(table: MinuteTable) -> Ints:
    """[appliance, appliance]: the days on which both were on in the same minute."""
    days = np.split(table.on, np.flatnonzero(np.diff(table.days)) + 1)
    together = np.zeros((len(table.appliances),) * 2, int)
    for on in (day.astype(np.float32) for day in days):
        together += on.T @ on > 0
    return together
