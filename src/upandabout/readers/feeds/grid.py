"""Whether stamps keep to a regular step, and which of them do."""

import numpy as np

from upandabout.model.arrays import Flags, Ints, Times
from upandabout.model.clock import DAY, HOUR, MINUTE

METER_STEPS = (15 * MINUTE, 30 * MINUTE, HOUR)
_JITTER_S = 10
_SAMPLED, _GOLDEN = 2000, (5**0.5 - 1) / 2


def regular_interval(times: Times) -> int:
    """The step of readings that keep to a grid of 15 minutes or more, holes allowed; otherwise 0."""
    if len(times) < 3 or times[-1] - times[0] < (len(times) - 1) * METER_STEPS[0] / 2:
        return 0
    interval = usual_step(times)
    if not METER_STEPS[0] <= interval <= DAY:
        return 0
    steps = np.diff(times)
    # A logger's clock may drift off any one grid, so keeping step with a neighbour counts too.
    in_step = (steps > _JITTER_S) & _is_near(steps, _nearest_multiple(steps, interval))
    regular = nearest_slots(times, interval)[1] | np.append(in_step, False) | np.append(False, in_step)
    # A meter's step is believed through many holes. Any other might be a habit, such as two boils a day.
    least_single = 0.25 if interval in METER_STEPS else 0.6
    return interval if regular.mean() >= 0.95 and _is_near(steps, interval).mean() >= least_single else 0


def even_step(times: Times) -> int:
    """The step of stamps that never miss a beat, as most files' do; otherwise 0."""
    if len(times) < 2 or (times[-1] - times[0]) % (len(times) - 1):
        return 0
    steps = np.diff(times)
    return int(steps[0]) if np.all(steps == steps[0]) else 0


def rounded_steps(times: Times) -> Ints:
    """To the minute, unless they are well under one."""
    return _rounded(np.diff(times))


def _rounded(steps: Ints) -> Ints:
    return np.where(steps < MINUTE - _JITTER_S, steps, _nearest_multiple(steps, MINUTE))


def usual_step(times: Times) -> int:
    """The commonest, which holes do not lengthen as they do the median. Needs two stamps."""
    rows = _sample(len(times) - 1)
    return _commonest(_rounded(times[rows + 1] - times[rows]))


def nearest_slots(times: Times, interval: int) -> tuple[Times, Flags]:
    """Each stamp's nearest time on the grid that most of them keep to, and whether it is on it."""
    if even_step(times) == interval:
        return times, np.ones(len(times), bool)
    phase = _commonest(times[_sample(len(times))] % interval)
    slots = _nearest_multiple(times - phase, interval) + phase
    return slots, _is_near(times, slots)


def _sample(rows: int) -> Ints:
    """Spread over them all, at no even pace that a pattern in the rows could fall in with."""
    if rows <= _SAMPLED:
        return np.arange(rows)
    return (np.arange(_SAMPLED) * _GOLDEN % 1 * rows).astype(np.int64)


def _nearest_multiple(seconds: Ints, step: int) -> Ints:
    return (seconds + step // 2) // step * step


def _is_near(seconds: Ints, target: Ints | int) -> Flags:
    return np.asarray(np.abs(seconds - target) <= _JITTER_S)


def _commonest(values: Ints) -> int:
    distinct, counts = np.unique(values, return_counts=True)
    return int(distinct[counts.argmax()])
