"""The brokers and servers that a home's readings are fetched from."""

from typing import Annotated, Any

from fastapi import Body

from upandabout.service.context import Context, FeedState
from upandabout.service.feeds import registry
from upandabout.service.feeds.kinds import AnyFeedConfig, config_of
from upandabout.service.store import homes as rows
from upandabout.web.calls import Call, PathId, row_of
from upandabout.web.roles import READERS, api_router
from upandabout.web.shapes import Answer, Page

router = api_router("feeds")


class Feed(Answer):
    id: int
    kind: str
    config: dict[str, Any]
    """As it was added, less its secrets."""
    connected: bool
    catching_up: bool
    """While it fetches what it missed."""
    problem: str | None


def _shown(feed: rows.Feed, context: Context) -> Feed:
    state = context.feed_states.get(feed.id, FeedState(connected=False))
    return Feed(id=feed.id, kind=feed.kind, config=config_of(feed).shown(), **vars(state))


@router.get("/feeds", summary="List the feeds, and whether each is connected", openapi_extra=READERS)
def list_feeds(home_id: PathId, call: Call) -> Page[Feed]:
    with call.looking_at(home_id) as (session, _):
        return Page.whole([_shown(feed, call.context) for feed in registry.feeds_of(session, home_id)])


@router.post("/feeds", summary="Add a feed", status_code=201)
def add_feed(
    home_id: PathId, call: Call, config: Annotated[AnyFeedConfig, Body(discriminator="kind")]
) -> Feed:
    """It connects within moments. To change one, add the new and remove the old."""
    with call.changing(home_id) as (session, home):
        return _shown(registry.add_feed(session, call.now, home, call.actor, config), call.context)


@router.delete("/feeds/{feed_id}", summary="Remove a feed, and keep its readings", status_code=204)
def remove_feed(home_id: PathId, feed_id: PathId, call: Call) -> None:
    with call.changing(home_id) as (session, home):
        registry.remove_feed(session, call.now, row_of(session, home, rows.Feed, feed_id), call.actor)
