"""Keeps Home Assistant told, for the length of one link."""

import time
from collections import deque
from collections.abc import Iterable, Set
from typing import NamedTuple

from sqlalchemy import select

from upandabout.service.context import Context
from upandabout.service.feeds.mqtt import discovery
from upandabout.service.feeds.mqtt.discovery import Publication
from upandabout.service.feeds.mqtt.payloads import Message
from upandabout.service.feeds.mqtt.served import Served
from upandabout.service.status import status_of
from upandabout.service.store.homes import Home

LOOK_EVERY_S, _REFRESH_S = 1.0, 30
_SUBSCRIBED_AFTER_S = 3
"""Home Assistant listens for a sensor's state only once it has read the config."""


class _Told(NamedTuple):
    name: str
    version: tuple[int, int]
    again_at: float


class Announcer:
    """`look` reads the store, on its own thread. The rest is for the listening thread, which sends `due`."""

    def __init__(self, context: Context, client: str) -> None:
        self._context, self._client = context, client
        self.due: deque[Publication] = deque()
        self._homes: Set[tuple[int, str]] = set()
        """Each with its discovery prefix."""
        self._config_topics: set[str] = set()
        self._told: dict[tuple[int, str], _Told] = {}
        self._word, self._look_at = "", 0.0
        self.topics: set[str] = set()
        """Those to subscribe to."""

    def serve(self, feeds: Iterable[Served]) -> None:
        homes = {(feed.home_id, feed.config.discovery_prefix) for feed in feeds if feed.config.discovery}
        topics = {
            topic
            for home, prefix in homes
            for topic in discovery.config_topics(self._client, prefix, home).values()
        }
        self.due.extend(map(discovery.removal, self._config_topics - topics))
        self._homes, self._config_topics, self._look_at = homes, topics, 0
        for _, prefix in homes:
            self.topics |= {discovery.birth_topic(prefix), discovery.config_filter(self._client, prefix)}
        if not homes:
            self._say("")

    def hears(self, message: Message) -> bool:
        """Whether the message was for it."""
        if message.topic in self.topics:
            if message.payload == b"online":
                self._told, self._look_at = {}, 0
            return True
        is_own_config = f"/sensor/{self._client}/" in message.topic and message.topic.endswith("/config")
        # That of a home which went while we were away.
        if is_own_config and message.payload and message.topic not in self._config_topics:
            self.due.append(discovery.removal(message.topic))
        return is_own_config

    def withdraw(self) -> None:
        """Marks the sensors unavailable."""
        self._told, self._look_at = {}, 0
        self._say("offline" if self._homes else "")

    def look(self) -> None:
        homes, told, moment = self._homes, self._told, time.monotonic()
        if not homes or moment < self._look_at:
            return
        self._look_at = moment + LOOK_EVERY_S
        for gone in told.keys() - homes:
            del told[gone]
        with self._context.store.read() as session:
            rows = session.execute(select(Home.id, Home.judged_at, Home.revision))
            versions = {home_id: (judged_at, revision) for home_id, judged_at, revision in rows}
            stale = [
                key
                for key in homes
                if key not in told
                or told[key].version != versions.get(key[0])
                or told[key].again_at <= moment
            ]
            wanted = select(Home).where(Home.id.in_([home_id for home_id, _ in stale]))
            found = {home.id: home for home in session.scalars(wanted)} if stale else {}
        now, is_first = self._context.now(), True
        for home_id, prefix in stale:
            if (home := found.get(home_id)) is None:
                continue
            before, wait = told.get((home_id, prefix)), _REFRESH_S
            if before is None or before.name != home.name:
                first, *others = discovery.configs(self._client, prefix, home_id, home.name)
                self.due.extend([first._replace(is_confirmed=is_first), *others])
                wait, is_first = _SUBSCRIBED_AFTER_S, False
            self.due.append(discovery.state(self._client, home_id, status_of(home, now)))
            again_at = moment + wait
            if before and before.again_at > moment:
                again_at = min(again_at, before.again_at)
            told[home_id, prefix] = _Told(home.name, versions[home_id], again_at)
        if self._homes:
            self._say("online")

    def _say(self, word: str) -> None:
        if word != self._word:
            self._word = word
            self.due.append(discovery.availability(self._client, word))
