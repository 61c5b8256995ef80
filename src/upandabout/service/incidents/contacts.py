"""Who can be told about a home, and in what order."""

from sqlalchemy.orm import Session

from upandabout.service.contacts import chain_of
from upandabout.service.incidents.urgency import is_urgent
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Contact, Incident


def reachable_contacts(session: Session, home_id: int) -> list[Contact]:
    return [own for own in chain_of(session, home_id) if own.addresses or own.telegram_id is not None]


def carers(session: Session, home_id: int) -> list[Contact]:
    return [contact for contact in reachable_contacts(session, home_id) if not contact.is_resident]


def chain_for(session: Session, home: Home, incident: Incident) -> list[Contact]:
    if not (home.care.ask_resident_first and is_urgent(incident)):
        return carers(session, home.id)
    return sorted(reachable_contacts(session, home.id), key=lambda contact: not contact.is_resident)
