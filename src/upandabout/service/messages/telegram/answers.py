"""Which incidents an "ok" or an outcome is about. It counts only for one that the writer knew of."""

from dataclasses import dataclass

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from upandabout.model.clock import MINUTE
from upandabout.model.errors import InputError
from upandabout.service.incidents.actions import acknowledge, open_incidents, record_outcome
from upandabout.service.incidents.urgency import is_urgent, pace_of
from upandabout.service.incidents.wording import incident_title, subject_of
from upandabout.service.messages.telegram.commands import Command
from upandabout.service.status import status_of
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Contact, Incident
from upandabout.service.store.messages import Message


@dataclass(frozen=True)
class Occasion:
    written_at: int
    knew_up_to: int
    """When the message that they replied to was sent, or else when they wrote."""
    quoted: str = ""


def standing(session: Session, now: int, home: Home) -> str:
    lines = [f"{home.name}: {status_of(home, now).summary}"]
    incidents = open_incidents(session, home.id)
    for incident in incidents:
        state = f"answered by {incident.acknowledged_by}" if incident.acknowledged_at else "not answered"
        lines.append(f"Open: {subject_of(incident, home)} ({state}).")
    if any(incident.acknowledged_at is None for incident in incidents):
        lines.append("To say that you will look into it, reply to this message with OK.")
    return "\n".join(lines)


def answer(
    session: Session, now: int, home: Home, contact: Contact, command: Command, occasion: Occasion
) -> str:
    incidents = known_incidents(session, home, contact, occasion)
    if command.outcome is None:
        incidents = [own for own in incidents if is_timely(own, home, now, occasion)]
    if command.is_about_an_appliance:
        incidents = [own for own in incidents if own.kind == "left_on"]
    if not incidents:
        opening = "Your message arrived, but does not answer any alert that is open now. Nothing has changed."
        return f"{opening}\n\n{standing(session, now, home)}"
    if command.outcome is None:
        return "\n\n".join(
            f"{incident_title(own, home)}\n{acknowledge(session, now, own, contact.name, contact=contact)}"
            for own in incidents
        )
    incident, *others = [own for own in incidents if is_urgent(own)] or incidents
    if others:
        raise InputError("more than one alert is open. Reply to the message of the one that you mean.")
    done = record_outcome(
        session, now, incident, contact.name, command.outcome, command.rest, contact=contact
    )
    return f"{incident_title(incident, home)}\n{done}"


def is_timely(incident: Incident, home: Home, now: int, occasion: Occasion) -> bool:
    """An answer that was held up for longer would have lapsed by now."""
    return now - occasion.written_at < max(pace_of(incident, home.care).comes_back, 10 * MINUTE)


def known_incidents(session: Session, home: Home, contact: Contact, occasion: Occasion) -> list[Incident]:
    earlier = [own for own in open_incidents(session, home.id) if own.opened_at <= occasion.knew_up_to]
    if quoted := [own for own in earlier if subject_of(own, home) in occasion.quoted]:
        return quoted
    same_chat = select(Contact.id).where(Contact.telegram_id == contact.telegram_id)
    asked = exists().where(
        Message.contact_id.in_(same_chat), Message.asks_for_answer, Message.created_at <= occasion.knew_up_to
    )
    return [own for own in earlier if session.scalar(select(asked.where(Message.incident_id == own.id)))]
