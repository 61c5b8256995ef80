"""On and off by threshold, with hysteresis."""

import numpy as np

from upandabout.model.arrays import Flags, Floats, Ints
from upandabout.sensing.levels import Levels


def _onsets(flags: Flags) -> Ints:
    return np.flatnonzero(flags & ~np.append(False, flags[:-1]))


def threshold_flips(watts: Floats, per_day: Ints, levels: Levels, before: float) -> tuple[Ints, float]:
    """The readings at which the state flips, and the last state. States are positive when on."""
    rises = _onsets(watts >= np.repeat(levels.on.astype(np.float32), per_day))
    falls = _onsets(watts < np.repeat(levels.off.astype(np.float32), per_day))
    places = np.concatenate([rises, falls])
    order = np.argsort(places)
    states = np.append(before > 0, order < len(rises))
    return places[order][states[1:] != states[:-1]], 1.0 if states[-1] else -1.0
