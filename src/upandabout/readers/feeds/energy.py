"""Energy per interval to watts."""

import numpy as np

from upandabout.model.arrays import Floats, Times
from upandabout.model.clock import HOUR, MINUTE
from upandabout.model.errors import InputError
from upandabout.model.phrases import spoken_count, spoken_step
from upandabout.model.readings import Series
from upandabout.readers.feeds.grid import METER_STEPS, even_step, nearest_slots, rounded_steps, usual_step
from upandabout.readers.feeds.series import tidy_series
from upandabout.readers.parts import Feed, Log
from upandabout.readers.refusals import quoted, refusal

_MOST_OFF_GRID = 0.2
_RUN_OF_ANOTHER_STEP = 12
"""Missing rows seldom leave this many equal steps in a row."""
_STEP_CURE = "give the energy of every hour or less, at one step, or watts under a name that ends in (W)"


def interval_of(feed: Feed) -> int:
    """What the source says, or else the commonest step; 0 if too few rows show one."""
    if feed.interval_s:
        return feed.interval_s
    times = feed.times if even_step(feed.times) > 0 else tidy_series(feed.times, feed.values).times
    return usual_step(times) if len(times) > 2 else 0


def mean_watts(feed: Feed, log: Log) -> Series:
    """Of tidy rows."""
    interval, name = interval_of(feed), quoted(feed.name)
    if not interval:
        raise refusal(feed.place, "has too few readings of energy to show their interval; export more")
    if interval > HOUR:
        raise _wrong_step(feed.place, interval, ", too long to show a person")
    if not feed.is_surely_per_interval:
        _require_one_step(feed.place, feed.times, interval)
    slots, on_grid = nearest_slots(feed.times, interval)
    if interval < METER_STEPS[0]:  # Such loggers keep to no grid.
        slots, on_grid = feed.times, np.ones(len(slots), bool)
    strays = len(slots) - int(np.count_nonzero(on_grid))
    if strays > _MOST_OFF_GRID * len(slots):
        raise refusal(feed.place, f"is energy at uneven steps, so its intervals are unknown; {_STEP_CURE}")
    mark = feed.stamps_mark or "start"
    if mark == "end":
        slots = slots - interval
    rows = on_grid if strays else slice(None)
    kept = tidy_series(slots[rows], as_watts(feed.values[rows], interval, feed.scale or 1))
    log.notes.append(f"Energy was read per {spoken_step(interval)}, stamped at the {mark} of each.")
    if strays:
        log.leave_out(feed.name, "between the regular times", strays)
        log.notes.append(f"Set aside {spoken_count(strays, 'reading')} of {name} between the regular times.")
    return Series(kept.times, kept.watts, interval)


def as_watts(energy: Floats, interval: int, watt_hours: float = 1) -> Floats:
    # Rounding takes off the error of binary fractions, so that 0.219 kWh in half an hour is 438 W exactly.
    with np.errstate(over="ignore"):
        return np.round(energy * np.float64(watt_hours * HOUR / interval), 2).astype(np.float32)


def _require_one_step(place: str, times: Times, interval: int) -> None:
    """A wrong interval would scale the readings."""
    if interval < MINUTE or even_step(times) == interval:
        return
    steps = rounded_steps(times)
    if len(steps) > 1 and interval not in steps:
        raise _wrong_step(place, usual_step(times), f", but its name says {interval // MINUTE}")
    starts = np.flatnonzero(np.diff(steps, prepend=-1))
    is_long = np.diff(starts, append=len(steps)) >= _RUN_OF_ANOTHER_STEP
    for start in starts[is_long & (steps[starts] != interval)]:
        since = np.datetime64(int(times[start]), "s").astype("datetime64[D]")
        raise _wrong_step(place, int(steps[start]), f" from {since}, but of {interval // MINUTE} elsewhere")


def _wrong_step(place: str, step: int, remark: str) -> InputError:
    return refusal(place, f"is energy at steps of {spoken_step(step)}{remark}; {_STEP_CURE}")
