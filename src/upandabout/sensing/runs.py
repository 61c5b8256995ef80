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
    firsts = trace.times.searchsorted(stretch.midnights)
    flips, state = _DETECTORS[detector](trace.watts[1:], np.diff(firsts), levels, before)
    edges = np.concatenate(
        [[stretch.start] * (before > 0), trace.times[1:][flips], [stretch.until] * (state > 0)]
    )
    spans = Spans.of(edges[::2], edges[1::2]) - trace.blind

    day = stretch.day_index(spans.starts)
    earlier = np.maximum(trace.times.searchsorted(spans.starts - _RISE_WITHIN), firsts[day]) - 1
    now = trace.times.searchsorted(spans.starts, "right") - 1
    rise = trace.watts[now] - np.minimum(trace.watts[earlier], trace.watts[np.maximum(now - 1, 0)])
    return Runs(spans, rise > (levels.on - levels.off)[day], state)
