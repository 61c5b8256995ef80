"""News of an incident goes only to those who heard of it."""

from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from upandabout.model.clock import HOUR, MINUTE
from upandabout.service.incidents.urgency import fit_moment
from upandabout.service.messages.outbox import cancel_waiting, post
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Contact, FollowUp, Incident, Words
from upandabout.service.store.messages import Message

_NEWS_KEEPS = 12 * HOUR
_LONGEST_FLIGHT, _LOOK_AGAIN = 10 * MINUTE, 5


def tell_those_told(
    session: Session,
    now: int,
    home: Home,
    incident: Incident,
    words: Words,
    to_resident: Words,
    but: Contact | None = None,
) -> set[int]:
    """Whatever has not yet gone out is cancelled, as this overtakes it. Gives the contacts who are told."""
    asks = session.execute(
        select(Message.id, Message.contact_id, Message.delivery).where(
            Message.incident_id == incident.id, Message.asks_for_answer, Message.contact_id.is_not(None)
        )
    ).all()
    told = {ask.contact_id for ask in asks if ask.delivery == "sent"} | {incident.acknowledged_by_contact}
    told |= set(incident.also_told)
    left_out = {None, but.id if but else None}
    latest = {ask.contact_id: ask.id for ask in sorted(asks) if ask.contact_id not in told | left_out}
    cancel_waiting(session, incident.id)
    news = FollowUp(tuple(latest.values()), words, to_resident, now + _LONGEST_FLIGHT)
    _post(session, now, home, incident, news, told - left_out)
    _look_again(incident, now, news)
    return set(filter(None, told - left_out))


def follow_up(session: Session, now: int, home: Home, incident: Incident) -> None:
    """A message that is cancelled in flight still arrives, and must not be the last word."""
    if (news := incident.follow_up) is None:
        return
    arrived = select(Message.id, Message.contact_id).where(
        Message.id.in_(news.message_ids), Message.delivery == "sent"
    )
    contacts = dict(session.execute(arrived).all())
    _post(session, now, home, incident, news, set(contacts.values()))
    unknown = tuple(own for own in news.message_ids if own not in contacts)
    _look_again(incident, now, replace(news, message_ids=unknown))


def _look_again(incident: Incident, now: int, news: FollowUp) -> None:
    is_wanted = news.message_ids and now < news.until
    incident.follow_up, incident.follow_up_at = (news, now + _LOOK_AGAIN) if is_wanted else (None, None)


def _post(
    session: Session, now: int, home: Home, incident: Incident, news: FollowUp, contact_ids: set[int | None]
) -> None:
    not_before = fit_moment(incident, now, home.settings.zone)
    for contact in session.scalars(select(Contact).where(Contact.id.in_(contact_ids)).order_by(Contact.id)):
        words = news.to_resident if contact.is_resident else news.words
        post(
            session,
            now,
            contact,
            words.title,
            words.body,
            incident_id=incident.id,
            worth_for=_NEWS_KEEPS,
            not_before=not_before,
        )
