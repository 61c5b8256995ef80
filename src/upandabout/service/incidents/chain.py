"""One step along an incident's chain of contacts."""

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from upandabout.model.clock import DAY, MINUTE
from upandabout.service.incidents.contacts import chain_for
from upandabout.service.incidents.lifecycle import audit_incident
from upandabout.service.incidents.urgency import Pace, fit_moment, pace_of
from upandabout.service.incidents.wording import asking
from upandabout.service.messages.outbox import cancel_where, post
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Contact, Incident
from upandabout.service.store.messages import Message

_LOOK_FOR_CONTACTS, _LOOK_AT_LEISURE = 30, 10 * MINUTE
_ASKING_KEEPS = 7 * DAY
"""It is cancelled as soon as it is out of date."""


def take_step(session: Session, now: int, home: Home, incident: Incident) -> None:
    """Every wait is counted from now, so steps that were missed do not come in a burst."""
    incident.awaited_message_id = None
    if (fit := fit_moment(incident, now, home.settings.zone)) > now:
        incident.next_step_at = fit
        return
    pace, chain = pace_of(incident, home.care), chain_for(session, home, incident)
    if incident.acknowledged_at is not None:
        incident.acknowledged_at = incident.follow_up = incident.follow_up_at = None
        incident.asked = ()
        chain.sort(key=lambda contact: contact.id != incident.acknowledged_by_contact)
        audit_incident(session, now, incident, "incident came back")
    waiting = [contact for contact in chain if contact.id not in incident.asked]
    if not waiting and pace.repeat and now >= (incident.asked_at or 0) + pace.repeat:
        incident.asked, waiting = (), chain
    if waiting:
        _ask(session, now, home, incident, waiting, pace)
    else:
        _rest(now, incident, pace)


def _ask(
    session: Session, now: int, home: Home, incident: Incident, waiting: list[Contact], pace: Pace
) -> None:
    contact, following = waiting[0], waiting[1] if len(waiting) > 1 else None
    theirs = Message.incident_id == incident.id, Message.contact_id == contact.id
    is_repeat = bool(session.scalar(select(exists().where(*theirs, Message.delivery == "sent"))))
    # However long the outage, one message to each contact is waiting at the end of it.
    cancel_where(session, *theirs)
    words = asking(incident, home, contact, following, pace.wait, is_repeat)
    message = post(
        session,
        now,
        contact,
        words.title,
        words.body,
        incident_id=incident.id,
        asks_for_answer=True,
        worth_for=_ASKING_KEEPS,
    )
    session.flush()
    incident.asked, incident.asked_at = (*incident.asked, contact.id), now
    incident.awaited_message_id = message.id
    incident.next_step_at = now + (pace.wait if following else min(pace.wait, pace.repeat or pace.wait))
    audit_incident(session, now, incident, "contact asked", contact.name)


def _rest(now: int, incident: Incident, pace: Pace) -> None:
    """Everybody has been asked, or there is nobody. A contact who is added meanwhile is soon noticed."""
    if pace.repeat is None:
        incident.next_step_at = None if incident.asked else now + _LOOK_AT_LEISURE
        return
    look_again, repeat_at = now + min(_LOOK_FOR_CONTACTS, pace.wait), (incident.asked_at or 0) + pace.repeat
    incident.next_step_at = min(look_again, repeat_at) if repeat_at > now else look_again
