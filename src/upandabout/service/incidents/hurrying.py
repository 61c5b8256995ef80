"""When the resident writes something that is not good news, the chain does not wait."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from upandabout.service.incidents.chain import take_step
from upandabout.service.incidents.contacts import reachable_contacts
from upandabout.service.incidents.lifecycle import audit_incident
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Contact, Incident
from upandabout.service.store.messages import Message


def hurry_on(session: Session, now: int, home: Home, incident: Incident, resident: Contact) -> None:
    """Asks the next carer now, or the first again after the last, whoever had answered."""
    incident.hurried_at = now
    audit_incident(session, now, incident, "resident may need help", actor=resident.name)
    contacts = reachable_contacts(session, home.id)
    passed_over = {own.id for own in contacts if own.is_resident}
    if any(own.id not in passed_over.union(incident.asked) for own in contacts):
        passed_over.update(incident.asked)
    incident.asked = tuple(sorted(passed_over))
    incident.acknowledged_at = incident.follow_up = incident.follow_up_at = None
    take_step(session, now, home, incident)


def may_need_help(session: Session, incident: Incident, resident: Contact) -> bool:
    """Whether they have hurried it on since they were last asked."""
    asks = select(func.max(Message.created_at)).filter_by(
        incident_id=incident.id, contact_id=resident.id, asks_for_answer=True
    )
    return incident.hurried_at is not None and incident.hurried_at >= (session.scalar(asks) or 0)
