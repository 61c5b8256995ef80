"""Keeps a connection open for each broker or server that the stored feeds name."""

from collections import defaultdict
from collections.abc import Hashable

from pydantic import ValidationError
from sqlalchemy import select

from upandabout.service.context import Context, FeedState
from upandabout.service.feeds.connection import Connection, FeedConfig
from upandabout.service.feeds.kinds import config_of
from upandabout.service.jobs import Job
from upandabout.service.store.homes import Feed

_REST_S = 1.0
_UNUSABLE = FeedState(
    connected=False, problem="Its settings can no longer be used; remove it and add it again."
)


class Feeds(Job):
    name = "feeds"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._served: set[int] = set()
        self._connections: dict[Hashable, Connection] = {}

    def step(self) -> float:
        with self.context.store.read() as session:
            stored = set(session.connection().scalars(select(Feed.id)))
            if stored == self._served:
                return _REST_S
            feeds = session.scalars(select(Feed).order_by(Feed.id)).all()
        by_link: dict[Hashable, list[tuple[Feed, FeedConfig]]] = defaultdict(list)
        for feed in feeds:
            try:
                config = config_of(feed)
            except ValidationError:
                self.context.feed_states[feed.id] = _UNUSABLE
            else:
                by_link[feed.kind, config.link()].append((feed, config))
        for link in self._connections.keys() - by_link.keys():
            # First no feeds, so that it takes back what it had published for them.
            self._connections[link].serve([])
            self._connections.pop(link).close()
        for link, sharing in by_link.items():
            if link not in self._connections:
                self._connections[link] = sharing[0][1].connection(self.context)
            self._connections[link].serve([feed for feed, _ in sharing])
        for gone in self._served - stored:
            self.context.feed_states.pop(gone, None)
        self._served = stored
        return _REST_S

    def close(self) -> None:
        for connection in self._connections.values():
            connection.close()
