"""The opening and closing of an incident, whatever the cause."""

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from upandabout.service.audit import MONITOR, audit
from upandabout.service.incidents.telling import tell_those_told
from upandabout.service.incidents.urgency import is_about_the_resident
from upandabout.service.messages.outbox import cancel_waiting
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Closure, Contact, Incident, Words
from upandabout.service.store.messages import Message


def open_incidents(session: Session, home_id: int) -> list[Incident]:
    """Oldest first."""
    still_open = select(Incident).where(Incident.home_id == home_id, Incident.closed_at.is_(None))
    return list(session.scalars(still_open.order_by(Incident.id)))


def audit_incident(
    session: Session, now: int, incident: Incident, action: str, detail: str = "", actor: str = MONITOR
) -> None:
    about = f"incident {incident.id}"
    audit(session, now, actor, action, incident.home_id, f"{about}: {detail}" if detail else about)


def start_chain(session: Session, now: int, incident: Incident) -> None:
    """For a new incident, or for one whose all-clear later readings have undone."""
    incident.closed_at = incident.closure = incident.outcome = incident.note = None
    incident.follow_up = incident.follow_up_at = None
    incident.acknowledged_at = incident.acknowledged_by = incident.acknowledged_by_contact = None
    incident.asked = incident.also_told = ()
    incident.asked_at, incident.next_step_at = None, now
    session.add(incident)
    session.flush()
    cancel_waiting(session, incident.id)
    if is_about_the_resident(incident):
        _cancel_good_news(session, incident.home_id)
    audit_incident(session, now, incident, "incident opened", incident.kind)


def _cancel_good_news(session: Session, home_id: int) -> None:
    """An all-clear that is held up must not arrive after the next alarm."""
    held_up = select(Message.incident_id).where(Message.home_id == home_id, Message.delivery == "waiting")
    closed = select(Incident).where(Incident.home_id == home_id, Incident.closed_at.is_not(None))
    has_news = or_(Incident.id.in_(held_up), Incident.follow_up_at.is_not(None))
    for earlier in session.scalars(closed.where(has_news)).all():
        if is_about_the_resident(earlier):
            cancel_waiting(session, earlier.id)
            earlier.follow_up = earlier.follow_up_at = None


def mark_closed(
    session: Session, now: int, incident: Incident, closure: Closure, actor: str = MONITOR
) -> None:
    incident.closed_at, incident.closure = now, closure
    incident.next_step_at = incident.awaited_message_id = None
    audit_incident(session, now, incident, "incident closed", closure, actor)


def close(
    session: Session,
    now: int,
    home: Home,
    incident: Incident,
    closure: Closure,
    words: Words,
    actor: str = MONITOR,
    contact: Contact | None = None,
) -> set[int]:
    """`contact` is whoever closed it, and needs no telling. Gives the contacts who are told."""
    mark_closed(session, now, incident, closure, actor)
    to_resident = Words("No need to answer", "There is no need to answer the last message now.")
    return tell_those_told(session, now, home, incident, words, to_resident, but=contact)
