"""Opens and closes a home's incidents to match its alerts."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select, true
from sqlalchemy.orm import Session

from upandabout.model.arrays import Times
from upandabout.model.clock import DAY, HOUR
from upandabout.model.findings import Alert
from upandabout.report.alert_kinds import LASTING
from upandabout.service.incidents.all_clear import all_clear
from upandabout.service.incidents.away import close_for_away, follow_away, is_away
from upandabout.service.incidents.lifecycle import close, open_incidents, start_chain
from upandabout.service.incidents.matching import earlier_incident, has_ended, is_recorded, paired
from upandabout.service.incidents.morning import greet
from upandabout.service.incidents.urgency import AWAY_SILENCES, is_urgent, outcome_holds_for
from upandabout.service.judging.outlook import SWITCHED_OFF
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Closure, Incident

_TIME_TO_GET_HOME, _OLD_NEWS = 12 * HOUR, 180 * DAY
_FOLLOWED = select(Incident).where(Incident.home_id == bindparam("home"), Incident.alert_is_open == true())


def follow_alerts(
    session: Session, now: int, home: Home, open_alerts: Sequence[Alert], sure_signs: Times
) -> None:
    """Called in the transaction that stores a judgement, after `home.outlook` and its alerts."""
    follow_away(session, now, home, sure_signs)
    followed = session.scalars(_FOLLOWED, {"home": home.id}).all()
    if followed and is_away(home, now):
        close_for_away(session, now, home)
    pairs, gone = paired(session, followed, open_alerts)
    gone = [incident for incident in gone if not _may_still_be_on(home, incident)]
    # Opening comes first, so that an all-clear can tell of what is still wrong.
    for alert, incident in pairs:
        _follow(session, now, home, alert, incident)
    for incident in gone:
        incident.alert_is_open = False
    for incident in gone:
        if incident.closed_at is None:
            _close(session, now, home, incident)
    if not any(map(is_urgent, open_alerts)):
        greet(session, now, home, sure_signs)


def _may_still_be_on(home: Home, incident: Incident) -> bool:
    """Its alert ends with its readings, which is not the same as being switched off."""
    channel = home.outlook.channel(incident.channel) if home.outlook else None
    if incident.kind != "left_on" or incident.closed_at is not None or channel is None or channel.is_left_on:
        return False
    return channel.role != "ignored" and (
        channel.is_running or channel.unseen_because not in (None, SWITCHED_OFF)
    )


def _close(session: Session, now: int, home: Home, incident: Incident) -> None:
    closure: Closure = "cleared" if has_ended(session, incident) else "withdrawn"
    others = [other for other in open_incidents(session, home.id) if other.alert_is_open]
    told = close(session, now, home, incident, closure, all_clear(incident, home, now, closure, others))
    for other in filter(is_urgent, others):
        other.also_told = tuple(sorted(told.union(other.also_told)))


def _follow(session: Session, now: int, home: Home, alert: Alert, incident: Incident | None) -> None:
    if incident is None:
        if _is_excused(now, home, alert) or (alert.kind in LASTING and alert.raised_at < now - _OLD_NEWS):
            return
        incident = earlier_incident(session, home.id, alert)
        if incident is None:
            _open(session, now, home, alert, alert.message)
            return
        incident.alert_is_open = True
        if incident.closure in ("cleared", "withdrawn"):
            start_chain(session, now, incident)
    if incident.raised_at != alert.raised_at:
        incident.raised_at, incident.message = alert.raised_at, alert.message
        incident.alert_is_recorded = is_recorded(session, home.id, alert)
    if (
        incident.closed_at is not None
        and _has_lapsed(now, incident)
        and not _is_excused(now, home, alert, incident)
    ):
        incident.alert_is_open = False
        since = "away mode ended" if incident.closure == "away" else "an outcome was recorded"
        _open(session, now, home, alert, f"Nothing has changed since {since}. {alert.message}")


def _is_excused(now: int, home: Home, alert: Alert, closed: Incident | None = None) -> bool:
    """While away, and for a while after if the alert is an old one: the journey home may be long."""
    if alert.kind not in AWAY_SILENCES or not home.settings.away:
        return False
    away_until = int(home.settings.away_spans.last_end(now))
    grace = _TIME_TO_GET_HOME if alert.raised_at < away_until else 0
    if closed and closed.closure == "away":
        # Away mode that is soon taken back was a mistake, and nobody has a journey to make.
        grace = min(grace, max(away_until - (closed.closed_at or now), 0))
    return now < away_until + grace


def _has_lapsed(now: int, incident: Incident) -> bool:
    if incident.closure == "away":
        return True
    holds_for = outcome_holds_for(incident)
    return holds_for is not None and now >= (incident.closed_at or now) + holds_for


def _open(session: Session, now: int, home: Home, alert: Alert, message: str) -> None:
    incident = Incident(
        home_id=home.id,
        kind=alert.kind,
        channel=alert.channel,
        raised_at=alert.raised_at,
        opened_at=now,
        message=message,
        alert_is_open=True,
        alert_is_recorded=is_recorded(session, home.id, alert),
    )
    start_chain(session, now, incident)
