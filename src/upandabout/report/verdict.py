"""How things stand, in the words that both the terminal and the page open with."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from upandabout.model.clock import local_date
from upandabout.model.findings import Assessment, Situation
from upandabout.model.phrases import (
    capitalised,
    clock_time,
    spoken_count,
    spoken_day,
    spoken_duration,
    spoken_list,
    spoken_moment,
    the_name,
)
from upandabout.report.alert_kinds import lost_device, open_alerts
from upandabout.report.blind_spots import FAULTS, SOLAR, unseen_at_end, watched_devices
from upandabout.report.channel_summaries import has_plugs
from upandabout.report.concerns import ACTION_WHEN_CHANGED, LeftOn, lasting_cautions, left_on
from upandabout.report.sightings import last_sighting
from upandabout.report.wording import full_date, full_moment

Tone = Literal["good", "caution", "alarm", "neutral"]

_FRESH_FOR_S = 3600
_RECENT_S = 12 * 3600
_URGENT_FOR_S = 7 * 86_400
_MOST_PLUGS_NAMED = 4
_NO_ALERT_YET = "No alert is due yet. If you are uneasy, ring them."
_CANNOT_TELL = "Ring them, since this cannot tell how they are."
_SYMBOLS: dict[Tone, str] = {"good": "✓", "caution": "?", "alarm": "!", "neutral": "i"}


class _Wording(NamedTuple):
    tone: Tone
    present: str
    past: str
    action: str | None = None


_WORDINGS: dict[Situation, _Wording] = {
    "up_and_about": _Wording("good", "Up and about", "Was up and about"),
    "no_activity": _Wording(
        "alarm",
        "No sign of life when one was due",
        "A sign of life was overdue",
        "Ring them now. If there is no answer, go round or ask someone nearby to. "
        "If you fear for them, call the emergency services.",
    ),
    "cannot_see": _Wording(
        "caution",
        "Cannot see the home",
        "Could not see the home",
        _CANNOT_TELL,
    ),
    "waiting": _Wording(
        "neutral",
        "Waiting for a sign of life",
        "Was waiting for a sign of life",
        _NO_ALERT_YET,
    ),
    "away": _Wording("neutral", "Marked as away, so not being watched", "Was marked as away"),
}
_ACTION_WHEN_UNUSUAL = "It may be nothing, but it is worth a call."
_ACTION_WHEN_OLD = "To know how they are now, ring them or fetch newer readings."


@dataclass(frozen=True)
class Verdict:
    tone: Tone
    headline: str
    out_of_date: str | None
    """The warning that none of this speaks of the present, when the readings are old."""
    signs: str
    """The last sign of life, and when the next is due."""
    cautions: tuple[str, ...]
    action: str | None
    readings_end: str
    urgent: tuple[str, ...] = ()
    """What has been left on."""

    @property
    def symbol(self) -> str:
        return _SYMBOLS[self.tone]

    @property
    def paragraphs(self) -> list[tuple[str, str]]:
        """Each with its kind. In an alarm, only its cause comes before what to do."""
        signs, action = [("signs", self.signs)], [("action", self.action)] if self.action else []
        cautions = [("note", caution) for caution in self.cautions]
        if self.urgent:
            return [*(("urgent", message) for message in self.urgent), *action, *signs, *cautions]
        return [*signs, *action, *cautions] if self.tone == "alarm" else [*signs, *cautions, *action]


def fresh_until(assessment: Assessment) -> int:
    """The last moment at which the readings still speak of the present."""
    deadline = assessment.standing.deadline
    return min(assessment.end + _FRESH_FOR_S, deadline) if deadline else assessment.end + _FRESH_FOR_S


def verdict_on(assessment: Assessment, now: int) -> Verdict:
    zone, end = assessment.settings.zone, assessment.end
    # Readings from the future mean a wrong clock or time zone, so they say as little as old ones.
    current = end - _FRESH_FOR_S <= now <= fresh_until(assessment)
    unusual_days = tuple(_unusual_days(assessment, current))
    unseen = _unseen_devices(assessment)
    lasting = lasting_cautions(assessment)
    hazard = left_on(assessment)
    wording, outranked = _opening(assessment, hazard, current)
    tone, headline, action = wording.tone, wording.present, wording.action
    if tone == "good" and (unusual_days or unseen or lasting):
        tone, action = "caution", _action_when_about(unusual_days, unseen, assessment)
    if not current:
        ended = full_date(dt.datetime.fromtimestamp(end, zone))
        headline = f"{wording.past} when the readings ended, on {ended}"
        tone = "neutral" if tone == "good" else tone
        action = wording.action if tone == "alarm" and now - end < _URGENT_FOR_S else _ACTION_WHEN_OLD
    return Verdict(
        tone=tone,
        headline=f"{headline}.",
        out_of_date=None if current else _out_of_date(assessment, now),
        signs=_signs(assessment, now, current, reassuring=tone != "alarm"),
        cautions=(
            *outranked,
            *assessment.cautions,
            *unusual_days,
            *_not_seen(unseen, assessment, current),
            *lasting,
            *_learning(assessment, current),
            *_method(assessment),
        ),
        action=action,
        readings_end=f"The readings end at {full_moment(end, zone)}.",
        urgent=hazard.messages if hazard else (),
    )


def verdict_when_opened_later(assessment: Assessment) -> Verdict:
    """What a saved page turns to once its readings are old, by however much."""
    return replace(
        verdict_on(assessment, fresh_until(assessment) + 1),
        out_of_date="This tells nothing about now: it is a saved page, and its readings are old.",
    )


def _opening(
    assessment: Assessment, hazard: LeftOn | None, current: bool
) -> tuple[_Wording, tuple[str, ...]]:
    """The situation's wording, unless something left on outranks it; and what must then still be said."""
    situation = assessment.standing.situation
    wording = _WORDINGS[situation]
    if situation == "cannot_see":
        wording = wording._replace(action=_action_when_blind(assessment))
    if hazard is None:
        return wording, ()
    if situation == "no_activity":
        present = f"{wording.present}, and {hazard.present}"
        return wording._replace(present=present, past=f"{wording.past} and {hazard.past}"), ()
    unwatched = [f"{wording.present if current else wording.past}."] * (situation in ("cannot_see", "away"))
    alarm = _Wording("alarm", capitalised(hazard.present), capitalised(hazard.past), hazard.action)
    return alarm, tuple(unwatched)


