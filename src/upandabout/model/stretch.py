"""The stretch of time that the engine works through in one go."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from upandabout.model.arrays import Ints, Times
from upandabout.model.clock import DAY, HOUR, MINUTE, Clock, day_number, weekday
from upandabout.model.settings import WEEKDAYS, Settings
from upandabout.model.spans import Spans

VISIT_GRACE = 15 * MINUTE
"""Carers come a little early and leave a little late."""


@dataclass(frozen=True)
class Stretch:
    """From a local midnight, `start`, up to but not including `until`."""

    settings: Settings
    clock: Clock
    began: int
    """When the home's very first reading arrived."""
    start: int
    until: int

    @cached_property
    def days(self) -> Ints:
        return self.clock.days(self.start, self.until)

    @cached_property
    def midnights(self) -> Times:
        """One more than there are days."""
        return self.clock.utc(np.append(self.days, self.days[-1] + 1) * DAY)

    def day_index(self, times: ArrayLike) -> Ints:
        index: Ints = self.midnights[1:-1].searchsorted(np.asarray(times), "right")
        return index

    @cached_property
    def away(self) -> Spans:
        return self.settings.away_spans

    @cached_property
    def visits(self) -> Spans:
        days = np.arange(self.days[0] - 2, self.days[-1] + 2)
        spans = []
        for visit in self.settings.visits:
            weekly = np.isin(weekday(days), [WEEKDAYS.index(name) for name in visit.days])
            chosen = days[days == day_number(visit.date) if visit.date else weekly]
            arrives = chosen * DAY + visit.start.hour * HOUR + visit.start.minute * MINUTE
            leaves = arrives + visit.minutes * MINUTE
            spans.append(
                Spans.of(self.clock.utc(arrives) - VISIT_GRACE, self.clock.utc(leaves) + VISIT_GRACE)
            )
        return Spans.union(spans)
