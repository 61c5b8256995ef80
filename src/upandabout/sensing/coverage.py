"""When one channel could be seen."""

from dataclasses import dataclass

import numpy as np

from upandabout.model.arrays import Floats, Times
from upandabout.model.clock import MINUTE
from upandabout.model.findings import Gap
from upandabout.model.readings import Series
from upandabout.model.spans import FOREVER, Spans
from upandabout.model.stretch import Stretch

HOLD = 15 * MINUTE
"""How long a reading speaks for its channel."""
PLUG_WATTS = (-10, 15_000)
MAINS_WATTS = (-30_000, 50_000)


@dataclass(frozen=True)
class LastReading:
    at: int
    watts: float
    changed_at: int
    impossible_at: int
    """The first impossible value since, or FOREVER."""


@dataclass(frozen=True)
class Trace:
    """A channel's possible readings in a stretch, as they arrived, led by the last one before it."""

    times: Times
    watts: Floats
    changes: Times
    """When the value changed or came back after a gap, led by the last such time before the stretch."""
    blind: Spans
    gaps: list[Gap]
    last: LastReading


def trace_channel(
    name: str, series: Series, last: LastReading | None, is_mains: bool, stretch: Stretch
) -> Trace:
    chosen = stretch.settings.channels.get(name)
    hold = max(HOLD, series.interval_s + 5 * MINUTE)
    if chosen and chosen.gap_minutes:
        hold = round(chosen.gap_minutes * MINUTE)
    if last is None:
        # A reading that has just lapsed when the home begins, so that a late start is a gap like any other.
        last = LastReading(stretch.began - hold, 0.0, stretch.began - hold, FOREVER)

    times, watts = series.times + series.interval_s if series.interval_s else series.times, series.watts
    impossible = np.array([last.impossible_at, FOREVER])
    low, high = MAINS_WATTS if is_mains else PLUG_WATTS
    if len(watts) and not low <= watts.min() <= watts.max() <= high:
        possible = (watts >= low) & (watts <= high)
        impossible = np.sort(np.concatenate([impossible, times[~possible]]))
        times, watts = times[possible], watts[possible]
    times = np.concatenate([[last.at], times])
    watts = np.concatenate([[last.watts], watts], dtype=np.float32)

    lapsed = np.flatnonzero(np.diff(times, append=stretch.until) > hold)
    starts = times[lapsed] + hold
    ends = np.where(lapsed + 1 < len(times), times.take(lapsed + 1, mode="clip"), stretch.until)
    garbled = impossible[impossible.searchsorted(times[lapsed], "right")] <= starts
    gaps = [
        Gap(name, start, None if end == stretch.until else end, "impossible values" if bad else "no readings")
        for start, end, bad in zip(starts.tolist(), ends.tolist(), garbled.tolist(), strict=True)
    ]

    changed = watts[1:] != watts[:-1]
    changed[lapsed[lapsed < len(changed)]] = True
    changes = np.concatenate([[last.changed_at], times[1:][changed]])
    next_impossible = impossible[impossible.searchsorted(times[-1], "right")]
    last = LastReading(int(times[-1]), float(watts[-1]), int(changes[-1]), int(next_impossible))
    return Trace(times, watts, changes, Spans.of(starts, ends), gaps, last)
