"""What a person can do about an incident. Pass `contact` when it is one of the home's contacts who acts."""

from sqlalchemy.orm import Session

from upandabout.model.clock import DAY
from upandabout.model.errors import InputError
from upandabout.model.phrases import spoken_duration
from upandabout.service.incidents.contacts import reachable_contacts
from upandabout.service.incidents.hurrying import may_need_help
from upandabout.service.incidents.lifecycle import audit_incident, close, mark_closed, open_incidents
from upandabout.service.incidents.telling import tell_those_told
from upandabout.service.incidents.urgency import fit_moment, outcome_holds_for, pace_of
from upandabout.service.incidents.wording import subject_of, testing, titled
from upandabout.service.messages.outbox import post
from upandabout.service.status import spoken_when
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Contact, Incident, Outcome, Words

__all__ = ["LONGEST_NOTE", "OUTCOMES", "acknowledge", "open_incidents", "record_outcome", "send_test"]

LONGEST_NOTE, _TEST_LASTS = 1000, DAY
OUTCOMES: dict[Outcome, str] = {
    "well": "all is well",
    "helped": "help was needed, and has been given",
    "away": "nobody is at home",
    "false_alarm": "it was a false alarm",
    "equipment_fault": "the equipment was at fault",
}


def acknowledge(
    session: Session, now: int, incident: Incident, actor: str, *, contact: Contact | None = None
) -> str:
    if incident.kind == "test":
        return _answer_test(session, now, incident, actor)
    if not (contact and contact.is_resident):
        return _acknowledge(session, now, incident, actor, contact)
    if may_need_help(session, incident, contact):
        return "Thank you. Someone may still ring or call round."
    _acknowledge(session, now, incident, actor, contact)
    if incident.closed_at is not None:
        return "Thank you. There is nothing more to do."
    if incident.kind == "left_on":
        return "Thank you. If it stays on, I will ask again later."
    return "Thank you. I may ask again later."


def _acknowledge(session: Session, now: int, incident: Incident, actor: str, contact: Contact | None) -> str:
    home = session.get_one(Home, incident.home_id)
    zone = home.settings.zone
    if incident.closed_at is not None:
        return _already_closed(now, home, incident)
    if incident.acknowledged_at is not None:
        when = spoken_when(incident.acknowledged_at, now, zone)
        return f"{incident.acknowledged_by} already answered at {when}. {_coming_back(now, home, incident)}"
    incident.next_step_at = fit_moment(incident, now + pace_of(incident, home.care).comes_back, zone)
    coming_back = _coming_back(now, home, incident)
    doing = "has answered" if contact and contact.is_resident else "is looking into it"
    words = titled(
        home,
        f"{actor} {doing}",
        f'{actor} answered the alert "{subject_of(incident, home)}" at {spoken_when(now, now, zone)}.',
        coming_back,
    )
    to_resident = Words(f"{actor} may be in touch", f"{actor} has been told, and may ring or call round.")
    tell_those_told(session, now, home, incident, words, to_resident, but=contact)
    incident.acknowledged_at, incident.acknowledged_by, incident.awaited_message_id = now, actor, None
    incident.acknowledged_by_contact = contact.id if contact else None
    audit_incident(session, now, incident, "acknowledged", actor=actor)
    return f"Thank you. Nobody else will be asked for now. {coming_back}"


def record_outcome(
    session: Session,
    now: int,
    incident: Incident,
    actor: str,
    outcome: Outcome,
    note: str = "",
    *,
    contact: Contact | None = None,
) -> str:
    """One that has closed by itself still takes an outcome, for the record."""
    note = _checked(outcome, note)
    if incident.kind == "test":
        return _answer_test(session, now, incident, actor)
    reply = _record_outcome(session, now, incident, actor, outcome, note, contact)
    return "Thank you for letting me know." if contact and contact.is_resident else reply


def _record_outcome(
    session: Session,
    now: int,
    incident: Incident,
    actor: str,
    outcome: Outcome,
    note: str,
    contact: Contact | None,
) -> str:
    home = session.get_one(Home, incident.home_id)
    if incident.outcome is not None and incident.closed_at is not None:
        return f"{_already_closed(now, home, incident)} Its outcome stands: {OUTCOMES[incident.outcome]}."
    incident.outcome, incident.note = outcome, note or None
    audit_incident(session, now, incident, "outcome recorded", outcome, actor)
    if incident.closed_at is not None:
        return f"{_already_closed(now, home, incident)} The outcome has been added to its record."
    news = f'{actor} has closed the alert "{subject_of(incident, home)}": {OUTCOMES[outcome]}.'
    words = titled(home, f"Closed by {actor}", news, note and f"Their note: {note}")
    close(session, now, home, incident, "outcome", words, actor, contact)
    reply = "Thank you. The alert is closed."
    if holds_for := outcome_holds_for(incident):
        reply += f" If the monitor sees no change in {spoken_duration(holds_for)}, it will ask again."
    return reply + (" For a longer absence, set away mode." if outcome == "away" else "")


def send_test(session: Session, now: int, home: Home, actor: str, contact_id: int | None = None) -> Incident:
    contacts = [own for own in reachable_contacts(session, home.id) if contact_id in (None, own.id)]
    if not contacts:
        which = "no contact" if contact_id is None else "no such contact"
        raise InputError(f"this home has {which} with an address; add one first")
    words = testing(home, actor, now)
    incident = Incident(
        home_id=home.id,
        kind="test",
        raised_at=now,
        opened_at=now,
        message="This is only a test.",
        next_step_at=now + _TEST_LASTS,
    )
    session.add(incident)
    session.flush()
    for contact in contacts:
        post(session, now, contact, words.title, words.body, incident_id=incident.id, asks_for_answer=True)
    audit_incident(session, now, incident, "test sent", actor=actor)
    return incident


def _answer_test(session: Session, now: int, incident: Incident, actor: str) -> str:
    """The others' messages still go: each of them is being tested too."""
    audit_incident(session, now, incident, "acknowledged", actor=actor)
    if incident.closed_at is None:
        incident.acknowledged_at, incident.acknowledged_by = now, actor
        mark_closed(session, now, incident, "answered", actor)
    return "Thank you. That was only a test, and your answer arrived."


def _already_closed(now: int, home: Home, incident: Incident) -> str:
    return (
        f"This alert was already closed at {spoken_when(incident.closed_at or now, now, home.settings.zone)}."
    )


def _coming_back(now: int, home: Home, incident: Incident) -> str:
    when = spoken_when(incident.next_step_at or now, now, home.settings.zone)
    unless = "there is a sign of life" if incident.kind == "no_activity" else "it ends"
    return f"The alert comes back at {when} unless {unless} or an outcome is recorded."


def _checked(outcome: str, note: str) -> str:
    if outcome not in OUTCOMES:
        raise InputError(f"that is not an outcome; give one of {', '.join(OUTCOMES)}")
    if len(note) > LONGEST_NOTE:
        raise InputError(f"a note has at most {LONGEST_NOTE:,} characters; shorten it")
    if any(character == "\0" or "\ud800" <= character <= "\udfff" for character in note):
        raise InputError("the note holds a character that is not text; type it again")
    return note.strip()
