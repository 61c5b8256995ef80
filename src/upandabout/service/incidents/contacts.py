"""Who can be told about a home, and in what order."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from upandabout.service.incidents.urgency import is_urgent
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Contact, Incident


def reachable_contacts(session: Session, home_id: int) -> list[Contact]:
    in_order = select(Contact).where(Contact.home_id == home_id).order_by(Contact.position, Contact.id)
    return [own for own in session.scalars(in_order) if own.addresses or own.telegram_id is not None]


def carers(session: Session, home_id: int) -> list[Contact]:
    return [contact for contact in reachable_contacts(session, home_id) if not contact.is_resident]


def chain_of(session: Session, home: Home, incident: Incident) -> list[Contact]:
    if not (home.care.ask_resident_first and is_urgent(incident)):
        return carers(session, home.id)
    return sorted(reachable_contacts(session, home.id), key=lambda contact: not contact.is_resident)
