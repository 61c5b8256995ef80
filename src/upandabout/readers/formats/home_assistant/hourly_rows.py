"""Tells the hourly statistics in a history CSV from its states. Nothing marks them but their stamps."""

from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Flags, Floats, Ints
from upandabout.model.clock import HOUR
from upandabout.readers.feeds.held import Steps
from upandabout.readers.feeds.hours import Hours

_LEAST_HOURS = 3


class Sorted(NamedTuple):
    rows: Steps
    hours: Hours = Hours()


def sorted_out(all_rows: Steps, on_the_hour: Ints, is_precise: bool, end: int) -> Sorted:
    """`on_the_hour` are the places of numbers stamped exactly so. Precise stamps have milliseconds."""
    times, values = all_rows.times, all_rows.values
    runs = np.split(on_the_hour, np.flatnonzero(np.diff(on_the_hour) > 1) + 1) if len(on_the_hour) else []
    is_state, pieces = np.ones(len(times), bool), []
    is_astray = np.zeros(len(times), bool)
    for run in runs:
        if run[0] and not is_precise:
            break
        if not is_precise:
            run = _without_last_states(all_rows, run)
        firsts = run[np.unique(times[run], return_index=True)[1]]
        steps = np.diff(times[firsts])
        if len(firsts) >= _LEAST_HOURS and 2 * np.count_nonzero(steps == HOUR) >= len(steps):
            following = int(times[run[-1] + 1]) if run[-1] + 1 < len(times) else max(end, times[-1] + HOUR)
            pieces.append(_filled(Steps(times[firsts], values[firsts]), following))
            is_state[run] = False
        elif is_precise and run[0]:  # Of two downloads pasted together, one's means among the other's states.
            is_astray[run] = True
        elif is_precise and steps.tolist() == [
            HOUR
        ]:  # The hour before the download, then the state that stood.
            is_state[run[times[run] == times[0]]] = False
    if is_astray.any():
        is_state[is_astray] = _are_like(values[is_astray], values[is_state & ~is_astray])
    if not pieces and is_state.all():
        return Sorted(all_rows, Hours())
    starts = np.concatenate([np.zeros(0, np.int64), *(piece.times for piece in pieces)])
    means = np.concatenate([np.zeros(0), *(piece.values for piece in pieces)])
    return Sorted(Steps(times[is_state], values[is_state]), Hours.of_values(starts, means))


def _without_last_states(rows: Steps, run: Ints) -> Ints:
    """Without milliseconds, the first states may be on the hour too. They are known by the states' values."""
    later = rows.values[run[-1] + 1 :]
    count = len(run)
    while len(later) and count and _are_like(rows.values[count - 1 : count], later)[0]:
        if count < len(run) and rows.times[count] - rows.times[count - 1] <= HOUR:
            break
        count -= 1
    return run[:count]


def _are_like(values: Floats, states: Floats) -> Flags:
    return np.asarray((values >= np.fmax.reduce(states, initial=0) / 2) | np.isin(values, states))


def _filled(means: Steps, following: int) -> Steps:
    """The download leaves out a value that equals the two before it. Any other missing hour was not seen."""
    repeats: Flags = np.append(False, np.diff(means.values) == 0)
    holds = repeats
    if (repeats[1:-1] & repeats[:-2]).any():  # Not thinned out, then.
        holds = np.zeros(len(means), bool)
    elif not repeats.any():
        holds = means.values <= min(means.values.min(), means.values.max() / 20)
    starts = np.arange(means.times[0], max(following, means.times[-1] + 1), HOUR)
    last = means.times.searchsorted(starts, "right") - 1
    known = (means.times[last] == starts) | holds[last]
    return Steps(starts[known], means.values[last][known])
