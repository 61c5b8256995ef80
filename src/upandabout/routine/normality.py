"""The default daily score: the papers' belief and plausibility, from evidence calibrated to the home."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from upandabout.model.arrays import Flags, Floats
from upandabout.model.clock import date_of
from upandabout.model.findings import Alert, Day, Status
from upandabout.model.spans import FOREVER, Spans
from upandabout.routine import reasons
from upandabout.routine.calibration import UNUSUAL, Yardstick, calibrate
from upandabout.routine.day_grid import BARELY_SEEN, WELL_SEEN, DayGrid
from upandabout.routine.evidence import Mass
from upandabout.routine.reference import Reference
from upandabout.routine.surprise import Evidence, weigh
from upandabout.routine.verdicts import verdicts

LEARNING_DAYS = 14
_LEAST_REFERENCE_DAYS = 5
_SUPPORT_IN_DOUBT = 1.2
"""A belief of at most 0.7."""
_FIRM_HABIT = 2.7
"""The surprise at missing a use that comes on 29 days in 30. Such a day is never usual."""
_AGAINST_WHEN_STILL = 3 * UNUSUAL


@dataclass(frozen=True)
class Normality:
    covered_days: int = 0
    yardstick: Yardstick = field(default_factory=Yardstick)


def _shared_out(totals: Floats, parts: Floats) -> Floats:
    return np.asarray(totals[:, None] * parts / np.maximum(parts.sum(axis=1, keepdims=True), 1e-12))


def _home_alerts(alerts: Sequence[Alert], kind: str) -> Spans:
    chosen = (alert for alert in alerts if alert.kind == kind and alert.channel is None)
    return Spans.of_pairs((alert.raised_at, alert.cleared_at or FOREVER) for alert in chosen)


def _mostly_in_sight(reference: Reference) -> Flags:
    """Whether the channels that show most of the usual activity were the ones that could be seen."""
    grid = reference.grid
    usual = reference.total(grid.used)
    return np.asarray(2 * (usual * grid.seen[grid.judged]).sum(axis=(1, 2)) >= usual.sum(axis=(1, 2)))


def _masses(evidence: Evidence, in_favour: Floats, against: Floats, over: Flags) -> Mass:
    # A silence with no broken habit to blame, as in the first days, is spread over the windows so far.
    blame = evidence.against() + 2.0**-20 * (over | (np.arange(over.shape[1]) == 0))
    return Mass.from_weights(_shared_out(in_favour, evidence.support), _shared_out(against, blame))


def judge_days(before: Normality, grid: DayGrid, alerts: Sequence[Alert]) -> tuple[Normality, list[Day]]:
    stretch, judged = grid.stretch, grid.judged
    reference = Reference(grid)
    evidence = weigh(reference)
    coverage, away, silent = grid.coverage[judged], grid.away[judged], grid.silent[judged]
    starts, ends = stretch.midnights[:-1], np.minimum(stretch.midnights[1:], stretch.until)
    finished = grid.over[judged, -1]
    overdue = _home_alerts(alerts, "no_activity")

    at_home = (coverage >= BARELY_SEEN) & (away < 0.5)
    day_of_learning = before.covered_days + np.cumsum(at_home)
    has_reference = (reference.weights > 0).sum(axis=1) >= _LEAST_REFERENCE_DAYS
    scored = at_home & has_reference & (day_of_learning > LEARNING_DAYS)
    support = evidence.support.sum(axis=1) / np.maximum(evidence.expected_support, 0.5)
    ordinary = reference.ordinary[judged] & has_reference
    calibrated = calibrate(before.yardstick, evidence.against().sum(axis=1), support, ordinary)

    empty = silent & finished & (coverage >= WELL_SEEN) & (away == 0) & _mostly_in_sight(reference)
    still = at_home & (empty | (silent & overdue.contains(ends - 1)))
    alerted = overdue.seconds_between(starts, ends) > 0
    in_doubt = _home_alerts(alerts, "cannot_see").contains(ends - 1)
    broke_firm_habit = evidence.missing.max(axis=(1, 2)) >= _FIRM_HABIT
    clouded = (coverage < WELL_SEEN) | alerted | in_doubt | silent | broke_firm_habit
    in_favour = scored * np.where(
        clouded, np.minimum(calibrated.in_favour, _SUPPORT_IN_DOUBT), calibrated.in_favour
    )
    against = np.maximum(scored * calibrated.against, still * _AGAINST_WHEN_STILL)
    masses = _masses(evidence, in_favour, against, grid.over[judged])

    days = []
    unseen_plugs = reasons.unseen_plugs(grid)
    for day, verdict in enumerate(verdicts(masses, stretch.settings)):
        status: Status = verdict.status
        why = []
        if coverage[day] < WELL_SEEN:
            why.append(reasons.outage(coverage[day], ends[day] - starts[day]))
        if away[day] >= 0.5:
            status, why = "away", ["Declared as away."]
        elif not at_home[day]:
            status = "no_data"
        elif not still[day] and day_of_learning[day] <= LEARNING_DAYS:
            status = "learning"
            why.append(f"Still learning the routine: day {day_of_learning[day]} of {LEARNING_DAYS}.")
        elif still[day] or clouded[day] or status != "usual":
            status = "unusual" if still[day] or status == "unusual" else "uncertain"
            if silent[day]:
                why.insert(0, "No sign of life all day." if finished[day] else "No sign of life yet today.")
            elif alerted[day]:
                why.insert(0, _overdue_reason(overdue, int(starts[day]), int(ends[day]), stretch.clock.zone))
            elif in_doubt[day]:
                why.append("Too little could be seen to tell whether anyone was about.")
            if has_reference[day]:
                why += reasons.surprises(reference, evidence, day, name_plugs_only=silent[day])
            else:
                why.append("Too few ordinary days have been seen lately to compare it with.")
            why = (
                why or ["Fewer appliances were used at their usual times than on most days."]
            ) + unseen_plugs[day]
        date, seen = date_of(stretch.days[day]), float(coverage[day])
        days.append(Day(date, status, *verdict[1:3], tuple(why), verdict.windows, seen, bool(finished[day])))
    return Normality(int(day_of_learning[-1]), calibrated.yardstick), days


def _overdue_reason(overdue: Spans, start: int, end: int, zone: dt.tzinfo) -> str:
    raised, cleared = list(overdue.within(start, end))[-1]
    if cleared == end:
        return f"A sign of life was due by {dt.datetime.fromtimestamp(raised, zone):%H:%M} and had not come."
    return f"Nobody was seen for unusually long, until {dt.datetime.fromtimestamp(cleared, zone):%H:%M}."
