"""Whether someone is living in a home again, and not just calling in."""

from upandabout.model.arrays import Times
from upandabout.model.clock import DAY, HOUR

LEAVING = DAY
"""Signs of life so soon after away mode begins may be the packing."""
_OCCASIONS, _APART, _WITHIN = 3, 3 * HOUR, 18 * HOUR
"""Too far apart for a cleaner's stay, and too close together for a neighbour's morning and evening calls."""


def is_plainly_back(sure_signs: Times, away_since: int) -> bool:
    signs = sure_signs[sure_signs.searchsorted(away_since + LEAVING) :]
    firsts = lasts = signs
    for _ in range(_OCCASIONS - 1):
        following = signs.searchsorted(lasts + _APART)
        lasts = signs[following[following < len(signs)]]
    return bool((lasts - firsts[: len(lasts)] <= _WITHIN).any())
