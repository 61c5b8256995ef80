"""Each day in words: what the calendar and the chosen day show."""

import datetime as dt
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from upandabout.model.findings import Assessment, Day
from upandabout.model.phrases import clock_time, the_name
from upandabout.report.alert_kinds import alert_title, lost_device
from upandabout.report.charts.band import JUDGED
from upandabout.report.charts.timeline import Timeline
from upandabout.report.sightings import Sighting, meter_signs_kept_from
from upandabout.report.window_classes import ClassedHours, classed_hours
from upandabout.report.wording import full_date, score_text, status_word


class DaySummary(NamedTuple):
    number: int
    """Its place on the timeline."""
    day: Day
    title: str
    word: str
    signs: str
    windows: list[ClassedHours]
    scores: str
    alerts: list[str]
    home_alerted: bool
    """False when only single plugs dropped out, which is too common to flag in the calendar."""


def day_summaries(
    assessment: Assessment, timeline: Timeline, sightings: Sequence[Sighting]
) -> list[DaySummary]:
    zone = timeline.zone
    alerts = defaultdict(list)
    for alert in assessment.alerts:
        alerts[timeline.locate(alert.raised_at)[0]].append(
            f"{alert_title(alert, assessment)}: alert raised at {clock_time(alert.raised_at, zone)}."
        )
    home_alerted = {
        timeline.locate(alert.raised_at)[0] for alert in assessment.alerts if not lost_device(alert)
    }
    signs = defaultdict(list)
    for sighting in sightings:
        signs[timeline.locate(sighting.at)[0]].append(sighting)
    last_forgotten = timeline.locate(meter_signs_kept_from(assessment))[0] if assessment.meters else -1
    last_hour = timeline.locate(assessment.end)[1] / 60
    return [
        DaySummary(
            number,
            day,
            f"{day.date:%A} {full_date(day.date)}",
            status_word(day),
            _signs_in_words(signs[number], zone)
            if number > last_forgotten
            else _forgotten(signs[number], zone),
            classed_hours(day, assessment.settings.window_hours, 24 if day.finished else last_hour),
            _scores(assessment, number),
            alerts[number],
            number in home_alerted,
        )
        for number, day in enumerate(assessment.days)
    ]


def _scores(assessment: Assessment, number: int) -> str:
    day, mixture = assessment.days[number], assessment.mixture
    if day.status not in JUDGED:
        return ""
    if mixture is None:
        return f"Belief {day.belief:.2f}, plausibility {day.plausibility:.2f}."
    scores = {"day": mixture.by_day[number], "week": mixture.by_week[number]}
    said = [f"{span} score {score_text(score)}" for span, score in scores.items() if math.isfinite(score)]
    return f"GMM {', '.join(said)}. The hours are classified by the Dempster-Shafer method." if said else ""


def _forgotten(signs: Sequence[Sighting], zone: dt.tzinfo) -> str:
    by_plugs = [sign for sign in signs if not sign.by_meter]
    note = "The meter's signs of life are kept for half a year only."
    return f"{_signs_in_words(by_plugs, zone)} {note}" if by_plugs else note


def _signs_in_words(signs: Sequence[Sighting], zone: dt.tzinfo) -> str:
    if not signs:
        return "No sign of life was seen."
    if len(signs) == 1:
        return f"One sign of life: {signs[0].said(clock_time(signs[0].moment, zone), article=True)}."
    if any(sign.hourly for sign in signs):
        first, last = (clock_time(sign.moment, zone) for sign in (signs[0], signs[-1]))
        return f"Only hourly statistics were kept. They show signs of life in hours from {first} to {last}."
    ends = [(clock_time(sign.moment, zone), sign.appliance) for sign in (signs[0], signs[-1])]
    both_named = all(appliance for _, appliance in ends)
    first, last = (
        f"{the_name(appliance)} at {time}" if appliance and both_named else time for time, appliance in ends
    )
    faint = sum(not sign.sure for sign in signs)
    doubt = f" ({'all' if faint == len(signs) else faint} faint)" if faint else ""
    return f"{len(signs)} signs of life{doubt}, from {first} to {last}."
