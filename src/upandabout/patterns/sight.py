"""Whether an activity could be seen: enough of the appliances that it is done with must be in sight."""

from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Flags, Floats
from upandabout.patterns.labels import Labels
from upandabout.patterns.table import MinuteTable

_ENOUGH = 0.9


class Sight(NamedTuple):
    shares: Floats
    """[appliance, activity]: its part in the activity's switch-ons."""

    @classmethod
    def of(cls, table: MinuteTable, labels: Labels) -> "Sight":
        switch_ons = (table.on[1:] & ~table.on[:-1]).sum(axis=0)
        weights = labels.serving * (switch_ons[:, None] + 0.01)
        return cls((weights / weights.sum(axis=0)).astype(np.float32))

    def of_activities(self, appliances_seen: Flags) -> Flags:
        return appliances_seen @ self.shares >= _ENOUGH
