"""One contact's turn: a try at all that waits for them, along every route, and the record of it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import exists, or_, select
from sqlalchemy.orm import Session

from upandabout.model.clock import MINUTE
from upandabout.service.messages.answering import how_to_acknowledge, with_home_tag
from upandabout.service.messages.couriers import Errand, Letter
from upandabout.service.messages.links import LINK_LASTS, make_link
from upandabout.service.messages.passing_on import try_next_carer
from upandabout.service.messages.routes import routes_to
from upandabout.service.options import ServiceOptions
from upandabout.service.store.incidents import Contact
from upandabout.service.store.messages import Delivery, Message

_log = logging.getLogger(__name__)
KEEPS_FAILING_AFTER = 3
"""Attempts."""
_FIRST_WAIT_S, _LONGEST_URGENT_WAIT_S, _LONGEST_WAIT_S = 2, MINUTE, 5 * MINUTE


@dataclass
class Turn:
    message_ids: list[int]
    errands: list[Errand]
    secrets: dict[int, tuple[str, int]]
    """Of its links by message, each with when it was made."""
    recorded: set[int] = field(default_factory=set)
    """Those that the store knows to be sent."""

    def is_done(self) -> bool:
        return all(errand.is_done for errand in self.errands)

    def delivered(self) -> set[int]:
        results = (result for errand in self.errands for result in errand.results.copy().items())
        return {message_id for message_id, failure in results if failure is None}


def begin_turn(
    session: Session, now: int, contact_id: int, options: ServiceOptions, earlier: dict[int, tuple[str, int]]
) -> Turn:
    """A retry carries the link of an `earlier` try, so that a long outage does not fill the table."""
    contact = session.get(Contact, contact_id)
    if contact is None:
        return Turn([], [], {})
    messages, secrets = _queue(session, now, contact_id), {}
    for message in messages:
        if message.asks_for_answer and message.incident_id is not None and options.public_url:
            kept = earlier.get(message.id)
            if kept is None or now - kept[1] > LINK_LASTS // 3:
                kept = make_link(session, now, message.incident_id, contact_id), now
            secrets[message.id] = kept

    routes = routes_to(contact, options)
    has_telegram = any(route.takes_replies for route in routes)
    elsewhere = exists().where(Contact.telegram_id == contact.telegram_id, Contact.home_id != contact.home_id)
    has_other_homes = has_telegram and bool(session.scalar(select(elsewhere)))
    errands = [Errand(route, [], any(message.asks_for_answer for message in messages)) for route in routes]
    for message in messages:
        link = f"{options.public_url}/ack/{secrets[message.id][0]}" if message.id in secrets else None
        keeps_failing = message.attempts >= KEEPS_FAILING_AFTER
        for errand in errands:
            body = message.body
            if message.asks_for_answer:
                body += f"\n\n{how_to_acknowledge(errand.route, link, has_telegram, has_other_homes)}"
            if errand.route.takes_replies:
                body = with_home_tag(body, contact.home_id)
            errand.letters.append(
                Letter(message.id, message.title, body, message.asks_for_answer, keeps_failing)
            )
    return Turn([message.id for message in messages], errands, secrets)


def _queue(session: Session, now: int, contact_id: int) -> Sequence[Message]:
    """With those that are resting after a failure, so that a later one does not pass them."""
    is_released = or_(Message.next_attempt_at <= now, Message.attempts > 0)
    waiting = select(Message).where(
        Message.contact_id == contact_id, Message.delivery == "waiting", is_released
    )
    messages = session.scalars(waiting.order_by(Message.id)).all()
    for message in messages:
        if message.expires_at <= now:
            _settle(message, "failed")
            message.problem = message.problem or "it expired before it could be tried"
    return [message for message in messages if message.delivery == "waiting"]


def _settle(message: Message, delivery: Delivery) -> None:
    message.delivery, message.next_attempt_at = delivery, None


def record_turn(session: Session, now: int, turn: Turn, delivered: set[int], is_done: bool) -> None:
    """A delivery is recorded at once; failures when every route has been heard from."""
    for message in session.scalars(select(Message).where(Message.id.in_(turn.message_ids))):
        if message.id in delivered and message.delivery != "sent":
            _settle(message, "sent")
            message.sent_at, message.problem = now, None
        if is_done and message.delivery in ("sent", "waiting"):
            _note_problem(message, turn)
        if is_done and message.delivery == "waiting":
            if not message.attempts:
                try_next_carer(session, now, message)
            _put_off(message, now, is_overtaken=message.id < max(delivered, default=0))


def _note_problem(message: Message, turn: Turn) -> None:
    failures = [(errand.route, fault) for errand in turn.errands if (fault := errand.results.get(message.id))]
    problem = "; ".join(f"{route.shown}: {failure.reason}" for route, failure in failures)
    message.problem = (problem or None) if turn.errands else "the contact has no address"
    message.dead_servers = tuple(route.server for route, failure in failures if failure.server_is_down)
    if message.problem and not message.attempts:
        reasons = "; ".join(failure.reason for _, failure in failures) or message.problem
        _log.warning(
            "home %d: an address of contact %s failed: %s", message.home_id, message.contact_id, reasons
        )


def _put_off(message: Message, now: int, is_overtaken: bool) -> None:
    longest = _LONGEST_URGENT_WAIT_S if message.asks_for_answer else _LONGEST_WAIT_S
    wait = min(_FIRST_WAIT_S << min(message.attempts, 10), longest)
    message.attempts += 1
    message.next_attempt_at = min(now + wait, message.expires_at)
    # An old all-clear that came after a new alert would be read as its answer.
    if is_overtaken and not message.asks_for_answer:
        _settle(message, "failed")
