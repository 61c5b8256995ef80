"""Adding and removing a home's feeds. The feeds job notices, and connects."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from upandabout.model.errors import InputError
from upandabout.service.audit import audit
from upandabout.service.feeds.connection import FeedConfig
from upandabout.service.store.homes import Feed, Home

MOST_FEEDS = 200


def feeds_of(session: Session, home_id: int) -> list[Feed]:
    return list(session.scalars(select(Feed).where(Feed.home_id == home_id).order_by(Feed.id)))


def add_feed(session: Session, now: int, home: Home, actor: str, config: FeedConfig) -> Feed:
    stored, others = config.model_dump(mode="json"), feeds_of(session, home.id)
    if len(others) >= MOST_FEEDS:
        raise InputError(f"a home has at most {MOST_FEEDS} feeds; remove one first")
    if same := next((feed for feed in others if feed.config == stored), None):
        raise InputError(f"this home has that feed already, as feed {same.id}")
    session.add(feed := Feed(home_id=home.id, kind=stored["kind"], config=stored))
    session.flush()
    audit(session, now, actor, "added a feed", home.id, _mention(feed))
    return feed


def remove_feed(session: Session, now: int, feed: Feed, actor: str) -> None:
    """The readings that it brought stay."""
    audit(session, now, actor, "removed a feed", feed.home_id, _mention(feed))
    session.delete(feed)


def _mention(feed: Feed) -> str:
    return f"{feed.kind} (feed {feed.id})"
