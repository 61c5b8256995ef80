"""Watts that are well formed and still cannot be right."""

import datetime as dt

import numpy as np

from upandabout.model.clock import DAY, HOUR, local_date
from upandabout.model.phrases import spoken_duration
from upandabout.model.readings import Series
from upandabout.readers.parts import Feed, Log
from upandabout.readers.refusals import quoted

_STUCK_AFTER, _LEAST_UNCOUNTED_WATT_HOURS = HOUR, 150
"""Counters move in steps of up to 100 Wh."""
_MOST_KILOWATTS, _LEAST_KILOWATTS, _ALIKE = 15, 0.3, 0.15


def without_stuck_power(series: Series, counter: Feed, log: Log) -> Series:
    """Less what repeats one value for over an hour while the channel's own counter stands still."""
    if len(counter.times) < 2:
        return series
    firsts = np.flatnonzero(np.diff(series.watts, prepend=np.nan) != 0)
    lasts = np.append(firsts[1:], len(series.times)) - 1
    starts, ends = series.times[firsts], series.times[lasts]
    long = (ends - starts > _STUCK_AFTER) & (
        series.watts[firsts] * (ends - starts) > _LEAST_UNCOUNTED_WATT_HOURS * HOUR
    )
    sound, seconds = np.ones(len(series.times), bool), 0
    for first, last, start, end in zip(firsts[long], lasts[long], starts[long], ends[long], strict=True):
        # The counter may still catch up with what was used just before.
        low, high = counter.times.searchsorted([start + _STUCK_AFTER // 4, end + 1])
        watched = counter.times[high - 1] - counter.times[low] if high > low else 0
        if 2 * watched > end - start and not np.ptp(counter.values[low:high]):
            sound[first + 1 : last + 1] = False
            seconds += int(end - start)
    if not seconds:
        return series
    rows = None if counter.rows_in_file else int(np.count_nonzero(~sound))
    log.leave_out(counter.name, "stuck while its counter stood still", rows)
    log.notes.append(
        f"The watts of {quoted(counter.name)} were stuck for {spoken_duration(seconds)} while its energy "
        "counter stood still. That is a sensor fault, so it counts as unseen."
    )
    return Series(series.times[sound], series.watts[sound], series.interval_s)


def note_change_of_scale(feed: Feed, series: Series, zone: dt.tzinfo, log: Log) -> None:
    """Only a note: a kettle's 2.8 may as well be its standby light, and must not pass for a boil."""
    if not len(series.times) or series.times[-1] - series.times[0] > 20 * 366 * DAY:
        return
    midnights = np.arange(series.times[0] // DAY * DAY, series.times[-1] + 1, DAY)
    firsts = np.unique(series.times.searchsorted(midnights))
    peaks = np.maximum.reduceat(series.watts, firsts)
    large = np.flatnonzero((peaks > _MOST_KILOWATTS) & np.isfinite(peaks))
    if not len(large):
        return
    usual = float(np.median(peaks[large])) / 1000
    alike = np.flatnonzero((np.abs(peaks - usual) < _ALIKE * usual) & (peaks > _LEAST_KILOWATTS))
    alike = alike[(alike < large[0]) | (alike > large[-1])]
    if not len(alike):
        return
    days = np.split(series.watts, firsts[1:])
    # A level that the days in watts show too is standby.
    if np.mean([np.any(np.abs(days[day] - usual) < _ALIKE * usual) for day in large]) > 0.5:
        return
    for day in alike:
        if np.quantile(days[day], 0.5, method="lower") < peaks[day] / 4:
            date = local_date(int(series.times[firsts[day] + days[day].argmax()]), zone)
            cure = (
                "give Home Assistant's database instead, which has each row's unit."
                if feed.rows_in_file
                else "put them in a file of their own, with (kW) in the header."
            )
            log.notes.append(
                f"The scale of {quoted(feed.name)} seems to change: it peaks at {peaks[day]:.3g} on {date}, "
                f"and near {usual * 1000:,.0f} on other days. If those are kW and W, the uses in kW are "
                f"missed: {cure}"
            )
            return
