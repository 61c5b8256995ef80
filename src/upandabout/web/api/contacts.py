"""A home's chain of contacts."""

from typing import Annotated, Any

from fastapi import Body

from upandabout.service import contacts
from upandabout.service.messages.addresses import shown_address
from upandabout.service.store import incidents as rows
from upandabout.service.store.homes import Home
from upandabout.web.calls import Call, PathId, row_of
from upandabout.web.roles import READERS, api_router
from upandabout.web.shapes import Answer, Page, changes_to

router = api_router("contacts")
ContactChanges = Annotated[dict[str, Any], Body(), changes_to(contacts.ContactDetails)]


class Contact(Answer):
    id: int
    position: int
    name: str
    shown_addresses: list[str]
    """Enough to tell them apart, and of no use for sending."""
    has_telegram: bool
    is_resident: bool
    morning_message: bool


def _shown(contact: rows.Contact, home: Home) -> Contact:
    return Contact.of(
        contact,
        home.settings.zone,
        shown_addresses=[shown_address(address) for address in contact.addresses],
        has_telegram=contact.telegram_id is not None,
    )


@router.get("/contacts", summary="List the contacts, in the order of the chain", openapi_extra=READERS)
def list_contacts(home_id: PathId, call: Call) -> Page[Contact]:
    with call.looking_at(home_id) as (session, home):
        return Page.whole([_shown(contact, home) for contact in contacts.chain_of(session, home_id)])


@router.post("/contacts", summary="Add a contact", status_code=201)
def add_contact(home_id: PathId, call: Call, details: contacts.ContactDetails) -> Contact:
    with call.changing(home_id) as (session, home):
        contact = contacts.add_contact(session, call.now, home, call.actor, details)
    return _shown(contact, home)


@router.patch("/contacts/{contact_id}", summary="Change a contact, or move them in the chain")
def change_contact(home_id: PathId, contact_id: PathId, call: Call, changes: ContactChanges) -> Contact:
    with call.changing(home_id) as (session, home):
        contact = row_of(session, home, rows.Contact, contact_id)
        contacts.change_contact(session, call.now, contact, call.actor, changes)
    return _shown(contact, home)


@router.delete("/contacts/{contact_id}", summary="Remove a contact", status_code=204)
def remove_contact(home_id: PathId, contact_id: PathId, call: Call) -> None:
    with call.changing(home_id) as (session, home):
        contacts.remove_contact(
            session, call.now, row_of(session, home, rows.Contact, contact_id), call.actor
        )
