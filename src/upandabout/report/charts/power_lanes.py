"""The strips under a day's power: what was found in it, each as marks and in words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from upandabout.model.findings import SURE, Alert, Assessment, Meter, Use
from upandabout.model.phrases import capitalised, clock_time, spoken_moment, spoken_name
from upandabout.report.alert_kinds import alert_title
from upandabout.report.charts.day_axis import DayAxis
from upandabout.report.sightings import Sighting, happened_within
from upandabout.report.wording import confidence_word, shortened_list, uncapitalised

_MOST_TIMES_LISTED = 8
_ALERT_STYLES = {"no_activity": "overdue", "left_on": "left-on", "cannot_see": "in-doubt"}
"""The other kinds are about weeks, and would lie across every day."""


class Lane(NamedTuple):
    title: str
    words: str
    paths: dict[str, str]
    """By the class that styles each."""


def signs_lane(assessment: Assessment, signs: Sequence[Sighting], words: str, axis: DayAxis) -> Lane:
    meters = {meter.name: meter for meter in assessment.meters}
    spans: dict[str, list[tuple[int, int]]] = {"faint": [], "sure": []}
    for sign in signs:
        span = happened_within(sign, meters[sign.channel]) if sign.by_meter else (sign.at, sign.at)
        if span[1] <= axis.start and sign.at in axis:
            # It happened before midnight, but counts for the day on which it became known.
            span = axis.start, axis.start
        spans["sure" if sign.sure else "faint"].append(span)
    return Lane(words, "", {style: axis.blocks_path(some) for style, some in spans.items()})


def uses_within(assessment: Assessment, meter: Meter, axis: DayAxis) -> list[Use]:
    """By hand: this meter's and the plugs'. One that is still running ends with the readings."""
    uses = (
        use._replace(end=assessment.end) if use.end is None else use
        for use in assessment.uses
        if use.start < axis.end and use.by_hand and use.meter in (None, meter.name)
    )
    return [use for use in uses if use.start in axis or span_of(use)[1] > axis.start]


def span_of(use: Use) -> tuple[int, int]:
    return use.start, use.end or use.start


def appliance_lanes(uses: Sequence[Use], axis: DayAxis) -> list[Lane]:
    """In the order of their first use."""
    by_name = defaultdict(list)
    for use in uses:
        by_name[use.channel].append(use)
    return [_appliance_lane(name, some, axis) for name, some in by_name.items()]


def alert_lanes(assessment: Assessment, axis: DayAxis) -> Iterator[Lane]:
    for alert in assessment.alerts:
        until = assessment.end if alert.cleared_at is None else alert.cleared_at
        if alert.kind in _ALERT_STYLES and (path := axis.blocks_path([(alert.raised_at, until)])):
            title = f"Alert: {uncapitalised(alert_title(alert, assessment))}"
            yield Lane(title, _course(alert, axis), {_ALERT_STYLES[alert.kind]: path})


def when(moment: int, axis: DayAxis) -> str:
    return clock_time(moment, axis.zone) if moment in axis else spoken_moment(moment, axis.zone)


def _appliance_lane(name: str, uses: Sequence[Use], axis: DayAxis) -> Lane:
    by_phrase, spans = defaultdict(list), defaultdict(list)
    for use in sorted(uses, key=lambda use: -use.confidence):
        by_plug = "Seen by its plug in the hours starting" if use.hourly else "Seen by its plug"
        by_phrase[confidence_word(use.confidence) if use.meter else by_plug].append(use.start)
        recognised = "recognised" if use.confidence >= SURE else "recognised possible"
        spans[recognised if use.meter else "plugged"].append(span_of(use))
    words = "; ".join(f"{phrase} at {_times(starts, axis)}" for phrase, starts in by_phrase.items())
    opening = "Recognised: " if all(use.meter for use in uses) else ""
    paths = {style: axis.blocks_path(some) for style, some in spans.items()}
    return Lane(capitalised(spoken_name(name)), f"{opening}{words}.", paths)


def _times(moments: list[int], axis: DayAxis) -> str:
    times = [when(moment, axis) for moment in sorted(moments)]
    return shortened_list(times, _MOST_TIMES_LISTED, "later times")


def _course(alert: Alert, axis: DayAxis) -> str:
    ending = "still open" if alert.cleared_at is None else f"cleared at {when(alert.cleared_at, axis)}"
    return f"Raised at {when(alert.raised_at, axis)}; {ending}."
