"""Scales a day's evidence by how much this home's ordinary days vary."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Flags, Floats
from upandabout.routine.reference import MOST_DAYS

FULL_SUPPORT = 2.2
"""The weight in favour of a day with its usual uses: a belief of 0.89 if nothing speaks against it."""
UNUSUAL = 1.18
"""The weight against that takes such a day's plausibility to 0.8."""
_MOST_AGAINST = 8
_LEAST_UNUSUAL_SURPRISE = 3.2
_LEAST_ENOUGH_SUPPORT = 0.2


@dataclass(frozen=True)
class Yardstick:
    """The last ordinary days' totals, oldest first."""

    surprises: Floats = field(default_factory=lambda: np.zeros(0))
    supports: Floats = field(default_factory=lambda: np.zeros(0))


class Calibrated(NamedTuple):
    in_favour: Floats
    against: Floats
    yardstick: Yardstick


def _recent_quantiles(before: Floats, today: Floats, ordinary: Flags, shares: list[float]) -> Floats:
    """[share, day], over the ordinary days before each; 0 where there are none."""
    known = np.concatenate([np.full(MOST_DAYS, np.inf), before, today[ordinary]])
    counts = len(before) + np.cumsum(ordinary) - ordinary
    ranked = np.sort(known[counts[:, None] + np.arange(MOST_DAYS)], axis=1)
    places = (np.array(shares)[:, None] * np.minimum(counts, MOST_DAYS)).astype(int)
    return np.where(counts > 0, ranked[np.arange(len(today)), places], 0)


def calibrate(before: Yardstick, surprise: Floats, support: Floats, ordinary: Flags) -> Calibrated:
    """`support` is a share of what was expected. Quantiles keep a few odd days from stretching the scale."""
    middle, high = _recent_quantiles(before.surprises, surprise, ordinary, [0.5, 0.85])
    (low,) = _recent_quantiles(before.supports, support, ordinary, [0.15])
    unusual_from = np.maximum(middle + 3.5 * (high - middle), middle + _LEAST_UNUSUAL_SURPRISE)
    return Calibrated(
        FULL_SUPPORT * np.minimum(support / np.clip(low, _LEAST_ENOUGH_SUPPORT, 0.8), 1),
        np.minimum(UNUSUAL * (surprise / unusual_from) ** 1.5, _MOST_AGAINST),
        Yardstick(
            np.append(before.surprises, surprise[ordinary])[-MOST_DAYS:],
            np.append(before.supports, support[ordinary])[-MOST_DAYS:],
        ),
    )
