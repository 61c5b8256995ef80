"""A running total of energy: telling it from energy per interval, and turning it into mean watts."""

import numpy as np

from upandabout.model.arrays import Flags, Floats, Ints, Times
from upandabout.model.clock import DAY, HOUR, MINUTE
from upandabout.model.phrases import spoken_count, spoken_step
from upandabout.model.readings import Series
from upandabout.readers.feeds.energy import as_watts, interval_of
from upandabout.readers.feeds.grid import METER_STEPS, even_step, nearest_slots
from upandabout.readers.feeds.ticks import LESS_THAN_A_USE, coarse_tick, with_ticks_spread
from upandabout.readers.parts import Feed, Log
from upandabout.readers.refusals import quoted, refusal

_MOST_USUAL_WATTS = 25_000
"""About all that a home's main fuse lets through."""
_BUSY_WATTS = 3_000
_RISES_BEYOND_CHANCE = 6
_RESET_BELOW = 0.5
"""The share of its last value. With solar panels a register may run back, but not so far."""
_MOST_SLIPS = 0.005
_LATE = 1.2
"""How many intervals may lie between two readings."""


def is_register(feed: Feed) -> str | None:
    """What gives a register away, if anything does, once its tidy rows are taken for energy per interval."""
    interval = interval_of(feed) or HOUR
    watts = feed.values[np.isfinite(feed.values)] * ((feed.scale or 1) * HOUR / interval)
    if len(watts) < 2:
        return None
    changes = np.diff(watts)
    rises, falls = np.count_nonzero(changes > 0), np.count_nonzero(changes < 0)
    usual = float(np.median(np.abs(watts[:: len(watts) // 1000 + 1])))
    days = (feed.times[-1] - feed.times[0] + interval) / DAY
    # Real use falls about as often as it rises; a total falls only at a reset or a glitch.
    climbs = rises > 9 * falls
    # A plug's total for the day may rise only a few times, but then it holds its value until the reset.
    holds = np.count_nonzero((changes == 0) & (watts[1:] > watts.min())) > rises
    climbs_daily = holds and falls <= days + 1 and rises > 1.5 * falls
    # A few small values in a row may rise by chance.
    is_telling = rises >= _RISES_BEYOND_CHANCE or days >= 0.5 or usual > _BUSY_WATTS
    if is_telling and (climbs or climbs_daily):
        return "its values keep rising"
    # Watt-hours under a header of kWh are as large, but they move by as much as they are.
    if usual > _MOST_USUAL_WATTS and (len(watts) < 10 or np.median(np.abs(changes)) < usual / 50):
        return f"energy per interval would usually be {usual / 1000:,.0f} kW"
    return None


def register_watts(feed: Feed, is_mains: bool, log: Log) -> Series:
    """Of tidy rows. What was used across a gap or a reset belongs to no interval."""
    name = quoted(feed.name)
    totals = feed.values.astype(np.float64) * (feed.scale or 1)
    sound = _without_glitches(feed.times, totals)
    sound[sound] = _without_slips(totals[sound])
    log.leave_out(feed.name, "a passing zero or spike in a register", int(np.count_nonzero(~sound)))
    times, totals = feed.times[sound], totals[sound]
    if len(times) < 2:
        raise refusal(feed.place, "has one reading of a register, which shows no use; export a longer period")
    used: Floats = np.diff(totals)
    seconds = np.diff(times)
    interval = _interval(feed.place, np.diff(feed.times))
    restarts = _is_reset(totals[:-1], totals[1:]) | _is_impossible(used, seconds)
    used[restarts] = 0
    late = seconds > _LATE * interval
    unplaced = round(float(used[late].sum()) / 1000, 3)
    unknown = late | (restarts & (2 * seconds > interval))
    if unknown.all():
        raise refusal(
            feed.place,
            f"is a register that shows {unplaced:g} kWh used at an unknown time, and no two sound readings "
            "in a row; export a longer period",
        )
    if tick := coarse_tick(feed, used, is_mains, log):
        used = with_ticks_spread(used, seconds, unknown, tick)
        if tick > LESS_THAN_A_USE:  # Or rounding alone would look like a kettle.
            interval = max(interval, 30 * MINUTE)
    series = _by_interval(times, used, unknown, interval)
    log.notes.append(f"Read {name} as a register, in means of {spoken_step(interval)}.")
    if resets := int(np.count_nonzero(restarts)):
        log.notes.append(f"The register of {name} was reset {spoken_count(resets, 'time')}.")
    if unplaced:
        log.notes.append(f"{unplaced:,g} kWh of {name} was used at unknown times, in gaps between readings.")
    return series


def _is_reset(before: Floats, after: Floats) -> Flags:
    return np.asarray((before > 0) & (after >= 0) & (after < _RESET_BELOW * before))


def _is_impossible(watt_hours: Floats, seconds: Ints) -> Flags:
    # A register may report in coarse steps, and late.
    return np.asarray(np.abs(watt_hours) * HOUR > 2 * _MOST_USUAL_WATTS * np.maximum(seconds, 15 * MINUTE))


def _without_glitches(times: Times, totals: Floats) -> Flags:
    """A glitch is one value, perhaps repeated, after which the register carries on where it had been."""
    sound = np.isfinite(totals)
    if np.all(totals[1:] >= totals[:-1]):
        return sound
    rows = np.flatnonzero(sound)
    firsts = rows[np.diff(totals[rows], prepend=np.nan) != 0]
    before, during, after = totals[firsts[:-2]], totals[firsts[1:-1]], totals[firsts[2:]]
    began, ended = times[firsts[1:-1]], times[firsts[2:]]
    leap = _is_impossible(after - during, ended - times[firsts[2:] - 1])
    # A counter for the day also falls to nothing and climbs back, but it takes its time.
    dips = _is_reset(before, during) & (leap | (ended - began <= HOUR))
    spikes = (during > after) & _is_impossible(during - before, began - times[firsts[1:-1] - 1])
    for glitch in np.flatnonzero((after >= before) & (dips | spikes)):
        sound[firsts[glitch + 1] : firsts[glitch + 2]] = False
    return sound


def _without_slips(totals: Floats) -> Flags:
    """In a register that hardly ever runs back, a value that is out of line with both neighbours."""
    sound = np.ones(len(totals), bool)
    falls = np.flatnonzero((totals[1:] < totals[:-1]) & ~_is_reset(totals[:-1], totals[1:]))
    if len(falls) <= max(1, _MOST_SLIPS * len(totals)):
        for rows in (falls[falls > 0], falls[falls < len(totals) - 2] + 1):
            sound[rows[totals[rows - 1] <= totals[rows + 1]]] = False
    return sound


def _interval(place: str, seconds: Ints) -> int:
    """The shortest that the readings keep up with for nine tenths of the time that they cover."""
    padded = np.pad(seconds, 1, "edge")
    # One long step among short ones is a gap, not a slower pace.
    covered = np.minimum(seconds, np.maximum(padded[:-2], padded[2:]))[seconds <= _LATE * HOUR]
    if 2 * len(covered) < len(seconds):
        step = spoken_step(int(np.median(seconds)))
        raise refusal(place, f"is a register read every {step}; it takes a reading every hour to see anyone")
    return next(step for step in METER_STEPS if covered[covered <= _LATE * step].sum() >= 0.9 * covered.sum())


def _by_interval(times: Times, used: Floats, unknown: Flags, interval: int) -> Series:
    """`used` and `unknown` are about the time from each reading to the next."""
    if even_step(times) == interval:
        return Series(times[:-1][~unknown], as_watts(used[~unknown], interval), interval)
    slots, on_grid = nearest_slots(times, interval)
    is_regular = on_grid.mean() > 0.9
    times, phase = (np.where(on_grid, slots, times), slots[0] % interval) if is_regular else (times, 0)
    # Only near a reading, so that a stamp from a wrong clock does not make a grid of decades.
    near = (times - phase) // interval * interval + phase
    starts = np.sort(np.append(near, near + interval), kind="stable")
    starts = starts[np.diff(starts, prepend=0) != 0]
    starts = starts[(starts >= times[0]) & (starts + interval <= times[-1])]

    def within(amounts: Floats) -> Floats:
        total = np.append(0, np.cumsum(amounts))
        return np.asarray(np.interp(starts + interval, times, total) - np.interp(starts, times, total))

    known = within(np.diff(times) * unknown.astype(float)) < 0.5
    return Series(starts[known], as_watts(within(used)[known], interval), interval)
