"""Each day in words: what the calendar and the chosen day show."""

import itertools
from collections import defaultdict
from typing import NamedTuple

from upandabout.model.findings import Assessment, Day
from upandabout.model.phrases import clock_time, spoken_name
from upandabout.report.charts.timeline import Timeline
from upandabout.report.wording import alert_title, full_date, status_word


class DaySummary(NamedTuple):
    number: int
    """Its place on the timeline."""
    day: Day
    title: str
    word: str
    signs: str
    alerts: list[str]
    home_alerted: bool
    """False when only single plugs dropped out, which is too common to flag in the calendar."""


def day_summaries(assessment: Assessment, timeline: Timeline) -> list[DaySummary]:
    zone = timeline.zone
    alerts = defaultdict(list)
    for alert in assessment.alerts:
        alerts[timeline.locate(alert.raised_at)[0]].append(
            f"{alert_title(alert)}: alert raised at {clock_time(alert.raised_at, zone)}."
        )
    home_alerted = {timeline.locate(alert.raised_at)[0] for alert in assessment.alerts if not alert.channel}
    signs = {}
    signs_of_life = (use for use in assessment.uses if use.sign_of_life)
    for number, group in itertools.groupby(signs_of_life, lambda use: timeline.locate(use.start)[0]):
        uses = list(group)
        first, last = (
            f"{spoken_name(use.channel)} at {clock_time(use.start, zone)}" for use in (uses[0], uses[-1])
        )
        signs[number] = (
            f"{len(uses)} signs of life, from the {first} to the {last}."
            if len(uses) > 1
            else f"One sign of life: the {first}."
        )
    return [
        DaySummary(
            number,
            day,
            f"{day.date:%A} {full_date(day.date)}",
            status_word(day),
            signs.get(number, "No sign of life was seen."),
            alerts[number],
            number in home_alerted,
        )
        for number, day in enumerate(assessment.days)
    ]
