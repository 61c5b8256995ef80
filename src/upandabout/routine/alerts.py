"""Raises and clears alerts, and puts their reasons into words."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from upandabout.model.clock import DAY, HOUR
from upandabout.model.findings import Alert, AlertKind, Channel, Gap, GapCause
from upandabout.model.phrases import capitalised, spoken_list, spoken_moment, the_name
from upandabout.model.settings import WATCHED_ROLES
from upandabout.model.spans import FOREVER, Spans
from upandabout.model.stretch import Stretch
from upandabout.routine.diary import Diary, Track
from upandabout.routine.watch import Watched

HOME_UNSEEN_FOR = 3 * HOUR
PLUG_UNSEEN_FOR = 6 * HOUR
_HABITUAL_OUTAGE = 12 * HOUR
_RECENT = 90 * DAY
_CAUSES: dict[GapCause, str] = {
    "no supply": "it reads zero, as in a power cut or when solar panels begin to export",
    "frozen": "the readings are frozen at one value",
    "impossible values": "the readings are impossible values",
    "no readings": "no readings are arriving",
    "solar export": "solar power covers the home's use",
}


def _last_seen(moment: int, diary: Diary, stretch: Stretch) -> str:
    last = diary.last_sign(moment)
    if last is None or moment - last[0] > _RECENT:
        return "There is no recent sign of life."
    when = spoken_moment(last[0], stretch.clock.zone)
    what = "seen by the meter" if diary.tracks[last[1]].whole_house else the_name(last[1])
    return f"The last sign of life was {what} at {when}."


def _cause(moment: int, gaps: Sequence[Gap], channels: Sequence[str]) -> str:
    causes = {
        gap.cause for gap in gaps if gap.channel in channels and gap.start <= moment < (gap.end or moment + 1)
    }
    return next((words for cause, words in _CAUSES.items() if cause in causes), _CAUSES["no readings"])


def _no_activity(moment: int, diary: Diary, stretch: Stretch) -> str:
    due = spoken_moment(moment, stretch.clock.zone)
    return f"Nobody has been seen, and someone was expected by {due}. {_last_seen(moment, diary, stretch)}"


def _home_unseen(moment: int, diary: Diary, gaps: Sequence[Gap], stretch: Stretch) -> str:
    watched = [name for name, track in diary.tracks.items() if track.watched.contains(moment)]
    if not watched:
        return (
            "No plug is on an appliance that a person switches by hand, and no meter reads at least hourly."
        )
    if diary.seen.contains(moment) and moment < diary.proven_from:
        return "No plug is yet known to be on an appliance that a person switches by hand."
    if diary.seen.contains(moment):
        sunny = diary.sun_hid_any(moment - DAY, moment)
        why = "solar power hid the hours" if sunny else "readings were missing"
        opening = f"Cannot tell whether anyone is about: {why} when someone is usually seen."
    else:
        meters = [diary.tracks[name].whole_house for name in watched]
        show = "meter shows" if all(meters) else "meter and the plugs show" if any(meters) else "plugs show"
        opening = f"The {show} nothing: {_cause(moment, gaps, watched)}."
    return f"{opening} {_last_seen(moment, diary, stretch)}"


def _plug_unseen(name: str, diary: Diary, gaps: Sequence[Gap], stretch: Stretch, moment: int) -> str:
    last = int(diary.tracks[name].reporting.last_end(moment))
    since = f"since {spoken_moment(last, stretch.clock.zone)}" if moment - last < _RECENT else "for months"
    return f"{capitalised(the_name(name))} has not been seen {since}: {_cause(moment, gaps, [name])}."


def _usually_seen(seen: Spans, out_of: Spans, start: int, length: int) -> bool:
    """At these hours, in the week before."""
    hours = (starts := start - np.arange(1, 8) * DAY), starts + length
    return bool(seen.seconds_between(*hours).sum() >= 0.75 * out_of.seconds_between(*hours).sum())


def _home_outages(diary: Diary, stretch: Stretch) -> Spans:
    """From when nothing had long been seen. A router that is off every night gets until morning."""
    since_began = Spans.of(stretch.began, stretch.until)
    gaps, pairs = since_began - diary.reporting, []
    # One long outage covers the same hours on several days, and is no habit.
    ordinary = since_began - Spans.of_pairs((start, end) for start, end in gaps if end - start > DAY)
    for start, end in gaps:
        if end > max(start + HOME_UNSEEN_FOR, stretch.start - 1):
            usual = _usually_seen(diary.reporting, ordinary, start, HOME_UNSEEN_FOR)
            pairs.append((start + (HOME_UNSEEN_FOR if usual else _HABITUAL_OUTAGE), end))
    return Spans.of_pairs(pairs) - stretch.away


def _patience_with_plug(track: Track, lost_at: int, diary: Diary) -> int:
    """An iron that is unplugged between uses is not lost, nor a television off at the wall by night."""
    if _usually_seen(track.reporting, track.watched & diary.seen, lost_at, PLUG_UNSEEN_FOR):
        return PLUG_UNSEEN_FOR
    days = lost_at - np.arange(1, 8) * DAY
    used_most_days = np.count_nonzero(track.signs_between(days, days + DAY)) >= 5
    mostly_plugged_in = track.seen.seconds_between(days, days + DAY).mean() >= DAY / 3
    return 2 * DAY if used_most_days or mostly_plugged_in else FOREVER


def _plug_outages(track: Track, already_open: bool, diary: Diary, stretch: Stretch) -> Spans:
    """From when a plug had long been missed while the rest of the home was seen, until it came back."""
    pairs = [(stretch.start - 1, int(track.missed.last_end(stretch.start - 1)))] if already_open else []
    for start, end in (track.missed & diary.seen) - stretch.away:
        if end > max(start + PLUG_UNSEEN_FOR, stretch.start):
            raised = start + _patience_with_plug(track, start, diary)
            if stretch.start <= raised < end:
                pairs.append((raised, int(track.missed.last_end(raised))))
    return Spans.of_pairs(pairs)


def follow_alert(
    kind: AlertKind,
    channel: str | None,
    spans: Spans,
    explain: Callable[[int], str],
    still_open: Sequence[Alert],
    stretch: Stretch,
) -> Iterator[Alert]:
    """One alert for each span; the span that was running at the start continues the open one."""
    for alert in still_open:
        if (alert.kind, alert.channel) == (kind, channel):
            spans |= Spans.of(stretch.start - 1, stretch.start)
            end = int(spans.last_end(stretch.start - 1))
            spans = spans.within(end, stretch.until)
            yield replace(alert, cleared_at=None if end == stretch.until else end)
    for start, end in spans.within(stretch.start, stretch.until):
        yield Alert(kind, start, None if end == stretch.until else end, explain(start), channel)


def find_alerts(
    still_open: Sequence[Alert], watched: Watched, diary: Diary, gaps: Sequence[Gap], stretch: Stretch
) -> list[Alert]:
    """The alerts that were open at the start, brought up to date, and the new ones."""
    follow = partial(follow_alert, still_open=still_open, stretch=stretch)
    unseen = _home_outages(diary, stretch) | watched.in_doubt
    alerts = [
        *follow("no_activity", None, watched.overdue, lambda at: _no_activity(at, diary, stretch)),
        *follow("cannot_see", None, unseen, lambda at: _home_unseen(at, diary, gaps, stretch)),
    ]
    for name, track in diary.tracks.items():
        outages = _plug_outages(
            track,
            any((alert.kind, alert.channel) == ("cannot_see", name) for alert in still_open),
            diary,
            stretch,
        )
        alerts += follow("cannot_see", name, outages, partial(_plug_unseen, name, diary, gaps, stretch))
    return alerts


def blaming_relays(
    alerts: Iterable[Alert], channels: Sequence[Channel], switched_off: Mapping[str, Spans]
) -> tuple[Alert, ...]:
    """The engine sees only that readings stop. A reader may know, by channel, when the plug was off."""
    watched = [channel.name for channel in channels if channel.role in WATCHED_ROLES]

    def explained(alert: Alert) -> Alert:
        names = [alert.channel] if alert.channel else watched
        off = [the_name(name) for name in names if switched_off.get(name, Spans()).contains(alert.raised_at)]
        if alert.kind != "cannot_see" or not off:
            return alert
        cause = f"{spoken_list(off)} {'is' if len(off) == 1 else 'are'} switched off at the plug"
        if len(off) < len(names):
            cause = f"{_CAUSES['no readings']}, and {cause}"
        return replace(alert, message=alert.message.replace(_CAUSES["no readings"], cause))

    return tuple(map(explained, alerts))
