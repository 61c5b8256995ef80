"""All that the home's page shows of the activity patterns."""

from typing import NamedTuple

from upandabout.model.findings import Assessment
from upandabout.patterns.analysis import analyse
from upandabout.patterns.found import SlotFindings
from upandabout.patterns.options import Options
from upandabout.report.activity_findings import Finding, Shortlist, findings_by_day, shortlist
from upandabout.report.activity_habits import Habit, habits, slot_limits
from upandabout.report.charts.activity_lanes import ActivityLanes, activity_lanes
from upandabout.report.charts.outliers import OutlierPlot, outlier_plots
from upandabout.report.charts.timeline import Timeline


class SlotPart(NamedTuple):
    found: SlotFindings
    habits: list[Habit]
    plot: OutlierPlot | None
    shortlist: Shortlist


class ActivityParts(NamedTuple):
    limits: list[str]
    drawn: ActivityLanes | None
    """None, and the rest empty, where no appliance was seen in use."""
    by_day: dict[int, list[Finding]]
    slots: list[SlotPart]


def activity_parts(assessment: Assessment, timeline: Timeline) -> ActivityParts:
    analysis = analyse(assessment, Options())
    if not analysis.table.on.any():
        return ActivityParts(list(analysis.notes), None, {}, [])
    return ActivityParts(
        [*analysis.doubts, *slot_limits(analysis), *analysis.notes],
        activity_lanes(analysis, timeline),
        findings_by_day(analysis, timeline),
        [
            SlotPart(slot, habits(slot), plot, shortlist(slot, timeline))
            for slot, plot in zip(analysis.slots, outlier_plots(analysis, timeline), strict=True)
        ],
    )
