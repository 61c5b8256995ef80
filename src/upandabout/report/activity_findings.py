"""Odd episodes and missing activities in words: those of each day, and a short list for each slot."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from upandabout.model.clock import Clock, local_date
from upandabout.model.phrases import clock_time
from upandabout.model.spans import Spans
from upandabout.patterns.analysis import Analysis
from upandabout.patterns.found import Missing, Outlier, SlotFindings
from upandabout.patterns.slots import slot_around
from upandabout.report.charts.timeline import Timeline
from upandabout.report.wording import short_date

_MOST_LISTED = 12


class Finding(NamedTuple):
    kind: str
    """"odd" or "missing"."""
    start: int
    day: int
    """Its place on the timeline."""
    date: str
    hours: str
    reason: str
    figures: str


class Shortlist(NamedTuple):
    foremost: list[Finding]
    """The latest of each kind, and the oddest episode."""
    others: list[Finding]
    """Both run back in time."""
    unlisted: int


def missed_slots(missing: Missing, clock: Clock) -> Spans:
    """Only on the days that could be seen."""
    return Spans.of(*slot_around(clock, np.array(missing.slot_ends) - 1))


def told(found: Outlier | Missing, timeline: Timeline) -> Finding:
    zone, day = timeline.zone, max(timeline.locate(found.start)[0], 0)
    date = short_date(local_date(found.start, zone))
    if isinstance(found, Missing):
        return Finding("missing", found.start, day, date, "", found.reason, "")
    hours = f"{clock_time(found.start, zone)} to {clock_time(found.end, zone)}"
    figures = f"Score {found.score:.2f}, cluster {found.cluster}, id {found.id}."
    return Finding("odd", found.start, day, date, hours, found.reason, figures)


def findings_by_day(analysis: Analysis, timeline: Timeline) -> dict[int, list[Finding]]:
    """Each is told on every day that it is drawn on, so a night's is told either side of midnight."""
    by_day: dict[int, dict[Finding, int]] = defaultdict(dict)
    for slot in analysis.slots:
        drawn = [(told(odd, timeline), Spans.of(odd.start, odd.end)) for odd in slot.outliers]
        drawn += [(told(one, timeline), missed_slots(one, analysis.table.clock)) for one in slot.missing]
        for finding, spans in drawn:
            for start, end in spans:
                for day in range(timeline.locate(start)[0], timeline.locate(end - 1)[0] + 1):
                    by_day[day].setdefault(finding, start)
    return {day: sorted(starts, key=starts.__getitem__) for day, starts in by_day.items()}


def shortlist(slot: SlotFindings, timeline: Timeline) -> Shortlist:
    odd, missing = ([told(one, timeline) for one in some] for some in (slot.outliers, slot.missing))
    foremost = {*odd[:1], *(max(some, key=lambda one: one.start) for some in (odd, missing) if some)}
    every = sorted(odd + missing, key=lambda one: -one.start)
    others = [one for one in every if one not in foremost][: _MOST_LISTED - len(foremost)]
    return Shortlist([one for one in every if one in foremost], others, max(len(every) - _MOST_LISTED, 0))
