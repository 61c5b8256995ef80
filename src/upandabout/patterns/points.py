"""The classified minutes as points, which are near each other if the minutes are alike."""

from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Flags, Floats, Ints
from upandabout.patterns.labels import LIGHTS, MUSIC, TELEVISION, UNATTENDED, Labels
from upandabout.patterns.outlier_model import CATEGORY
from upandabout.patterns.rarity import NEVER, RARE, Counts, count_days, days_together, hours_of
from upandabout.patterns.rows import distinct_rows, packed
from upandabout.patterns.sight import Sight
from upandabout.patterns.table import MinuteTable

_EVERYDAY_SHARE = 0.5


class Placed(NamedTuple):
    """Runs that are alike share a row."""

    points: Floats
    out_of_place: Flags
    """[row, appliance]: those to blame, should it prove odd."""
    rows: Ints
    """By run."""

    def blamed(self, runs: int | Ints) -> Flags:
        return self.out_of_place[self.rows[runs]]


class ByAppliance(NamedTuple):
    """As published: what is on, and its class. A plug that is out of sight is taken to be as it mostly is."""

    labels: Labels
    mostly_on: Flags

    @classmethod
    def fit(cls, table: MinuteTable, labels: Labels, _: Sight) -> tuple["ByAppliance", Placed]:
        space = cls(labels, 2 * (table.minutes @ table.on) > table.minutes @ table.seen)
        return space, space.place(table)

    def place(self, table: MinuteTable) -> Placed:
        first, which = distinct_rows(np.hstack([table.on, ~table.seen & self.mostly_on]))
        on = table.on[first] | (~table.seen[first] & self.mostly_on)
        points = np.hstack([on, CATEGORY * self.labels.foremost(on)], dtype=np.float32)
        return Placed(points, on & ~self.mostly_on, which)


class ByRarity(NamedTuple):
    """An axis for each activity, so that five boxes round a television count once, and further out along it
    the rarer it is at that hour. One more is for being up at all, and one for things that never go together.
    """

    labels: Labels
    by_hour: Counts
    together: Ints
    days: int

    @classmethod
    def fit(cls, table: MinuteTable, labels: Labels, sight: Sight) -> tuple["ByRarity", Placed]:
        """The fitted minutes are each placed as if their own day were not known."""
        going = _columns(table.on, labels.going_on(table.on), labels)
        seen = _columns(table.seen, sight.of_activities(table.seen), labels)
        earlier, by_hour = count_days(table, going, seen)
        space = cls(labels, by_hour, days_together(table), len(np.unique(table.days)))
        return space, space._placed(table, going * earlier.rarity[hours_of(table)], own_days=1)

    def place(self, table: MinuteTable) -> Placed:
        going = _columns(table.on, self.labels.going_on(table.on), self.labels)
        return self._placed(table, going * self.by_hour.rarity[table.hours % 24], own_days=0)

    def _placed(self, table: MinuteTable, rarity: Ints, own_days: int) -> Placed:
        first, which = distinct_rows(np.hstack([packed(table.on), rarity.view(np.uint8)]))
        on, serving = table.on[first], self.labels.serving
        is_task = np.any(serving[:, ~self.labels.is_among(LIGHTS)], axis=1)
        of_appliance, of_activity, being_up = np.split(rarity[first], [on.shape[1], -1], axis=1)
        # A microwave once at this hour does not make the oven ordinary.
        never = _any((of_appliance == NEVER) & is_task, serving)
        of_activity = np.where((of_activity >= RARE) & never, NEVER, of_activity)
        being_up = np.where((being_up >= RARE) & never.any(axis=1, keepdims=True), NEVER, being_up)
        going = self.labels.going_on(on)
        # The amplifier is then the television's.
        of_activity[np.ix_(_any(going, self.labels.is_among(TELEVISION)), self.labels.is_among(MUSIC))] = 0
        rare = (of_appliance >= RARE) & _any(of_activity > 0, serving.T)
        pairing, paired = self._pairing(on & is_task, rare & is_task, own_days)

        rarest = (of_activity > 0) & (2 * of_activity > of_activity.max(axis=1, keepdims=True, initial=0))
        blamed = on & (_any(rarest, serving.T) | ((being_up >= RARE) & is_task) | paired)
        points = np.column_stack([going + of_activity, being_up, pairing])
        return Placed(
            points.astype(np.float32), np.where(np.any(blamed, axis=1, keepdims=True), blamed, on), which
        )

    def _pairing(self, on: Flags, rare: Flags, own_days: int) -> tuple[Ints, Flags]:
        """How odd it is that these are on at once, and which of them make it so.

        Something seldom used is bound to meet something for the first time, so that alone is not odd.
        """
        apart = (self.together <= own_days).astype(np.float32)
        np.fill_diagonal(apart, 0)
        strangers = on * (on @ apart)
        several = strangers.sum(axis=1, keepdims=True) > 2 * strangers.max(axis=1, keepdims=True, initial=0)
        everyday = on & (self.together.diagonal() >= _EVERYDAY_SHARE * self.days)
        bystanders = everyday & (np.sum((strangers > 0) & ~everyday, axis=1, keepdims=True) > 1)
        reasons = {
            4 * NEVER: several & (strangers > 0) & ~bystanders,
            2 * NEVER: rare & (rare @ apart > 0),
            RARE: everyday & (everyday @ apart > 0),
        }
        levels = np.select([paired.any(axis=1) for paired in reasons.values()], list(reasons))
        return levels, np.logical_or.reduce(list(reasons.values()))


def _any(rows: Flags, links: Flags) -> Flags:
    return np.asarray(rows.astype(np.float32) @ links.astype(np.float32) > 0)


def _columns(appliances: Flags, activities: Flags, labels: Labels) -> Flags:
    """All whose rarity is counted: the last is for anything that takes a person."""
    return np.column_stack([appliances, activities, activities[:, ~labels.is_among(*UNATTENDED)].any(axis=1)])
