"""What is fitted once, and then judges any day: the paper's prediction model, and what is usual."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from upandabout.model.arrays import Flags, no_times
from upandabout.model.findings import Assessment
from upandabout.patterns.appliances import Appliances, Choice
from upandabout.patterns.found import Outlier, Scored
from upandabout.patterns.labels import Labels
from upandabout.patterns.missing import Attendance
from upandabout.patterns.observed import Observed
from upandabout.patterns.outlier_model import OutlierModel
from upandabout.patterns.outliers import odd_episodes, odd_minutes, without_repeats
from upandabout.patterns.points import ByAppliance, ByRarity, Placed
from upandabout.patterns.rarity import LEAST_DAYS, UNHEARD_OF
from upandabout.patterns.sight import Sight
from upandabout.patterns.slots import SLOTS

_NEIGHBOURS, _NEIGHBOURS_AS_PUBLISHED = 5, 20
"""The paper gives none; 20 is scikit-learn's."""


@dataclass(frozen=True)
class Model:
    as_published: bool
    until: int
    """It was fitted on the minutes before this."""
    choice: Choice
    names: tuple[str, ...]
    labels: Labels
    sight: Sight
    space: ByAppliance | ByRarity
    slots: tuple[OutlierModel | None, ...]
    """None for one that was seen on too few days."""

    def observe(self, assessment: Assessment, *cuts: int) -> Observed:
        return Observed(
            assessment, Appliances(assessment), self.names, self.as_published, (self.until, *cuts)
        )


def fit(assessment: Assessment, as_published: bool, until: int) -> tuple[Model, Observed, Placed]:
    """With the fitted minutes' own points."""
    appliances = Appliances(assessment)
    choice = appliances.choose(until)
    names = tuple(sorted(chain(*choice))) if as_published else choice.by_hand
    observed = Observed(assessment, appliances, names, as_published, (until,))
    table = observed.table[observed.table.starts < until]
    labels = Labels(names, choice.by_hand, assessment.settings)
    sight = Sight.of(table, labels)
    space, placed = (ByAppliance if as_published else ByRarity).fit(table, labels, sight)
    # The unheard-of stays out of what is usual, or a few odd nights would vouch for each other.
    ordinary = np.all(placed.points < UNHEARD_OF, axis=1)[placed.rows]

    def fit_slot(runs: Flags) -> OutlierModel | None:
        if len(np.unique(table.days[runs])) <= LEAST_DAYS:
            return None
        neighbours = _NEIGHBOURS_AS_PUBLISHED if as_published else _NEIGHBOURS
        return OutlierModel(placed.points, placed.rows[runs], table.days[runs], neighbours)

    slots = tuple(fit_slot(ordinary & (table.slots == slot)) for slot in range(len(SLOTS)))
    return Model(as_published, until, choice, names, labels, sight, space, slots), observed, placed


@dataclass(frozen=True)
class Judgement:
    """Of the minutes from `since` on. The earlier ones serve only to say what was usual."""

    model: Model
    observed: Observed
    since: int
    placed: Placed

    @classmethod
    def of_new_days(cls, model: Model, observed: Observed) -> "Judgement":
        return cls(
            model, observed, max(model.until, observed.assessment.start), model.space.place(observed.table)
        )

    @cached_property
    def scored(self) -> tuple[Scored, ...]:
        """For each slot."""
        return tuple(map(self._scored, range(len(SLOTS))))

    def _scored(self, slot: int) -> Scored:
        table, fitted = self.observed.table, self.model.slots[slot]
        minutes = table.minutes * (table.slots == slot)
        runs = np.flatnonzero((minutes > 0) & (table.starts >= self.since) & (fitted is not None))
        found = (
            fitted.predict(self.placed.points, self.placed.rows[runs])
            if fitted and len(runs)
            else (no_times(), np.zeros(0))
        )
        return Scored(table.starts[runs], table.ends[runs], (minutes.cumsum() - minutes)[runs], *found)

    def outliers(self, threshold: float) -> list[list[Outlier]]:
        """For each slot, in order of time."""
        find = odd_minutes if self.model.as_published else odd_episodes
        found = [
            list(find(self.observed, self.model.labels, each, threshold, self.placed)) for each in self.scored
        ]
        return found if self.model.as_published else without_repeats(found)

    @cached_property
    def attendance(self) -> tuple[Attendance, ...]:
        """For each slot. The paper does not look for what is missing."""
        model, end = self.model, self.observed.assessment.end + 1
        slots = range(0 if model.as_published else len(SLOTS))
        return tuple(
            Attendance.of(self.observed.lingering, model.labels, model.sight, slot, end) for slot in slots
        )
