"""Which incident stands for which alert, when late readings can move an alert's time."""

from collections.abc import Sequence

from sqlalchemy import exists, or_, select
from sqlalchemy.orm import Session

from upandabout.model.findings import Alert
from upandabout.report.alert_kinds import LASTING
from upandabout.service.store.homes import RaisedAlert
from upandabout.service.store.incidents import Incident


def paired(
    session: Session, incidents: Sequence[Incident], alerts: Sequence[Alert]
) -> tuple[list[tuple[Alert, Incident | None]], list[Incident]]:
    """Each alert with its incident, and the incidents whose alert has gone."""
    left = {(own.kind, own.channel, own.raised_at): own for own in incidents}
    exact = [(alert, left.pop((alert.kind, alert.channel, alert.raised_at), None)) for alert in alerts]
    pairs = []
    for alert, incident in exact:
        moved = (key for key, own in left.items() if _has_moved(session, own, alert))
        if incident is None and (key := next(moved, None)):
            incident = left.pop(key)
        pairs.append((alert, incident))
    return pairs, list(left.values())


def _has_moved(session: Session, incident: Incident, alert: Alert) -> bool:
    if (incident.kind, incident.channel) != (alert.kind, alert.channel):
        return False
    # A few late readings in the middle of an outage do not make two of it.
    is_still_unseen = incident.kind == "cannot_see" and incident.closed_at is None
    return is_still_unseen or not has_ended(session, incident)


def has_ended(session: Session, incident: Incident) -> bool:
    """Whether its alert ran its course. If not, it has moved or should never have been raised."""
    if not incident.alert_is_recorded:
        return True
    is_its_own = RaisedAlert.raised_at == incident.raised_at
    ended = exists().where(
        RaisedAlert.home_id == incident.home_id,
        RaisedAlert.kind == incident.kind,
        RaisedAlert.channel == (incident.channel or ""),
        RaisedAlert.cleared_at.is_not(None),
        is_its_own
        if incident.kind in LASTING
        else or_(is_its_own, RaisedAlert.cleared_at > incident.raised_at),
    )
    return bool(session.scalar(select(ended)))


def is_recorded(session: Session, home_id: int, alert: Alert) -> bool:
    return session.get(RaisedAlert, (home_id, alert.raised_at, alert.kind, alert.channel or "")) is not None


def earlier_incident(session: Session, home_id: int, alert: Alert) -> Incident | None:
    """For an alert that went, and that later readings have brought back."""
    same = select(Incident).where(
        Incident.home_id == home_id,
        Incident.kind == alert.kind,
        Incident.channel.is_not_distinct_from(alert.channel),
        Incident.raised_at == alert.raised_at,
    )
    return session.scalars(same.order_by(Incident.id.desc())).first()
