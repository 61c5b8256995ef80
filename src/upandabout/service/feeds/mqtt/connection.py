"""One broker, for any number of feeds. One thread listens, and never waits for the other, which stores."""

import logging
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from threading import Event, Lock, Thread

from upandabout.service.context import Context, FeedState
from upandabout.service.feeds.connection import Connection
from upandabout.service.feeds.mqtt.config import Broker
from upandabout.service.feeds.mqtt.keeping import Keeper
from upandabout.service.feeds.mqtt.listening import Listener
from upandabout.service.feeds.mqtt.problems import TOO_MUCH_HELD, LinkError, lost_connection
from upandabout.service.feeds.mqtt.routing import Router
from upandabout.service.feeds.mqtt.served import Served, enrolled
from upandabout.service.store.database import StoreUnavailableError
from upandabout.service.store.homes import Feed

STORE_EVERY_S = 0.25
_FIRST_RETRY_S, _LAST_RETRY_S, _STEADY_AFTER_S, _CLOSES_WITHIN_S = 0.1, 3.0, 10, 4
_log = logging.getLogger(__name__)


class MqttConnection(Connection):
    def __init__(self, context: Context, broker: Broker) -> None:
        super().__init__(context)
        self._broker, self._keeper = broker, Keeper(context)
        self._router = Router(self._keeper)
        self._wanted: frozenset[int] = frozenset()
        self._feeds: Mapping[int, Served] = {}
        """Replaced whole, by the storing thread."""
        self._client: str | None = None
        self._listener: Listener | None = None
        self._problem: str | None = None
        self._closing, self._showing = Event(), Lock()
        self._listening = Thread(target=self._listen, name="mqtt listening", daemon=True)
        self._storing = Thread(target=self._store, name="mqtt storing", daemon=True)

    def serve(self, feeds: Sequence[Feed]) -> None:
        with self._showing:
            before, self._wanted = self._wanted, frozenset(feed.id for feed in feeds)
            for feed_id in before - self._wanted:
                self.context.feed_states.pop(feed_id, None)
        if self._storing.ident is None:
            self._storing.start()

    def close(self) -> None:
        self._closing.set()
        limit = time.monotonic() + _CLOSES_WITHIN_S
        for thread in (self._storing, self._listening):
            if thread.ident is not None:
                thread.join(max(limit - time.monotonic(), 0))
        with self._showing:
            for feed_id in self._wanted:
                self.context.feed_states.pop(feed_id, None)

    def _store(self) -> None:
        enrolled_for: frozenset[int] = frozenset()
        while True:
            is_last = self._closing.is_set()
            try:
                self._keeper.store()
                if (wanted := self._wanted) != enrolled_for and not is_last:
                    self._enrol(wanted)
                    enrolled_for = wanted
                if listener := self._listener:
                    listener.announcer.look()
                self._keeper.is_failing = False
            except Exception as error:
                if not self._keeper.is_failing and not isinstance(error, StoreUnavailableError):
                    _log.exception("MQTT readings cannot be stored")
                self._keeper.is_failing = True
                if listener := self._listener:
                    listener.announcer.withdraw()
            if is_last:
                return
            self._closing.wait(STORE_EVERY_S)

    def _enrol(self, wanted: frozenset[int]) -> None:
        with self.context.store.write() as session:
            added = enrolled(session, wanted - self._feeds.keys(), self._client)
        kept = {feed.id: feed for feed in self._feeds.values() if feed.id in wanted}
        self._feeds = kept | {feed.id: feed for feed in added}
        if added and self._client is None:
            self._client = added[0].memory["client"]
            self._listening.start()

    def _listen(self) -> None:
        rest = 0.0
        while not self._closing.wait(rest):
            listener, began = (
                Listener(self.context, self._client or "", self._router, self._keeper),
                time.monotonic(),
            )
            try:
                self._stay(listener)
            except Exception as error:
                self._lost(lost_connection(error, listener.link.is_accepted))
            finally:
                self._listener = None
                listener.link.release()
            was_steady = time.monotonic() - began > _STEADY_AFTER_S and listener.link.is_accepted
            rest = _FIRST_RETRY_S if was_steady else min(max(2 * rest, _FIRST_RETRY_S), _LAST_RETRY_S)

    def _stay(self, listener: Listener) -> None:
        if self._keeper.is_full:
            raise LinkError(TOO_MUCH_HELD)
        listener.connect(self._broker, self._feeds)
        self._listener = listener
        while not self._closing.is_set() and listener.can_serve(feeds := self._feeds):
            listener.turn(feeds)
            if states := listener.changed_states():
                self._problem = None
                self._show(states)
        if self._closing.is_set():
            self._storing.join(_CLOSES_WITHIN_S)
            with suppress(StoreUnavailableError):
                if not self._storing.is_alive() and not self._keeper.is_failing:
                    self._keeper.store()
            listener.serve({key: feed for key, feed in self._feeds.items() if key in self._wanted})
        listener.announcer.withdraw()
        listener.send_due()
        listener.link.leave(for_good=not self._wanted)

    def _lost(self, problem: str) -> None:
        if problem != self._problem and self._feeds:
            _log.warning("MQTT feed %d, and any others on its broker: %s", min(self._feeds), problem)
        self._problem = problem
        is_holding = self._keeper.stored < self._keeper.added
        self._show(dict.fromkeys(self._feeds, FeedState(False, problem, catching_up=is_holding)))

    def _show(self, states: Mapping[int, FeedState]) -> None:
        with self._showing:
            self.context.feed_states.update({key: own for key, own in states.items() if key in self._wanted})
