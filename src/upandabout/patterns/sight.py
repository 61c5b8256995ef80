"""Whether an activity could be seen: enough of the appliances that it is done with must be in sight."""

from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Flags, Floats, Ints
from upandabout.model.clock import HOUR
from upandabout.patterns.labels import Labels
from upandabout.patterns.rows import distinct_rows
from upandabout.patterns.slots import day_and_slot
from upandabout.patterns.table import MinuteTable

_ENOUGH = 0.9


class Sight(NamedTuple):
    hours_used: Floats
    """[hour of the day, appliance]: on how many days, and a little for what has not happened yet."""
    serving: Floats

    @classmethod
    def of(cls, table: MinuteTable, labels: Labels) -> "Sight":
        hours_used = np.full((24, len(table.appliances)), 0.01, np.float32)
        np.add.at(hours_used, table.hours[table.hour_firsts] % 24, table.in_each_hour(table.on))
        return cls(hours_used, labels.serving.astype(np.float32))

    def of_activities(self, appliances_seen: Flags) -> Flags:
        weights = self.serving * self.hours_used.sum(axis=0)[:, None]
        first, which = distinct_rows(appliances_seen)
        return np.asarray(appliances_seen[first] @ weights >= _ENOUGH * weights.sum(axis=0))[which]

    def through_slot(self, table: MinuteTable, slot: int, days: Ints) -> Flags:
        """[day, activity], for a table of that slot. Any gap hides its whole hour, for that appliance."""
        first = table.hour_firsts
        whole = table.minutes_seen(first) >= 60
        seen = np.zeros((len(days), self.serving.shape[1]))
        np.add.at(
            seen,
            days.searchsorted(table.days[first]),
            whole * self.hours_used[table.hours[first] % 24] @ self.serving,
        )
        in_slot = day_and_slot(np.arange(24) * HOUR)[1] == slot
        return np.asarray(seen >= _ENOUGH * self.hours_used[in_slot].sum(axis=0) @ self.serving)
