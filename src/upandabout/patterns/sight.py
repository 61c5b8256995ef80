"""Whether an activity could be seen: enough of the appliances that it is done with must be in sight."""

from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Flags, Floats, Ints
from upandabout.model.clock import HOUR
from upandabout.patterns.labels import Labels
from upandabout.patterns.slots import day_and_slot
from upandabout.patterns.table import MinuteTable

_ENOUGH = 0.9


class Sight(NamedTuple):
    hours_used: Floats
    """[hour of the day, appliance]: on how many days, and a little for what has not happened yet."""
    serving: Floats

    @classmethod
    def of(cls, table: MinuteTable, labels: Labels) -> "Sight":
        hours, first = np.unique(table.hours, return_index=True)
        hours_used = np.full((24, len(table.appliances)), 0.01, np.float32)
        np.add.at(hours_used, hours % 24, np.logical_or.reduceat(table.on, first))
        return cls(hours_used, labels.serving.astype(np.float32))

    def of_activities(self, appliances_seen: Flags) -> Flags:
        weights = self.serving * self.hours_used.sum(axis=0)[:, None]
        return np.asarray(appliances_seen @ weights >= _ENOUGH * weights.sum(axis=0))

    def through_slot(self, table: MinuteTable, slot: int, days: Ints) -> Flags:
        """[day, activity], for a table of that slot. Any gap hides its whole hour, for that appliance."""
        hours, first = np.unique(table.hours, return_index=True)
        whole = table.minutes_seen(first) >= 60
        seen = np.zeros((len(days), self.serving.shape[1]))
        np.add.at(
            seen, days.searchsorted(table.days[first]), whole * self.hours_used[hours % 24] @ self.serving
        )
        in_slot = day_and_slot(np.arange(24) * HOUR)[1] == slot
        return np.asarray(seen >= _ENOUGH * self.hours_used[in_slot].sum(axis=0) @ self.serving)
