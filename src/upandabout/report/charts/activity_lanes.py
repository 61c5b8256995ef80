"""A lane for each activity, drawn once for the whole timeline: x is days, and y is minutes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from upandabout.model.arrays import Flags
from upandabout.model.clock import DAY, MINUTE, day_number
from upandabout.model.phrases import capitalised
from upandabout.model.spans import Spans
from upandabout.patterns.analysis import Analysis
from upandabout.report.activity_findings import missed_slots
from upandabout.report.charts.timeline import Timeline


class ActivityLane(NamedTuple):
    title: str
    going_path: str
    unseen_path: str
    missing_path: str
    """A line along the middle of each slot that it was missing from."""


class ActivityLanes(NamedTuple):
    lanes: list[ActivityLane]
    odd_path: str
    to_come_path: str


def activity_lanes(analysis: Analysis, timeline: Timeline) -> ActivityLanes:
    table, labels = analysis.table, analysis.labels
    midnight = day_number(timeline.first) * DAY
    starts = table.clock.wall(table.starts) - midnight

    def on_the_clock(runs: Flags) -> Spans:
        """In seconds from the first midnight. No run crosses a change of the clocks."""
        return Spans.of(starts[runs], (starts + table.minutes * MINUTE)[runs]).within(0, timeline.days * DAY)

    def unseen_path(seen: Flags) -> str:
        # An hour that autumn repeats is drawn once, and is unseen if either of the two was.
        unseen = (~on_the_clock(seen) | on_the_clock(~seen)).within(0, timeline.days * DAY)
        return _blocks_path(unseen)

    def missing_path(slots: Spans) -> str:
        spans = Spans.of(table.clock.wall(slots.starts) - midnight, table.clock.wall(slots.ends) - midnight)
        return "".join(f"M{day}.5 {since}V{until}" for day, since, until in _by_day(spans))

    going, seen = labels.going_on(table.on), analysis.judgement.model.sight.of_activities(table.seen)
    missing = _missing(analysis)
    lanes = [
        ActivityLane(
            capitalised(activity),
            _blocks_path(on_the_clock(going[:, number])),
            unseen_path(seen[:, number]),
            missing_path(Spans.union(missing[number])),
        )
        for number, activity in enumerate(labels.activities)
    ]
    odd = Spans.of_pairs((one.start, one.end) for slot in analysis.slots for one in slot.outliers)
    return ActivityLanes(
        lanes,
        _blocks_path(on_the_clock(odd.contains(table.starts))),
        timeline.spans_path([(analysis.assessment.end, None)]),
    )


def _missing(analysis: Analysis) -> dict[int, list[Spans]]:
    """By the activity's number: a meal goes by another name in each slot."""
    labels, missing = analysis.labels, defaultdict(list)
    for place, slot in enumerate(analysis.slots):
        for one in slot.missing:
            for number in range(len(labels.activities)):
                if labels.spoken(number, place) in one.activities:
                    missing[number].append(missed_slots(one, analysis.table.clock))
    return missing


def _by_day(spans: Spans) -> Iterator[tuple[int, int, int]]:
    """The day, and the minutes from and until."""
    for start, end in spans:
        for day in range(start // DAY, (end - 1) // DAY + 1):
            yield day, max(start - day * DAY, 0) // MINUTE, min(end - day * DAY, DAY) // MINUTE


def _blocks_path(spans: Spans) -> str:
    """Each block starts from the last and is left open at the day's edge, as there are thousands."""
    blocks, last_day, last_minute = [], 0, 0
    for day, since, until in _by_day(spans):
        blocks.append(f"m{day - last_day} {since - last_minute}h1v{until - since}h-1")
        last_day, last_minute = day, until
    return "".join(blocks)
