"""The daily scores of Alcalá et al. (2017) and Meyer, Wilhelm and Wahl (2025), as pure functions.

Tables are by [day, appliance, window], and probabilities by [weekday, appliance, window].
"""

import numpy as np
from numpy.typing import ArrayLike

from upandabout.model.arrays import Flags, Floats, Ints
from upandabout.routine.evidence import Mass


def _by_weekday(table: Ints | Flags, weekdays: Ints) -> Floats:
    return np.array([table[weekdays == day].sum(axis=0) for day in range(7)], float)


def alcala2017_probabilities(counts: Ints, seen: Flags, weekdays: Ints) -> Floats:
    """The share of such weekdays with a use in the window. A day counts once, or the share could pass 1."""
    return _by_weekday((counts > 0) & seen, weekdays) / np.maximum(_by_weekday(seen, weekdays), 1)


def meyer2025_probabilities(counts: Ints, seen: Flags, weekdays: Ints) -> Floats:
    """The window's share of that weekday's uses (their equation 4)."""
    uses = _by_weekday(counts * seen, weekdays)
    shares: Floats = uses / np.maximum(uses.sum(axis=2, keepdims=True), 1)
    return shares


def basic_assignment(probability: ArrayLike, used: ArrayLike, c0: float = 0.9, c1: float = 0.1) -> Mass:
    """One appliance's masses for one window (equation 6 of 2025). The defaults are both papers'."""
    chance = np.asarray(probability, float)
    return Mass.of(
        np.where(used, chance * c0, (1 - chance) * c1), np.where(used, (1 - chance) * c0, chance * c1)
    )
