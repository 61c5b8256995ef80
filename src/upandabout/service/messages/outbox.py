"""Messages wait in the store, written in the same transaction as their cause."""

from sqlalchemy import ColumnElement, update
from sqlalchemy.orm import Session

from upandabout.model.clock import DAY
from upandabout.service.store.incidents import Contact
from upandabout.service.store.messages import Message


def post(
    session: Session,
    now: int,
    contact: Contact,
    title: str,
    body: str,
    *,
    incident_id: int | None = None,
    asks_for_answer: bool = False,
    worth_for: int = DAY,
    not_before: int = 0,
) -> Message:
    """Title and body are plain text."""
    first_attempt_at = max(now, not_before)
    message = Message(
        home_id=contact.home_id,
        contact_id=contact.id,
        incident_id=incident_id,
        asks_for_answer=asks_for_answer,
        title=title,
        body=body,
        created_at=now,
        expires_at=first_attempt_at + worth_for,
        next_attempt_at=first_attempt_at,
    )
    session.add(message)
    return message


def cancel_waiting(session: Session, incident_id: int) -> None:
    cancel_where(session, Message.incident_id == incident_id)


def cancel_where(session: Session, *conditions: ColumnElement[bool]) -> None:
    """Only those that still wait."""
    waiting = update(Message).where(Message.delivery == "waiting", *conditions)
    session.execute(waiting.values(delivery="cancelled", next_attempt_at=None))
