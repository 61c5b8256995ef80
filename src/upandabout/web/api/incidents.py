"""Incidents, and answering them."""

from typing import Annotated

from fastapi import Query
from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from upandabout.service.incidents import actions
from upandabout.service.incidents.wording import incident_title
from upandabout.service.store import incidents as rows
from upandabout.service.store import messages
from upandabout.service.store.homes import Home
from upandabout.web.calls import Call, PathId, row_of
from upandabout.web.roles import CARERS, READERS, api_router
from upandabout.web.shapes import Answer, BodyId, Done, Moment, Page, Paging, Sent

router = api_router("incidents")
_MESSAGES_SHOWN = 200


class Message(Answer):
    id: int
    contact_id: int | None
    """Null once the contact is removed."""
    contact_name: str | None
    title: str
    body: str
    created_at: Moment
    delivery: messages.Delivery
    failed_attempts: int
    sent_at: Moment | None
    problem: str | None
    """Why an address failed at the last attempt."""


class Incident(Answer):
    id: int
    kind: rows.IncidentKind
    channel: str | None
    title: str
    message: str
    raised_at: Moment
    """When its alert was due."""
    opened_at: Moment
    next_step_at: Moment | None
    """When the next contact is told, or when an acknowledged incident comes back."""
    acknowledged_at: Moment | None
    acknowledged_by: str | None
    closed_at: Moment | None
    closure: rows.Closure | None
    outcome: rows.Outcome | None
    note: str | None


class IncidentWithMessages(Incident):
    messages: list[Message]
    """The last 200, oldest first."""


class Answered(Done):
    incident: IncidentWithMessages


class NewOutcome(Sent):
    outcome: rows.Outcome
    note: str = Field(default="", max_length=actions.LONGEST_NOTE)


class TestMessage(Sent):
    contact_id: BodyId | None = Field(default=None, description="Only this contact.")


def shown_incident(incident: rows.Incident, home: Home) -> Incident:
    return Incident.of(incident, home.settings.zone, title=incident_title(incident, home))


def _with_messages(session: Session, incident: rows.Incident, home: Home) -> IncidentWithMessages:
    sent = session.execute(
        select(messages.Message, rows.Contact.name)
        .outerjoin(rows.Contact, rows.Contact.id == messages.Message.contact_id)
        .where(messages.Message.incident_id == incident.id)
        .order_by(messages.Message.id.desc())
        .limit(_MESSAGES_SHOWN)
    ).all()
    shown = [
        Message.of(message, home.settings.zone, contact_name=name, failed_attempts=message.attempts)
        for message, name in reversed(sent)
    ]
    return IncidentWithMessages(**dict(shown_incident(incident, home)), messages=shown)


@router.get("/incidents", summary="List incidents, newest first", openapi_extra=READERS)
def list_incidents(
    home_id: PathId,
    call: Call,
    paging: Paging,
    is_open: Annotated[bool | None, Query(alias="open", description="Only open, or only closed.")] = None,
) -> Page[IncidentWithMessages]:
    wanted = select(rows.Incident).where(rows.Incident.home_id == home_id).order_by(rows.Incident.id.desc())
    if is_open is not None:
        wanted = wanted.where(
            rows.Incident.closed_at.is_(None) if is_open else rows.Incident.closed_at.is_not(None)
        )
    with call.looking_at(home_id) as (session, home):
        return paging.page(session, wanted, lambda incident: _with_messages(session, incident, home))


@router.get("/incidents/{incident_id}", summary="Read an incident", openapi_extra=READERS)
def read_incident(home_id: PathId, incident_id: PathId, call: Call) -> IncidentWithMessages:
    with call.looking_at(home_id) as (session, home):
        return _with_messages(session, row_of(session, home, rows.Incident, incident_id), home)


@router.post("/incidents/{incident_id}/acknowledge", summary="Acknowledge an incident", openapi_extra=CARERS)
def acknowledge_incident(home_id: PathId, incident_id: PathId, call: Call) -> Answered:
    """The chain pauses. The incident comes back unless a sign of life or an outcome follows."""
    with call.changing(home_id) as (session, home):
        incident = row_of(session, home, rows.Incident, incident_id)
        said = actions.acknowledge(session, call.now, incident, call.actor)
        return Answered(message=said, incident=_with_messages(session, incident, home))


@router.post("/incidents/{incident_id}/outcome", summary="Record an outcome", openapi_extra=CARERS)
def record_outcome(home_id: PathId, incident_id: PathId, call: Call, new: NewOutcome) -> Answered:
    """That closes the incident."""
    with call.changing(home_id) as (session, home):
        incident = row_of(session, home, rows.Incident, incident_id)
        said = actions.record_outcome(session, call.now, incident, call.actor, new.outcome, new.note)
        return Answered(message=said, incident=_with_messages(session, incident, home))


@router.post("/test-message", summary="Send a test message", status_code=202, openapi_extra=CARERS)
def send_test_message(home_id: PathId, call: Call, test: TestMessage | None = None) -> IncidentWithMessages:
    """It is an incident of the kind `test`. Read that to see who was reached."""
    with call.changing(home_id) as (session, home):
        incident = actions.send_test(session, call.now, home, call.actor, test.contact_id if test else None)
        session.flush()
        return _with_messages(session, incident, home)
