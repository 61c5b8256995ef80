"""Contacts whose latest message failed at one of their addresses, or at all of them."""

from sqlalchemy import ColumnElement, Select, exists, or_, select, update
from sqlalchemy.orm import Session, aliased

from upandabout.service.store.messages import Message

_SINCE_CHANGED = "before the addresses were changed: "


def _was_tried(message: type[Message]) -> ColumnElement[bool]:
    return or_(message.attempts > 0, message.delivery == "sent")


_HAS_PROBLEM = Message.problem.is_not(None) & ~Message.problem.startswith(_SINCE_CHANGED)


def latest_failures() -> Select[Message]:
    """At most one for each contact."""
    later = aliased(Message)
    is_outdated = exists().where(
        later.contact_id == Message.contact_id, later.id > Message.id, _was_tried(later)
    )
    return select(Message).where(
        _HAS_PROBLEM, Message.contact_id.is_not(None), _was_tried(Message), ~is_outdated
    )


def start_afresh(session: Session, now: int, contact_id: int) -> None:
    """For new addresses. The old failures stay on record, and what was failing is tried at once."""
    theirs = update(Message).where(Message.contact_id == contact_id)
    session.execute(theirs.where(_HAS_PROBLEM).values(problem=_SINCE_CHANGED + Message.problem))
    resting = theirs.where(Message.delivery == "waiting", Message.attempts > 0)
    session.execute(resting.values(next_attempt_at=now, dead_servers=()))
