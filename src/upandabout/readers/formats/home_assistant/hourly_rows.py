"""Tells the hourly statistics in a history CSV from its states. Nothing marks them but their stamps."""

from typing import Literal, NamedTuple

import numpy as np

from upandabout.model.arrays import Flags, Floats, Ints, Times
from upandabout.model.clock import DAY, HOUR
from upandabout.model.spans import FOREVER, Spans
from upandabout.readers.feeds.held import Steps
from upandabout.readers.feeds.hours import Hours, joined_hours

Measured = Literal["plug", "house", "counter"]
Period = tuple[int, int]
"""The download's first and last row."""

_LEAST_HOURS = 3
_LONGEST_SEAM = DAY
"""Between states and means, the time that an idle plug may go without either."""


class Sorted(NamedTuple):
    rows: Steps
    hours: Hours = Hours()
    only_hours: Spans = Spans()
    """After the first state: when no state holds, since a later download has only means."""


def sorted_out(
    all_rows: Steps, on_the_hour: Ints, is_precise: bool, measured: Measured, period: Period
) -> Sorted:
    """`on_the_hour` are the places of numbers stamped exactly so. Precise stamps have milliseconds."""
    leading = int(np.count_nonzero(on_the_hour == np.arange(len(on_the_hour))))
    is_mean = np.zeros(len(all_rows), bool)
    if is_precise:
        is_mean[on_the_hour] = True
        lone = np.flatnonzero(is_mean & np.append(False, ~is_mean[:-1]) & np.append(~is_mean[1:], True))
        if len(lone):
            is_mean[lone] = ~_are_like(all_rows.values[lone], all_rows.values[~is_mean])
        if _ends_in_standing_state(all_rows, leading):
            is_mean[:leading] = False
            all_rows, is_mean = all_rows[leading - 1 :], is_mean[leading - 1 :]
    else:
        is_mean[: _leading_means(all_rows, leading)] = True
    if not is_mean.any():
        return Sorted(all_rows)
    states, means = all_rows[~is_mean], all_rows[is_mean]
    means = means[np.unique(means.times, return_index=True)[1]]
    return Sorted(states, _filled(means, states, measured, period), _only_hours(means, states))


def _ends_in_standing_state(rows: Steps, leading: int) -> bool:
    """A download of recent days opens with the state that stood, perhaps after the hour before it."""
    if not leading or rows.times[leading - 1] - rows.times[0] > HOUR:
        return False
    return bool(_are_like(rows.values[leading - 1 : leading], rows.values[leading:])[0])


def _leading_means(rows: Steps, leading: int) -> int:
    """Without milliseconds, states may be on the hour too. They are known by the other states' values."""
    later = rows.values[leading:]
    is_like = _are_like(rows.values[:leading], later) & bool(len(later))
    count = leading
    while count and is_like[count - 1]:
        if count < leading and rows.times[count] - rows.times[count - 1] <= HOUR:
            break
        count -= 1
    times, firsts = np.unique(rows.times[:count], return_index=True)
    values = rows.values[firsts]
    is_hourly = len(times) >= _LEAST_HOURS and 2 * np.count_nonzero(np.diff(times) == HOUR) >= len(times) - 1
    # No state repeats the one before it, nor has a mean's many decimals.
    are_no_states = (np.diff(values) == 0).any() or (values != values.round(6)).any()
    are_unlike = ~is_like[:count] if len(later) else np.array(are_no_states)
    return count if is_hourly or are_unlike.any() else 0


def _are_like(values: Floats, states: Floats) -> Flags:
    """At their running level, or at rest."""
    high, low = np.fmax.reduce(states, initial=0), np.fmin.reduce(states, initial=np.inf)
    is_resting = (values <= high / 100) | np.isclose(low, values, rtol=0.2)
    return np.asarray((values >= high / 2) | is_resting | np.isin(values, states))


def _next_state(states: Steps, moments: Times) -> Times:
    return np.append(states.times, FOREVER)[states.times.searchsorted(moments)]


def _only_hours(means: Steps, states: Steps) -> Spans:
    """Between two states, if the mean of a whole hour there belies the first of them."""
    means = means[means.times > states.times.min(initial=FOREVER)]
    following = _next_state(states, means.times)
    belies = ~np.isclose(means.values, states.at(means.times), rtol=1e-6, atol=1e-3)
    ends = np.unique(following[belies & (means.times + HOUR <= following)])
    last_state = states.times[states.times.searchsorted(ends) - 1]
    first_mean = means.times[following.searchsorted(ends)]
    return Spans.of(np.where(first_mean - last_state <= _LONGEST_SEAM, first_mean, last_state + 1), ends)


def _filled(means: Steps, states: Steps, measured: Measured, period: Period) -> Hours:
    """With those of the missing hours that can be known. The others were not seen."""
    following = _next_state(states, means.times)
    stop = following[-1] if following[-1] < FOREVER else period[1]
    starts = np.arange(means.times[0], max(stop, means.times[-1] + 1), HOUR)
    last = means.times.searchsorted(starts, "right") - 1
    is_given = means.times[last] == starts
    is_missing = ~is_given & (starts < following[last])
    values, holds = means.values[last], _hold(means)[last]

    rest = float(np.nan_to_num(np.fmin.reduce(states.values, initial=np.nan)))
    pauses = np.count_nonzero(is_given[:-1] & is_missing[1:])
    is_sparse = is_missing.sum() > len(means) and pauses >= max(2, (is_missing | is_given).sum() / 48)
    if measured == "plug" and is_sparse and 0 <= rest < means.values.min() / 2:  # Idle hours were left out.
        before = np.arange(max(period[0] // HOUR * HOUR, starts[0] - _LONGEST_SEAM), starts[0], HOUR)
        idle = np.append(before, starts[is_missing])
        return joined_hours(
            [Hours.of_values(means.times, means.values), Hours.of_values(idle, np.full(len(idle), rest))]
        )
    # The first state that is left is the first change, so nothing was switched on just before it.
    is_last = np.append(means.times[1:], FOREVER) > following
    is_seam = (is_last & (following - means.times <= _LONGEST_SEAM))[last] & (measured != "house")
    if measured == "plug":
        values = np.where(is_given | holds, values, means.values.min())
    return Hours.of_values(starts, values)[is_given | (is_missing & (holds | is_seam))]


def _hold(means: Steps) -> Flags:
    """Whether each lasts until the next. The download leaves out a value that equals the two before it."""
    repeats: Flags = np.append(False, np.diff(means.values) == 0)
    if (repeats[1:-1] & repeats[:-2]).any():  # Not thinned out, then.
        return np.zeros(len(means), bool)
    is_idle = means.values <= means.values.max() / 20
    if not repeats.any():
        return np.asarray(is_idle & (means.values == means.values.min()))
    return np.asarray(repeats & (is_idle | np.append(False, np.diff(means.times) == HOUR)))
