"""Which rises in a smart meter's means a timer made, judged by the same time on earlier days."""

from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Flags, Floats, Ints
from upandabout.model.clock import DAY, HOUR, Clock, is_weekend
from upandabout.sensing.mains.background import HALF_HOUR, LEAST_RISE, Background
from upandabout.sensing.mains.rolling import earlier, rolling

_DAYS, _WEEK, _LEAST_DAYS = 14, 7, 3
_CLEAR_RISE, _LEAST_LEVEL, _SAME_LEVEL = (1.5, 250), (0.7, 40), (1, 75)
_HEATER_WATTS = 1300
_MORE_THAN_TEA_WATTS = 250
_REPLAY, _REPLAY_SLACK = 18 * HOUR, (1.1, 20)


class Timed(NamedTuple):
    maybe: Flags
    """It could as well be a habit."""
    likely: Flags
    surely: Flags


def _by_rise(meter: Background, slots: Ints, earlier_slots: Ints) -> Flags:
    """[maybe or surely, rise]: whether it is the rise of earlier days again."""
    rise, swing, rises = meter.rise[slots], meter.swing[slots], np.nan_to_num(meter.rise[earlier_slots])
    least, clear = meter.margin(*LEAST_RISE)[slots], rise > meter.margin(*_CLEAR_RISE)[slots]
    heater = rise > swing + _HEATER_WATTS
    # Only a rise well clear of the background can be given all of its swing as slack.
    same = np.abs(rises - rise) < 0.04 * rise + np.where(clear, 1, 0.5) * swing
    on_five_days = np.sort(rises, axis=0)[2]
    habitual = (on_five_days > least / 2) & (rise - 1.3 * on_five_days < least)
    # A heater's time may slip, and its thermostat decides how long it runs.
    slack = meter.slots(HALF_HOUR)
    nearby = rolling(np.fmax, meter.rise, 2 * slack + 1)[earlier_slots + slack]
    heated = (nearby > swing + _HEATER_WATTS) & (rise > _HEATER_WATTS / 3)
    heats_daily = heated[0] & (heated[1] | (heated.sum(axis=0) >= 5))
    maybe = habitual | (same[0] & (same[1] | clear)) | heats_daily | (same[6] & heater)
    return np.array([maybe, (heated.sum(axis=0) >= 6) | (same[0] & heater)])


def _by_level(meter: Background, slots: Ints, earlier_slots: Ints, alike: Flags) -> Flags:
    """[maybe, likely or surely, rise]: whether every like day has drawn about as much at this time."""
    loads: Floats = np.where(alike, meter.excess[earlier_slots], np.nan)
    always = np.where((~np.isnan(loads)).sum(axis=0) >= _LEAST_DAYS, np.fmin.reduce(loads, axis=0), 0)
    explained = (always > meter.margin(*_LEAST_LEVEL)[slots]) & (
        meter.excess[slots] - always <= meter.least_excess[slots]
    )
    likely = explained & (always > _MORE_THAN_TEA_WATTS)
    # A timer draws just the same whenever nothing else is on; a habit seldom does.
    lowest = np.array([*np.sort(loads, axis=0)[:2], meter.excess[slots]])
    return np.array(
        [explained, likely, likely & (np.ptp(lowest, axis=0) < meter.margin(*_SAME_LEVEL)[slots])]
    )


def _replays_yesterday(meter: Background) -> Flags:
    """Nobody repeats most of a day to the watt."""
    apart = np.abs(meter.watts - earlier(meter.watts, meter.slots(DAY))) - 0.04 * meter.watts
    return np.asarray(rolling(np.maximum, apart, meter.slots(_REPLAY)) < meter.margin(*_REPLAY_SLACK))


def by_timer(meter: Background, slots: Ints, clock: Clock) -> Timed:
    times, days_ago = meter.times[slots], np.arange(1, _DAYS + 1)[:, None]
    weekend = is_weekend(clock.day(times))
    alike = (is_weekend(clock.day(times) - days_ago) == weekend) & (weekend | (days_ago <= _WEEK))
    by_rise, by_level = np.zeros((2, len(slots)), bool), np.zeros((3, len(slots)), bool)
    # A mechanical timer ignores the change of clocks; a digital one follows it.
    for ago in (days_ago * DAY, times - clock.utc(clock.wall(times) - days_ago * DAY)):
        earlier_slots = np.maximum(slots - ago // meter.interval, 0)
        by_rise |= _by_rise(meter, slots, earlier_slots[:_WEEK])
        by_level |= _by_level(meter, slots, earlier_slots, alike)
    replay = _replays_yesterday(meter) & (meter.excess > meter.swing + _MORE_THAN_TEA_WATTS)
    return Timed(by_rise[0] | by_level[0], by_level[1], by_rise[1] | by_level[2] | replay[slots])
