"""The resident's own words, for the carers. They belong to no incident, so no all-clear cancels them."""

from itertools import pairwise

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from upandabout.model.clock import HOUR
from upandabout.service.audit import audit
from upandabout.service.incidents.contacts import carers
from upandabout.service.incidents.wording import subject_of, titled
from upandabout.service.installation import service_options
from upandabout.service.messages.outbox import post
from upandabout.service.messages.routes import routes_to
from upandabout.service.status import spoken_date_and_time
from upandabout.service.store.access import AuditEntry
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Contact, Incident
from upandabout.service.store.messages import Message

_LONGEST, _MOST_AN_HOUR = 1000, 5
_TO_ONE, _TO_ALL = "has sent you a message", "may need help"
_ADVICE = "Please ring now. A reply to this message is not passed back."


def carers_with_a_route(session: Session, home_id: int) -> list[Contact]:
    options = service_options(session)
    return [carer for carer in carers(session, home_id) if routes_to(carer, options)]


def quotation(home: Home, resident: Contact, text: str, written_at: int, now: int) -> str:
    line = " ".join("".join(own if own.isprintable() else " " for own in text).split())
    when = spoken_date_and_time(written_at, now, home.settings.zone)
    if not line:
        return f"At {when}, {resident.name} sent something that is not text, such as a voice message."
    return f'At {when}, {resident.name} wrote: "{line[:_LONGEST]}{"..." * (len(line) > _LONGEST)}"'


def pass_on(
    session: Session, now: int, home: Home, resident: Contact, quoted: str, urgent: list[Incident]
) -> bool:
    """To all the carers during `urgent` incidents, or else to the first. False after too many."""
    # Each incident has its own allowance, so that earlier chat cannot use it up.
    action, detail = "message passed on", f"incident {urgent[-1].id}" if urgent else ""
    lately = select(func.count(AuditEntry.id)).filter_by(home_id=home.id, action=action, detail=detail)
    if (session.scalar(lately.where(AuditEntry.at > now - HOUR)) or 0) >= _MOST_AN_HOUR:
        return False
    audit(session, now, resident.name, action, home.id, detail)
    still_open = " ".join(f"Open alert: {subject_of(incident, home)}." for incident in urgent)
    words = titled(home, f"{resident.name} {_TO_ALL if urgent else _TO_ONE}", quoted, still_open, _ADVICE)
    for carer in carers_with_a_route(session, home.id)[: None if urgent else 1]:
        post(session, now, carer, words.title, words.body)
    return True


def try_next_carer(session: Session, now: int, failed: Message) -> None:
    """After a message's first failure. It is still retried itself."""
    if failed.incident_id is not None or not failed.title.endswith(_TO_ONE):
        return
    chain = carers_with_a_route(session, failed.home_id)
    for carer, following in pairwise(chain):
        if carer.id == failed.contact_id:
            post(session, now, following, failed.title, failed.body)
