"""When Home Assistant was not running. It writes no row then, just as when nothing is used."""

import datetime as dt

import numpy as np

from upandabout.model.arrays import Flags, Floats, Times
from upandabout.model.clock import DAY, HOUR, MINUTE
from upandabout.model.phrases import spoken_count, spoken_duration, spoken_moment
from upandabout.model.spans import Spans
from upandabout.readers.feeds.held import Steps
from upandabout.readers.parts import Log

_LONGEST_LULL, _LEAST_SILENCE, _LULLS = 45 * MINUTE, 30 * MINUTE, 4
_LEAST_DAYS = 3
_NEARLY_ALL, _MOST_IDLE_HOURS = 0.98, 36
_WORTH_A_NOTE = 15 * MINUTE
LONGEST_RECONNECTING = 30 * MINUTE


def silences(times: Times, first: int, last: int) -> Spans:
    """From all the rows of an export. Only one that has rows all night, from a fridge say, can show any."""
    start = first // DAY * DAY
    minutes = (times - start) // MINUTE
    heard = np.zeros((last - start) // MINUTE + 3, bool)
    heard[1:][minutes.clip(-1, len(heard) - 2, out=minutes)] = True
    heard[0] = heard[-1] = False
    moments = np.flatnonzero(heard[1:]) * MINUTE + start
    moments = moments[moments % HOUR != 0]  # Those may be statistics.
    pauses = np.diff(moments)
    firsts = np.unique(moments[:-1] // DAY, return_index=True)[1]
    if len(firsts) < _LEAST_DAYS:
        return Spans()
    lull = int(np.median(np.maximum.reduceat(pauses, firsts)))
    if lull > _LONGEST_LULL:
        return Spans()
    long = np.flatnonzero(pauses > max(_LEAST_SILENCE, _LULLS * lull))
    return Spans.of(moments[long] + lull, moments[long + 1])


def hours_without_rows(times: Times, first: int, last: int) -> Spans:
    """Among statistics, hours that were lost look just like hours that were left out as idle."""
    heard = np.flatnonzero(np.bincount((times[(times >= first) & (times <= last)] - first) // HOUR))
    pauses = np.diff(heard)
    is_chatty = len(heard) >= _LEAST_DAYS * 24 and np.mean(pauses == 1) > _NEARLY_ALL
    long = np.flatnonzero(pauses > (2 if is_chatty else _MOST_IDLE_HOURS))
    return Spans.of(first + (heard[long] + 1) * HOUR, first + heard[long + 1] * HOUR)


def reports_all_the_time(times: Times, last: int) -> bool:
    """Whether nearly every hour of its last day has a row."""
    hours_before = (last - times[(times > last - DAY) & (times <= last)]) // HOUR
    return bool(np.count_nonzero(np.bincount(hours_before)) >= 22)


def is_resumed(before: Floats | float, after: Floats | float) -> Flags:
    """Whether those watts are the same use going on."""
    ratios = np.divide(after, before)
    return np.asarray((ratios > 0.5) & (ratios < 2))


def without_reconnection_zeros(rows: Steps) -> Steps:
    """A plug that comes back may say 0 until it has measured again. Nobody switched it off and on."""
    is_absent = np.isnan(rows.values)
    if not is_absent[:-1].any():
        return rows
    edges = np.flatnonzero(np.diff(is_absent | (rows.values == 0), prepend=False, append=False))
    firsts, afters = edges[::2], edges[1::2]
    lapsed = is_absent[firsts] & (firsts > 0) & (afters < len(rows))
    firsts, afters = firsts[lapsed], afters[lapsed]
    at_zero = rows.spans(rows.values == 0).seconds_between(rows.times[firsts], rows.times[afters])
    resumed = is_resumed(rows.values[firsts - 1], rows.values[afters]) & (at_zero <= LONGEST_RECONNECTING)
    is_false = Spans(firsts[resumed], afters[resumed]).contains(np.arange(len(rows)))
    return Steps(rows.times, np.where(is_false, np.nan, rows.values))


def note_downtime(down: Spans, zone: dt.tzinfo, log: Log) -> None:
    lengths = down.ends - down.starts
    if count := int(np.count_nonzero(lengths >= _WORTH_A_NOTE)):
        longest = (
            f"{spoken_duration(lengths.max())} from {spoken_moment(down.starts[lengths.argmax()], zone)}"
        )
        times = f"{spoken_count(count, 'time')}, at the longest " if count > 1 else ""
        log.notes.append(f"Home Assistant recorded nothing {times}for {longest}. That counts as unseen.")
