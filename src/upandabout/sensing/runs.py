"""When an appliance was drawing power, by either detector."""

from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Flags
from upandabout.model.clock import MINUTE
from upandabout.model.settings import Detector
from upandabout.model.spans import Spans
from upandabout.model.stretch import Stretch
from upandabout.sensing.coverage import Trace
from upandabout.sensing.hmm import hmm_flips
from upandabout.sensing.levels import Levels
from upandabout.sensing.threshold import threshold_flips

OFF = -10.0
_DETECTORS = {"threshold": threshold_flips, "hmm": hmm_flips}
_RISE_WITHIN = 5 * MINUTE


class Runs(NamedTuple):
    spans: Spans
    rose: Flags
    """False where the power stayed level and it was the refitted threshold that moved."""
    state: float
    """The detector's state at the end: positive when on."""


def find_runs(trace: Trace, levels: Levels, detector: Detector, before: float, stretch: Stretch) -> Runs:
    # The levels change at midnight, so the value that stands then is judged again.
    midnights = stretch.midnights[:-1]
    places = trace.times.searchsorted(midnights)
    times = np.insert(trace.times, places, midnights)[1:]
    watts = np.insert(trace.watts, places, trace.watts[places - 1])[1:]
    firsts = times.searchsorted(stretch.midnights)
    flips, state = _DETECTORS[detector](watts, np.diff(firsts), levels, before)
    edges = np.concatenate([[stretch.start] * (before > 0), times[flips], [stretch.until] * (state > 0)])
    spans = Spans.of(edges[::2], edges[1::2]) - trace.blind

    day = stretch.day_index(spans.starts)
    now = times.searchsorted(spans.starts, "right") - 1
    earlier = np.maximum([times.searchsorted(spans.starts - _RISE_WITHIN) - 1, now - 1], firsts[day])
    return Runs(spans, watts[now] - watts[earlier].min(axis=0) > (levels.on - levels.off)[day], state)
