"""All the Home Assistant feeds: a watcher each, and one thread that stores what they hold."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from threading import Event, Thread

from upandabout.service.context import Context
from upandabout.service.feeds.connection import Connection
from upandabout.service.feeds.home_assistant.keeper import Keeper
from upandabout.service.feeds.home_assistant.watcher import Watcher
from upandabout.service.store.database import StoreUnavailableError
from upandabout.service.store.homes import Feed

_log = logging.getLogger(__name__)
STORE_EVERY_S, _WIND_DOWN_S = 0.25, 3


class HomeAssistants(Connection):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._keeper, self._closing = Keeper(context), Event()
        self._watchers: dict[int, Watcher] = {}
        self._storer = Thread(target=self._keep_storing, name="home assistant", daemon=True)
        self._storer.start()

    def serve(self, feeds: Sequence[Feed]) -> None:
        for gone in self._watchers.keys() - {feed.id for feed in feeds}:
            self._watchers.pop(gone).stop()
            self._keeper.refusals.pop(gone, None)
        for feed in feeds:
            if feed.id not in self._watchers:
                self._watchers[feed.id] = Watcher(self.context, self._keeper, feed)

    def close(self) -> None:
        self.serve([])
        self._closing.set()
        self._storer.join(_WIND_DOWN_S)

    def _keep_storing(self) -> None:
        is_last = is_failing = was_behind = False
        while not is_last:
            is_last = self._closing.wait(STORE_EVERY_S)
            try:
                with suppress(StoreUnavailableError):
                    self._keeper.store()
                is_failing = False
            except Exception:
                if not is_failing:
                    _log.exception("Home Assistant's readings cannot be stored")
                is_failing = True
            if was_behind != (was_behind := self._keeper.is_behind):
                for watcher in list(self._watchers.values()):
                    watcher.show()