def _out_of_date(assessment: Assessment, now: int) -> str:
    if now < assessment.end:
        return "This tells nothing about now: the readings are dated in the future. Check the time zone."
    return f"This tells nothing about now: the readings ended {_age(now - assessment.end)} ago."


def _age(seconds: int) -> str:
    years = seconds // (365 * 86_400)
    return f"over {years} years" if years >= 2 else spoken_duration(max(seconds, 60))


def _signs(assessment: Assessment, now: int, current: bool, reassuring: bool) -> str:
    standing, zone = assessment.standing, assessment.settings.zone
    today = local_date(now if current else assessment.end, zone)

    def when(moment: int) -> str:
        same_day = local_date(moment, zone) == today
        return clock_time(moment, zone) if same_day else spoken_moment(moment, zone)

    sign = last_sighting(assessment)
    if sign is None:
        last = "No sign of life has been seen." if current else "No sign of life had been seen."
    elif not current:
        last = f"The last sign of life was {sign.said(when(sign.moment), article=True)}."
    elif reassuring and standing.situation == "up_and_about" and now - sign.moment < _RECENT_S:
        last = f"{capitalised(sign.said(when(sign.moment)))}."
    else:
        ago = spoken_duration(max(now - sign.moment, 0))
        last = f"Last sign of life: {sign.said(when(sign.moment))}, {ago} ago."
    if standing.deadline is None or standing.situation not in ("up_and_about", "waiting"):
        return last
    if current:
        return f"{last} Next sign expected by {when(standing.deadline)}."
    same_day = sign is None or local_date(sign.moment, zone) == today
    due = when(standing.deadline) if same_day else spoken_moment(standing.deadline, zone)
    return f"{last} The next was expected by {due}."


