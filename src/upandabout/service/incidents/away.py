"""Away mode: it always has an end, and the contacts hear of its start and its end."""

import datetime as dt
from dataclasses import replace

from sqlalchemy.orm import Session

from upandabout.model.arrays import Times
from upandabout.model.clock import DAY, HOUR
from upandabout.model.errors import InputError
from upandabout.model.settings import Away
from upandabout.service.audit import MONITOR, audit
from upandabout.service.homes import change_settings
from upandabout.service.incidents.contacts import carers
from upandabout.service.incidents.homecoming import is_plainly_back
from upandabout.service.incidents.lifecycle import close, open_incidents
from upandabout.service.incidents.urgency import AWAY_SILENCES, in_daytime
from upandabout.service.incidents.wording import titled
from upandabout.service.messages.outbox import post
from upandabout.service.status import last_sign_sentence, spoken_date_and_time
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Contact, Words

_LONGEST_DAYS, _FURTHEST_DAYS, _MOST_PLANNED = 180, 366, 20
_MISTAKE_WITHIN = HOUR
_UNWATCHED = "Until then, no alert is sent if the home is quiet or cannot be seen."
_WATCHED = "The monitor is watching for signs of life again."


def is_away(home: Home, now: int) -> bool:
    return bool(home.settings.away and home.settings.away_spans.contains(now))


def set_away(
    session: Session, now: int, home: Home, actor: str, period: Away, *, contact: Contact | None = None
) -> str:
    """It takes the place of what is left of any period that it overlaps."""
    zone = home.settings.zone
    start, end = period.bounds(zone)
    _require_sensible(now, home, start, end)
    _cut_short(session, home, max(start, now), end, adding=period)
    since = f"from {spoken_date_and_time(start, now, zone)} " if start > now else ""
    when = f"{since}until {spoken_date_and_time(int(home.settings.away_spans.last_end(start)), now, zone)}"
    audit(session, now, actor, "away set", home.id, when)
    if start <= now:
        home.away_since = now
        close_for_away(session, now, home, actor, contact)
    words = titled(home, "Away mode set", f"{actor} has set away mode {when}. {_UNWATCHED}")
    _announce(session, now, home, words, but=contact)
    return f"Away mode is set for {home.name} {when}. {_UNWATCHED}"


def end_away(session: Session, now: int, home: Home, actor: str, *, contact: Contact | None = None) -> str:
    """Ends the period that is running, or else cancels the next."""
    start, end = next(((start, end) for start, end in home.settings.away_spans if end > now), (None, None))
    if start is None or end is None:
        return f"Away mode is not set for {home.name}."
    if start <= now < (home.away_since or now) + _MISTAKE_WITHIN:
        _take_back(session, now, home)
    else:
        _cut_short(session, home, max(start, now), end)
    if start > now:
        planned = spoken_date_and_time(start, now, home.settings.zone)
        news = f"cancelled the away mode that was to begin at {planned}."
    else:
        home.away_since, news = None, f"ended away mode. {_WATCHED} {last_sign_sentence(home, now)}"
    audit(session, now, actor, "away ended", home.id)
    _announce(session, now, home, titled(home, "Away mode ended", f"{actor} has {news}"), but=contact)
    return f"You have {news}"


def follow_away(session: Session, now: int, home: Home, sure_signs: Times) -> None:
    if is_away(home, now):
        start, end = next((start, end) for start, end in home.settings.away_spans if end > now)
        home.away_since = max(home.away_since or now, start)
        if is_plainly_back(sure_signs, home.away_since):
            _cut_short(session, home, now, end)
            _tell_of_end(
                session, now, home, "Away mode ended early", "Someone seems to be living at home again."
            )
    elif home.away_since is not None and in_daytime(now, home.settings.zone) == now:
        # It usually runs out at midnight, and that is not worth waking anyone for.
        _tell_of_end(session, now, home, "Away mode has ended", "The time that was set for it is over.")


def _tell_of_end(session: Session, now: int, home: Home, subject: str, why: str) -> None:
    home.away_since = None
    audit(session, now, MONITOR, "away ended", home.id, why)
    advice = f"{_WATCHED} If they are in fact still away, set away mode again."
    _announce(session, now, home, titled(home, subject, f"{why} {last_sign_sentence(home, now)}", advice))


def close_for_away(
    session: Session, now: int, home: Home, actor: str = MONITOR, contact: Contact | None = None
) -> None:
    until = spoken_date_and_time(int(home.settings.away_spans.last_end(now)), now, home.settings.zone)
    news = f"Away mode is on until {until}, so the alert is closed. That is not a sign of life."
    for incident in open_incidents(session, home.id):
        if incident.kind in AWAY_SILENCES:
            close(session, now, home, incident, "away", titled(home, "Alert closed", news), actor, contact)


def _require_sensible(now: int, home: Home, start: int, end: int) -> None:
    if end <= max(now, start):
        raise InputError("that away period is already over; give an end that is still to come")
    if end > now + _FURTHEST_DAYS * DAY or end - start > _LONGEST_DAYS * DAY:
        raise InputError(f"away mode lasts up to {_LONGEST_DAYS} days, within the next year; check the dates")
    if sum(period.bounds(home.settings.zone)[0] > now for period in home.settings.away) >= _MOST_PLANNED:
        raise InputError(f"{_MOST_PLANNED} away periods are planned already; cancel one first")


def _period(start: int, end: int, zone: dt.tzinfo) -> Away:
    return Away(dt.datetime.fromtimestamp(start, zone), dt.datetime.fromtimestamp(end, zone))


def _cut_short(session: Session, home: Home, at: int, until: int, adding: Away | None = None) -> None:
    """Every period that reaches in between the two ends at the first. What is past stays, for replays."""
    zone, periods = home.settings.zone, []
    for period in home.settings.away:
        start, end = period.bounds(zone)
        if end <= at or start >= until:
            periods.append(period)
        elif start < at:
            periods.append(_period(start, at, zone))
    change_settings(session, home, replace(home.settings, away=(*periods, *filter(None, [adding]))))


def _take_back(session: Session, now: int, home: Home) -> None:
    """As if it had never been set, since the end of an absence would start the deadline afresh."""
    spans = ((period, *period.bounds(home.settings.zone)) for period in home.settings.away)
    others = tuple(period for period, start, end in spans if not start <= now < end)
    change_settings(session, home, replace(home.settings, away=others))


def _announce(session: Session, now: int, home: Home, words: Words, but: Contact | None = None) -> None:
    for contact in carers(session, home.id):
        if contact is not but:
            post(session, now, contact, words.title, words.body)
