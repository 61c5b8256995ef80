"""What the store shows of work left undone, even while every job runs without an error."""

from collections import Counter

from sqlalchemy import exists, func, or_, select
from sqlalchemy.orm import Session

from upandabout.model.clock import MINUTE
from upandabout.service.incidents.contacts import carers
from upandabout.service.incidents.urgency import is_urgent
from upandabout.service.installation import service_options
from upandabout.service.messages.routes import routes_to
from upandabout.service.messages.turns import KEEPS_FAILING_AFTER
from upandabout.service.status import STALE_AFTER
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Contact, Incident
from upandabout.service.store.messages import Message

_OVERDUE, _STUCK = 2 * MINUTE, 5 * MINUTE
_MANY_CONTACTS = 0.1
"""Of all. Fewer than that, failing on a server that works, have bad addresses of their own."""


def why_alerts_may_fail(session: Session, now: int) -> str | None:
    failing = _failing_contacts(session)
    return _undone(session, now) or _unheard_alert(session, now, failing) or _outage(session, failing)


def _undone(session: Session, now: int) -> str | None:
    stale = now - STALE_AFTER
    homes_by_fault = {
        "cannot be judged": select(Home.id).where(Home.failing_since.is_not(None)),
        "has not been judged lately": select(Home.id).where(Home.judged_at < stale, Home.created_at < stale),
        "is overdue for judging": select(Home.id).where(Home.deadline < now - _OVERDUE),
        "has a chain of contacts that has stalled": select(Incident.home_id).where(
            Incident.next_step_at < now - _OVERDUE, Incident.closed_at.is_(None)
        ),
        "has a message stuck in the outbox": select(Message.home_id).where(
            Message.next_attempt_at < now - _STUCK
        ),
    }
    for fault, homes in homes_by_fault.items():
        if (home_id := session.scalar(homes.limit(1))) is not None:
            return f"home {home_id} {fault}"
    return None


def _failing_contacts(session: Session) -> dict[int | None, tuple[str, ...]]:
    """With the servers that were down. Only messages still being retried count, so a recovery shows."""
    retried = select(Message.contact_id, Message.dead_servers).where(
        Message.next_attempt_at > 0, Message.attempts >= KEEPS_FAILING_AFTER, Message.contact_id.is_not(None)
    )
    return dict(session.execute(retried).all())


def _unheard_alert(session: Session, now: int, failing: dict[int | None, tuple[str, ...]]) -> str | None:
    asks = select(Message.id).join(Contact).where(Message.incident_id == Incident.id, ~Contact.is_resident)
    was_heard = asks.where(Message.delivery == "sent").exists()
    failures = asks.with_only_columns(func.sum(Message.attempts)).scalar_subquery()
    has_failing_contact = exists().where(Contact.home_id == Incident.home_id, Contact.id.in_(failing))
    suspects = select(Incident, was_heard, failures).where(
        Incident.next_step_at > 0,
        Incident.closed_at.is_(None),
        Incident.acknowledged_at.is_(None),
        or_(~was_heard, has_failing_contact),
    )
    for incident, is_heard, failed in session.execute(suspects):
        if not is_urgent(incident):
            continue
        chain = {contact.id for contact in carers(session, incident.home_id)}
        all_fail = chain <= failing.keys() if chain else incident.opened_at < now - _OVERDUE
        if all_fail or (not is_heard and (failed or 0) >= KEEPS_FAILING_AFTER):
            return f"an alert of home {incident.home_id} reaches nobody"
    return None


def _outage(session: Session, failing: dict[int | None, tuple[str, ...]]) -> str | None:
    if not failing:
        return None
    options = service_options(session)
    contacts = session.scalars(select(Contact))
    servers_of: dict[int | None, set[str]] = {
        own.id: {route.server for route in routes} for own in contacts if (routes := routes_to(own, options))
    }
    if len(failing) >= min(len(servers_of), max(2, _MANY_CONTACTS * len(servers_of))):
        return "messages to too many of the contacts keep failing"
    users = Counter(server for servers in servers_of.values() for server in servers)
    suspects: dict[str, int] = {}
    for contact_id, dead in failing.items():
        for server in (own for own in dead if users[own] > 1):
            suspects[server] = max(suspects.get(server, 0), _failing_since(session, contact_id))
    if suspects.keys() - _delivered_since(session, suspects, servers_of):
        return "a server that several contacts rely on has stopped delivering: it is down, or refuses a login"
    return None


def _failing_since(session: Session, contact_id: int | None) -> int:
    """The start of their run of failures, or each new message to a wrong login would look like an outage."""
    theirs = Message.contact_id == contact_id
    last_sent = session.scalar(select(func.max(Message.sent_at)).where(theirs)) or 0
    run = select(func.min(Message.created_at)).where(
        theirs, Message.attempts > 0, Message.created_at >= last_sent
    )
    return session.scalar(run) or last_sent


def _delivered_since(
    session: Session, suspects: dict[str, int], servers_of: dict[int | None, set[str]]
) -> set[str]:
    if not suspects:
        return set()
    deliveries = (
        select(Message.contact_id, Message.dead_servers, func.max(Message.sent_at))
        .where(Message.sent_at >= min(suspects.values()))
        .group_by(Message.contact_id, Message.dead_servers)
    )
    return {
        server
        for contact_id, dead, sent_at in session.execute(deliveries)
        for server in servers_of.get(contact_id, set()).difference(dead)
        if server in suspects and (sent_at or 0) >= suspects[server]
    }