def _unusual_days(assessment: Assessment, current: bool) -> Iterator[str]:
    if assessment.settings.method != "default":
        return
    unfinished = [day for day in assessment.days[-1:] if not day.finished]
    last_finished = [day for day in assessment.days[-2:] if day.finished][-1:]
    for day in unfinished + last_finished:
        if day.status == "unusual":
            so_far = current and not day.finished
            past = (
                f"{spoken_day(day.date)} was unusual{'' if day.finished else ' as far as the readings go'}."
            )
            opening = "Today is unusual so far." if so_far else past
            yield " ".join((opening, *day.reasons[:1]))


def _meters(assessment: Assessment) -> set[str]:
    return {meter.name for meter in assessment.meters}


def _unseen_devices(assessment: Assessment) -> set[str]:
    """The plugs and meters that are missed while the rest of the home can be seen."""
    if assessment.standing.situation == "cannot_see":
        return set()
    unseen = unseen_at_end(assessment, FAULTS) & watched_devices(assessment)
    return unseen.union(filter(None, map(lost_device, open_alerts(assessment, "cannot_see"))))


def _hidden_by_the_sun(assessment: Assessment) -> bool:
    return bool(unseen_at_end(assessment, SOLAR))


def _not_seen(unseen: set[str], assessment: Assessment, current: bool) -> Iterator[str]:
    if unseen:
        plugs = sorted(unseen - _meters(assessment))
        names = [the_name(name) for name in (*sorted(unseen.difference(plugs)), *plugs)]
        if len(plugs) > _MOST_PLUGS_NAMED:
            names[-len(plugs) :] = [f"{len(plugs)} plugs"]
        yield f"{capitalised(spoken_list(names))} {'cannot' if current else 'could not'} be seen."
    if _hidden_by_the_sun(assessment):
        reads = "reads" if current else "read"
        yield f"The meter {reads} next to nothing, as when solar power hides the home's use."


def _action_when_about(unusual_days: tuple[str, ...], unseen: set[str], assessment: Assessment) -> str:
    if unusual_days:
        return _ACTION_WHEN_UNUSUAL
    if not unseen:
        return ACTION_WHEN_CHANGED
    meters = _meters(assessment)
    checks = ["the meter's readings are getting through"] * bool(unseen & meters)
    checks += ["every plug is in and connected"] * bool(unseen - meters)
    return f"When you can, check that {' and that '.join(checks)}."


def _action_when_blind(assessment: Assessment) -> str:
    if _hidden_by_the_sun(assessment):
        alerted = any(
            not lost_device(alert) for alert in open_alerts(assessment, "cannot_see", "no_activity")
        )
        return _CANNOT_TELL if alerted else _NO_ALERT_YET
    has_meter = any(channel.role == "mains" for channel in assessment.channels)
    devices = ["the meter"] * has_meter + ["the plugs"] * has_plugs(assessment)
    return f"{_CANNOT_TELL} Then check {spoken_list(['the power', *devices, 'the internet'])}."


def _method(assessment: Assessment) -> Iterator[str]:
    if (method := assessment.settings.method) != "default":
        yield f"The days are scored by {method}, a research method. They play no part in this verdict."


def _learning(assessment: Assessment, current: bool) -> Iterator[str]:
    if days_left := assessment.standing.learning_days_left:
        yield (
            f"{'Still' if current else 'It was still'} learning this home's routine, with "
            f"{spoken_count(days_left, 'day')} to go. Until then an alert may take longer."
        )
