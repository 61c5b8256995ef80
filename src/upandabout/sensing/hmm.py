"""On and off by a two-state hidden Markov model, after Meyer, Wilhelm and Wahl (2025).

The paper does not describe its model. This one has Gaussian emissions in log watts, fitted by
expectation-maximisation to the channel's earlier readings, and is decoded without looking ahead. Its
observations are the readings that differ from the one before, and the value at each midnight.
"""

from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Floats, Ints
from upandabout.sensing.levels import BIN_WATTS, Levels

CHANCE_OF_SWITCHING_ON, CHANCE_OF_SWITCHING_OFF = 0.001, 0.05
_LOG_BINS = np.log1p(BIN_WATTS)
_LEAST_SPREAD, _PRIOR_SPREAD = 0.3, 0.7
_ROUNDS = 10


class Emissions(NamedTuple):
    """[state, day], off first, in log watts."""

    mean: Floats
    spread: Floats


def _log_density(values: Floats, mean: Floats, spread: Floats) -> Floats:
    density: Floats = -0.5 * ((values - mean) / spread) ** 2 - np.log(spread)
    return density


def fit_emissions(levels: Levels) -> Emissions:
    # One imagined reading for each state stands in until the appliance has run.
    prior = np.log1p([np.nan_to_num(levels.standby, nan=2), np.fmax(levels.running, 3 * levels.on)])
    on = (levels.on[:, None] <= BIN_WATTS).astype(float)
    for _ in range(_ROUNDS):
        weights = np.stack([1 - on, on]) * levels.histogram
        count = weights.sum(axis=2) + 1
        mean = ((weights * _LOG_BINS).sum(axis=2) + prior) / count
        squares = (weights * (_LOG_BINS - mean[..., None]) ** 2).sum(axis=2) + _PRIOR_SPREAD**2
        spread = np.maximum(np.sqrt(squares / count), _LEAST_SPREAD)
        fit = _log_density(_LOG_BINS, mean[..., None], spread[..., None]) + np.log(count)[..., None]
        on = np.exp(fit[1] - np.logaddexp(fit[0], fit[1])) * (levels.off[:, None] <= BIN_WATTS)
    return Emissions(mean, spread)


def running_viterbi(evidence: Floats, before: float) -> Floats:
    """After each reading, the log odds of the best path that ends on against the best that ends off."""
    stay_off, stay_on = np.log1p(-CHANCE_OF_SWITCHING_ON), np.log1p(-CHANCE_OF_SWITCHING_OFF)
    drift = float(stay_on - stay_off)
    low, high = (
        float(np.log(CHANCE_OF_SWITCHING_ON) - stay_off),
        float(stay_on - np.log(CHANCE_OF_SWITCHING_OFF)),
    )
    # Most readings leave no doubt whatever came before; only those after the others need a loop.
    least, most = np.clip(evidence + low + drift, low, high), np.clip(evidence + high + drift, low, high)
    carried = np.append(np.clip(before + drift, low, high), least)
    doubtful = np.flatnonzero(least != most)
    for place, weight in zip(doubtful.tolist(), evidence[doubtful].tolist(), strict=True):
        carried[place + 1] = min(max(weight + carried.item(place) + drift, low), high)
    odds: Floats = evidence + carried[:-1]
    return odds


def hmm_flips(watts: Floats, per_day: Ints, levels: Levels, before: float) -> tuple[Ints, float]:
    """The readings at which the state flips, and the last log odds of being on."""
    mean, spread = (np.repeat(table, per_day, axis=1) for table in fit_emissions(levels))
    # Beyond either mean the wider state would win again, and zero watts would count as running.
    values = np.clip(np.log1p(watts.clip(0)), mean[0], mean[1])
    off, on = _log_density(values, mean, spread)
    odds = np.append(before, running_viterbi(on - off, before))
    return np.flatnonzero(np.diff(odds > 0)), float(odds[-1])
