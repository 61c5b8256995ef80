"""Links that let one contact acknowledge one incident. Only their digests are stored."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from upandabout.model.clock import DAY
from upandabout.service.store.messages import Link
from upandabout.service.tokens import digest_of, new_secret

LINK_LASTS = 3 * DAY


def make_link(session: Session, now: int, incident_id: int, contact_id: int) -> str:
    """Its secret."""
    session.execute(delete(Link).where(Link.contact_id == contact_id, Link.expires_at <= now))
    secret, expires_at = new_secret(), now + LINK_LASTS
    session.add(
        Link(digest=digest_of(secret), incident_id=incident_id, contact_id=contact_id, expires_at=expires_at)
    )
    return secret


def find_link(session: Session, now: int, secret: str) -> Link | None:
    link = session.get(Link, digest_of(secret))
    return link if link and now < link.expires_at else None
