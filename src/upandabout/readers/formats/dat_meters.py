"""One channel from several of a UK-DALE or REDD home's files. No reading rests on a later one."""

import numpy as np

from upandabout.model.arrays import Flags, Times
from upandabout.model.clock import MINUTE
from upandabout.model.readings import Series
from upandabout.model.spans import FOREVER, Spans

SILENT_AFTER = 2 * MINUTE
"""UK-DALE's own limit for the time between two readings."""
_LEGS_APART_S = 5
_OFF_WATTS, _OFF_WITHIN_S = 5, 12
"""A plug that passes more, so long after its button said off, was switched on unheard."""


def heard(times: Times, patience: int = SILENT_AFTER) -> Spans:
    """When the latest of these rising times was less than `patience` ago."""
    if not len(times):
        return Spans()
    lasts = np.flatnonzero(np.diff(times) > patience)
    return Spans(times[np.append(0, lasts + 1)], times[np.append(lasts, -1)] + patience)


@np.errstate(over="ignore", invalid="ignore")  # The engine sets impossible watts aside.
def sum_of_legs(one: Series, other: Series) -> Series:
    """Only where both were seen: one leg alone would look like a fall in power."""
    if np.array_equal(one.times, other.times):
        return Series(one.times, one.watts + other.watts)
    if not len(other.times):
        return other
    latest = np.searchsorted(other.times, one.times, side="right") - 1
    both = (latest >= 0) & (one.times - other.times[latest] <= _LEGS_APART_S)
    return Series(one.times[both], one.watts[both] + other.watts[latest[both]])


def stand_in(best: Series, spare: Series, pause: int) -> Series:
    """What another meter of the same supply read while the best had been silent for `pause` or longer."""
    kept = _outside(heard(best.times, pause), spare.times)
    return Series(spare.times[kept], spare.watts[kept])


def taking_turns(best: Series, standing_in: Series, pause: int) -> Series:
    """Two meters never quite agree, so a gap parts them: a step between them would pass for a switch."""
    if not len(standing_in.times):
        return best
    kept = _outside(heard(standing_in.times, pause), best.times)
    return _with_rows(Series(best.times[kept], best.watts[kept]), standing_in)


def switched_off(plug: Series, presses: Series, logger_heard: Spans) -> Spans:
    """The plug's silences while its button said off and the logger still heard others."""
    is_off = presses.watts == 0
    starts, ends = presses.times[is_off], np.append(presses.times[1:], FOREVER)[: len(is_off)][is_off]
    silences = (Spans.of(starts, ends) & logger_heard) - heard(plug.times)
    if not len(silences):
        return silences
    drawing = np.append(plug.times[plug.watts > _OFF_WATTS], FOREVER)
    ends = np.minimum(ends, drawing[drawing[:-1].searchsorted(starts + _OFF_WITHIN_S)])
    return (silences & Spans.of(starts, ends)).within(-FOREVER, int(logger_heard.ends[-1]) - SILENT_AFTER)


def with_zeros(plug: Series, silences: Spans) -> Series:
    counts = -((silences.starts - silences.ends) // SILENT_AFTER)
    beats = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    times = np.repeat(silences.starts, counts) + beats * SILENT_AFTER
    return _with_rows(plug, Series(times, np.zeros(len(times), np.float32)))


def _outside(spans: Spans, times: Times) -> Flags:
    edges = times.searchsorted(np.column_stack([spans.starts, spans.ends]).ravel())
    return np.repeat(np.arange(len(edges) + 1) % 2 == 0, np.diff(edges, prepend=0, append=len(times)))


def _with_rows(series: Series, more: Series) -> Series:
    places = series.times.searchsorted(more.times)
    return Series(np.insert(series.times, places, more.times), np.insert(series.watts, places, more.watts))
