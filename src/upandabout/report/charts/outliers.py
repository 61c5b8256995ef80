"""The paper's anomaly graphs, with x in days and y from 0 at the bottom to 100 at the top."""

import math
from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Ints, Times
from upandabout.model.clock import MINUTE, day_number
from upandabout.model.spans import Spans
from upandabout.patterns.analysis import Analysis
from upandabout.patterns.slots import day_and_slot, slot_bounds
from upandabout.report.activity_findings import Finding, told
from upandabout.report.charts.timeline import Timeline

_HEADROOM = 1.03
"""For the disc round the highest score."""
_STEPS = 4


class Disc(NamedTuple):
    percent_across: float
    percent_down: float
    cluster: int
    finding: Finding


class OutlierPlot(NamedTuple):
    scale: list[str]
    """From the top down."""
    threshold: float
    threshold_height: float
    scores_path: str
    unseen_path: str
    missing_path: str
    discs: list[Disc]
    """The oddest last, so that none covers it."""


def outlier_plots(analysis: Analysis, timeline: Timeline) -> list[OutlierPlot | None]:
    """For each slot that was scored. All share one scale, so that a quiet slot looks quiet."""
    threshold = analysis.options.threshold
    highest = max(slot.scored.scores.max(initial=threshold) for slot in analysis.slots)
    top = _STEPS * math.ceil(_HEADROOM * highest / _STEPS)

    def days_of(times: Times | list[int]) -> Ints:
        """The small hours of the first day belong to a night that the timeline does not have."""
        days = day_and_slot(analysis.table.clock.wall(np.asarray(times, np.int64)))[0]
        return np.maximum(days - day_number(timeline.first), 0)

    def plot(place: int) -> OutlierPlot:
        slot = analysis.slots[place]
        odd_days = days_of([odd.start for odd in slot.outliers]).tolist()
        missed = days_of([end - 1 for missing in slot.missing for end in missing.slot_ends])
        discs = [
            Disc(
                round(100 * (day + 0.5) / timeline.days, 2),
                round(100 - 100 * odd.score / top, 1),
                odd.cluster,
                told(odd, timeline),
            )
            for day, odd in zip(odd_days, slot.outliers, strict=True)
        ]
        return OutlierPlot(
            [str(top * step // _STEPS) for step in range(_STEPS, -1, -1)],
            threshold,
            round(100 * threshold / top, 1),
            _scores_path(days_of(slot.scored.starts), np.rint(100 * slot.scored.scores / top).astype(int)),
            _unseen_path(analysis, place, timeline),
            "".join(f"M{day}.5 0v100" for day in np.unique(missed)),
            discs[::-1],
        )

    return [plot(place) if len(slot.scored.scores) else None for place, slot in enumerate(analysis.slots)]


def _scores_path(days: Ints, heights: Ints) -> str:
    """A dot for each score of each day. Nearly all are 1, and those of days running make one line."""
    return "".join(
        f"M{start}.5 {height}h{end - start - 1}"
        for height in np.unique(heights)
        for start, end in Spans.of(days[heights == height], days[heights == height] + 1)
    )


def _unseen_path(analysis: Analysis, slot: int, timeline: Timeline) -> str:
    """The days on which most of the slot was out of sight. Each appliance counts as often as it is used."""
    table, assessment, first = analysis.table, analysis.assessment, day_number(timeline.first)
    switch_ons = (table.on[1:] & ~table.on[:-1]).sum(axis=0) + 0.01
    runs = (table.slots == slot) & (table.days >= first) & (table.days < first + timeline.days)
    seconds = MINUTE * table.minutes[runs] * (table.seen[runs] @ switch_ons) / switch_ons.sum()
    starts, ends = slot_bounds(table.clock, first + np.arange(timeline.days), slot)
    seen = np.bincount(table.days[runs] - first, seconds, timeline.days)
    days = np.flatnonzero(2 * seen < np.minimum(ends, assessment.end) - starts)
    return "".join(f"M{start} 0V100H{end}V0z" for start, end in Spans.of(days, days + 1))
