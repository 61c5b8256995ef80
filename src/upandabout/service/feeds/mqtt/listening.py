"""The listening thread's work during one link: messages in; acknowledgements and announcements out."""

import time
from collections.abc import Mapping
from dataclasses import replace

from upandabout.service.context import Context, FeedState
from upandabout.service.feeds.mqtt import discovery
from upandabout.service.feeds.mqtt.announcing import Announcer
from upandabout.service.feeds.mqtt.config import Broker
from upandabout.service.feeds.mqtt.keeping import Keeper
from upandabout.service.feeds.mqtt.link import Link
from upandabout.service.feeds.mqtt.payloads import Message, Origin
from upandabout.service.feeds.mqtt.problems import NO_DATABASE, TOO_MUCH_HELD, LinkError
from upandabout.service.feeds.mqtt.routing import Router
from upandabout.service.feeds.mqtt.served import Served
from upandabout.service.feeds.mqtt.states import state_of

WAIT_S = 0.2
_SWEEP_EVERY, _LONGEST_PAUSE_S = 10, 60


class Listener:
    def __init__(self, context: Context, client: str, router: Router, keeper: Keeper) -> None:
        self._context, self._client, self._router, self._keeper = context, client, router, keeper
        self.link, self.announcer = Link(client, self._take), Announcer(context, client)
        self.feeds: Mapping[int, Served] = {}
        self._swept_at, self._turned_at = context.now(), time.time()
        self._was_in_backlog = self._was_held_up = self._has_had_backlog = False
        self._caught_up_at = 0
        """The keeper's count at the end of the backlog."""
        self._shown: object = None
        self._shown_at = 0.0

    def connect(self, broker: Broker, feeds: Mapping[int, Served]) -> None:
        for source in self._router.all_sources():
            source.device.disconnected()
        self._router.serve(feeds, self._context.now())
        self.link.connect(
            broker, discovery.availability(self._client, "offline") if _announce(feeds) else None
        )
        self._turned_at = time.time()

    def can_serve(self, feeds: Mapping[int, Served]) -> bool:
        """A last will can only be left on connecting."""
        return feeds is self.feeds or self.link.has_will or not _announce(feeds)

    def turn(self, feeds: Mapping[int, Served]) -> None:
        link, keeper = self.link, self._keeper
        if keeper.is_full:
            raise LinkError(TOO_MUCH_HELD)
        if link.is_accepted and feeds is not self.feeds:
            self.serve(feeds)
        self.send_due()
        link.exchange(WAIT_S)
        self._turned_at = time.time()
        if self._was_in_backlog and not link.is_in_backlog:
            self._caught_up_at = keeper.added
        self._was_in_backlog = link.is_in_backlog
        if abs((now := self._context.now()) - self._swept_at) >= _SWEEP_EVERY and not link.is_in_backlog:
            self._router.repeat_unchanged(now)
            self._swept_at, self._router.has_news = now, True

    def serve(self, feeds: Mapping[int, Served]) -> None:
        self._router.serve(feeds, self._context.now())
        self.announcer.serve(feeds.values())
        self.link.follow(self._router.routes.keys() | self.announcer.topics)
        self.feeds, self._router.has_news = feeds, True

    def send_due(self) -> None:
        is_failing = self._keeper.is_failing
        self.link.acknowledge(self._keeper.stored, self._was_held_up)
        self._was_held_up = is_failing
        while self.announcer.due:
            self.link.publish(self.announcer.due.popleft())

    def changed_states(self) -> dict[int, FeedState]:
        """Empty if nothing has happened that could change one."""
        link, keeper, router = self.link, self._keeper, self._router
        is_behind = link.is_in_backlog or keeper.stored < self._caught_up_at or keeper.is_slow
        shown = is_behind, keeper.is_failing, not link.awaited, link.refused_announcements, keeper.refusals
        # One flapping device must not cost a pass over every feed for each of its messages.
        is_news_due = router.has_news and time.monotonic() - self._shown_at > 2 * WAIT_S
        if shown == self._shown and not is_news_due:
            return {}
        self._shown_at = time.monotonic()
        self._shown, router.has_news, now = shown, False, self._context.now()
        if keeper.is_failing:
            return dict.fromkeys(self.feeds, FeedState(True, NO_DATABASE, catching_up=True))
        states = {
            key: state_of(feed, router.sources[key], link, keeper, now) for key, feed in self.feeds.items()
        }
        return {key: replace(own, catching_up=True) for key, own in states.items()} if is_behind else states

    def _take(self, topic: str, payload: bytes, origin: Origin) -> int:
        if time.time() - self._turned_at > _LONGEST_PAUSE_S:
            raise LinkError("This computer was paused, so what waited on the connection is of unknown age.")
        if origin == "live" and self._has_had_backlog:
            # The broker drops what does not fit its queue, so the backlog may not end with the last change.
            for source in self._router.all_sources():
                source.device.lose_track()
        if origin != "retained":
            self._has_had_backlog = origin == "backlog"
        message = Message(topic, payload, self._context.now(), origin)
        is_for_announcer = self.announcer.hears(message)
        if route := self._router.routes.get(topic):
            self._router.deliver(route, message)
        elif not is_for_announcer and self.feeds:  # The session remembers a feed that has gone.
            self.link.unsubscribe([topic])
        return self._keeper.added


def _announce(feeds: Mapping[int, Served]) -> bool:
    return any(feed.config.discovery for feed in feeds.values())
