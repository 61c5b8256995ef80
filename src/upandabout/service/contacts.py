"""A home's chain of contacts."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, Field, StrictBool, StringConstraints
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from upandabout.model.errors import InputError
from upandabout.service.audit import audit
from upandabout.service.changes import Name, revised
from upandabout.service.messages.addresses import checked_address
from upandabout.service.messages.failing import start_afresh
from upandabout.service.messages.outbox import cancel_where
from upandabout.service.options import Options
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Contact
from upandabout.service.store.messages import Link, Message

MOST_CONTACTS = 50
_Address = Annotated[str, StringConstraints(max_length=2000), AfterValidator(checked_address)]


class ContactDetails(Options):
    """A contact needs an address, a Telegram id or both."""

    name: Name
    addresses: tuple[_Address, ...] = Field(
        default=(), max_length=10, description="Apprise URLs. They are never shown whole again."
    )
    telegram_id: int | None = Field(
        default=None, gt=0, lt=2**53, strict=True, description="Of their private chat with the service's bot."
    )
    is_resident: StrictBool = False
    morning_message: StrictBool = True
    position: int | None = Field(
        default=None, ge=1, strict=True, description="In the chain, from 1. Without one, they come last."
    )


def chain_of(session: Session, home_id: int) -> list[Contact]:
    chain = select(Contact).where(Contact.home_id == home_id).order_by(Contact.position, Contact.id)
    return list(session.scalars(chain))


def add_contact(session: Session, now: int, home: Home, actor: str, details: ContactDetails) -> Contact:
    others = chain_of(session, home.id)
    if len(others) >= MOST_CONTACTS:
        raise InputError(f"a home has at most {MOST_CONTACTS} contacts; remove one first")
    _place(contact := Contact(home_id=home.id), details, others)
    session.add(contact)
    session.flush()
    audit(session, now, actor, "added a contact", home.id, _mention(contact))
    return contact


def change_contact(
    session: Session, now: int, contact: Contact, actor: str, changes: Mapping[str, object]
) -> None:
    stored = {key: getattr(contact, key) for key in ContactDetails.model_fields}
    details = revised(ContactDetails.model_construct(**stored), changes, "contact")
    if not set(contact.addresses) <= set(details.addresses) or contact.telegram_id not in (
        None,
        details.telegram_id,
    ):
        # What went to a mistaken address must not go on working.
        session.execute(delete(Link).where(Link.contact_id == contact.id))
    if (set(contact.addresses), contact.telegram_id) != (set(details.addresses), details.telegram_id):
        start_afresh(session, now, contact.id)
    _place(contact, details, _others(session, contact))
    audit(
        session,
        now,
        actor,
        "changed a contact",
        contact.home_id,
        f"{_mention(contact)}: {', '.join(changes)}",
    )


def remove_contact(session: Session, now: int, contact: Contact, actor: str) -> None:
    _number(_others(session, contact))
    cancel_where(session, Message.contact_id == contact.id)
    audit(session, now, actor, "removed a contact", contact.home_id, _mention(contact))
    session.delete(contact)


def _place(contact: Contact, details: ContactDetails, others: list[Contact]) -> None:
    if not details.addresses and details.telegram_id is None:
        raise InputError("this contact could not be reached; give addresses or a telegram_id")
    for key, value in details:
        setattr(contact, key, value)
    before = details.position - 1 if details.position else len(others)
    _number([*others[:before], contact, *others[before:]])


def _others(session: Session, contact: Contact) -> list[Contact]:
    return [other for other in chain_of(session, contact.home_id) if other is not contact]


def _number(chain: list[Contact]) -> None:
    for position, contact in enumerate(chain, 1):
        contact.position = position


def _mention(contact: Contact) -> str:
    return f"{contact.name} (contact {contact.id})"
