"""What a classifier learns from, and what it gives back."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Flags, Floats, Ints

SEED = 0

Classifier = Callable[[Flags], Floats]
"""From [combination, appliance] to [combination, activity]. The activity with most support is its answer."""


class Examples(NamedTuple):
    """Distinct combinations, each standing for the minutes in which it was on."""

    rows: Flags
    labels: Ints
    minutes: Ints

    def with_minutes(self, minutes: Ints) -> "Examples":
        """Combinations that are left with none are dropped."""
        kept = minutes > 0
        return Examples(self.rows[kept], self.labels[kept], minutes[kept])

    def drawn_minutes(self, count: int) -> Ints:
        """How many fall to each combination when `count` minutes are drawn at random, none twice."""
        return np.random.default_rng(SEED).multivariate_hypergeometric(self.minutes, count)

    def minutes_by_activity(self) -> Floats:
        """[combination, activity], for labels that count up from 0."""
        table = np.zeros((len(self.labels), self.labels.max() + 1))
        table[np.arange(len(table)), self.labels] = self.minutes
        return table
