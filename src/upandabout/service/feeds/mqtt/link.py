"""One stay with the broker, from connecting to losing it. All of it runs on the listening thread."""

import ssl
import time
from collections import deque
from collections.abc import Callable, Collection, Set
from typing import Any

from paho.mqtt.client import ConnectFlags, MQTTMessage
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from upandabout.model.clock import DAY
from upandabout.service.feeds.mqtt.backlog import Backlog
from upandabout.service.feeds.mqtt.config import Broker
from upandabout.service.feeds.mqtt.discovery import Publication
from upandabout.service.feeds.mqtt.payloads import Origin
from upandabout.service.feeds.mqtt.problems import LinkError, refused_connection
from upandabout.service.feeds.mqtt.wire import Wire

_KEEPALIVE_S, _SESSION_KEPT, _LARGEST_PACKET = 20, 7 * DAY, 1024**2
_MOST_UNACKNOWLEDGED = 65_535
"""With Mosquitto's own 20, acknowledging after each commit would allow 80 messages a second."""
_TOPICS_AT_ONCE = 100
_SLOW_COMMIT_S = 10


class Link:
    def __init__(self, name: str, take: Callable[[str, bytes, Origin], int]) -> None:
        """`take` handles a message, and gives the count to be stored before it is acknowledged."""
        self._wire, self._take = Wire(name), take
        self._wire.on_connect, self._wire.on_message = self._on_connect, self._on_message
        self._wire.on_subscribe, self._wire.on_publish = self._on_subscribe, self._on_publish
        self._marker_topic = f"upandabout/{name}/marker"
        self._backlog: Backlog | None = None
        self._unacknowledged: deque[tuple[int, int, float]] = deque()
        self._subscribing: dict[int, list[str]] = {}
        self._publishing: dict[int, str] = {}
        self._topics: set[str] = set()
        self.is_accepted = self.has_will = False
        self.awaited: set[str] = set()
        """The topics whose subscriptions are not yet answered."""
        self.unreadable: set[str] = set()
        self._unwritable: set[str] = set()

    @property
    def is_in_backlog(self) -> bool:
        return self._backlog is not None

    @property
    def refused_announcements(self) -> set[str]:
        return self._unwritable - {self._marker_topic}

    def connect(self, broker: Broker, will: Publication | None) -> None:
        if broker.is_tls:
            self._wire.tls_set_context(ssl.create_default_context(cadata=broker.ca))
        self._wire.username_pw_set(broker.user, broker.password)
        if will:
            self._wire.will_set(will.topic, will.payload, 1, will.retain)
            self.has_will = True
        terms = _properties(
            PacketTypes.CONNECT,
            SessionExpiryInterval=_SESSION_KEPT,
            ReceiveMaximum=_MOST_UNACKNOWLEDGED,
            MaximumPacketSize=_LARGEST_PACKET,
        )
        self._wire.connect(broker.host, broker.port, _KEEPALIVE_S, clean_start=False, properties=terms)

    def follow(self, topics: Set[str]) -> None:
        """Even those that the session has already, for what is retained on them."""
        topics = {*topics, self._marker_topic}
        self.unsubscribe(self._topics - topics)
        for part in _parts(topics - self._topics):
            self._subscribing[self._wire.subscribe([(topic, 1) for topic in part])[1] or 0] = part
            self.awaited.update(part)
        self._topics = topics

    def unsubscribe(self, topics: Collection[str]) -> None:
        for part in _parts(topics):
            self._wire.unsubscribe(part)

    def publish(self, publication: Publication) -> None:
        topic, payload, retain, is_confirmed = publication
        sent = self._wire.publish(topic, payload, int(is_confirmed), retain)
        if is_confirmed:
            self._publishing[sent.mid] = topic

    def exchange(self, wait_s: float) -> None:
        if self._backlog and self._topics and self._backlog.needs_marker():
            self.publish(Publication(self._marker_topic, self._backlog.marker, is_confirmed=True))
        is_busy = self._wire.exchange(wait_s) or bool(self._unacknowledged or self.awaited)
        waited_s = time.monotonic() - self._unacknowledged[0][2] if self._unacknowledged else 0
        is_forbidden = self._marker_topic in self.unreadable or self._marker_topic in self._unwritable
        if self._backlog and self._backlog.has_ended_unmarked(is_busy, waited_s, is_forbidden):
            self._backlog = None

    def acknowledge(self, stored: int, was_held_up: bool) -> None:
        waiting = self._unacknowledged
        if not waiting or waiting[0][0] > stored:
            return
        is_late = was_held_up or time.monotonic() - waiting[0][2] > _SLOW_COMMIT_S
        while waiting and waiting[0][0] <= stored:
            self._wire.ack(waiting.popleft()[1], 1)
        if is_late:  # The broker may have been keeping messages back until it had these.
            self._backlog = Backlog()

    def leave(self, for_good: bool = False) -> None:
        ending = _properties(PacketTypes.DISCONNECT, SessionExpiryInterval=0) if for_good else None
        self._wire.disconnect(properties=ending)

    def release(self) -> None:
        self._wire.release()

    def _on_connect(
        self, _: object, __: object, flags: ConnectFlags, reason: ReasonCode, ___: object
    ) -> None:
        if reason.is_failure:
            raise LinkError(refused_connection(str(reason)))
        self.is_accepted, self._backlog = True, Backlog() if flags.session_present else None

    def _on_message(self, _: object, __: object, message: MQTTMessage) -> None:
        needed, topic = 0, message.topic
        if topic != self._marker_topic:
            origin: Origin = "backlog" if message.dup or self.is_in_backlog else "live"
            needed = self._take(topic, bytes(message.payload), "retained" if message.retain else origin)
        elif self._backlog and message.payload == self._backlog.marker.encode():
            self._backlog = None
        if message.qos:
            self._unacknowledged.append((needed, message.mid, time.monotonic()))

    def _on_subscribe(self, _: object, __: object, mid: int, reasons: list[ReasonCode], ___: object) -> None:
        topics = self._subscribing.pop(mid, [])
        self.unreadable.update(topic for topic, own in zip(topics, reasons, strict=False) if own.is_failure)
        self.awaited.difference_update(topics)

    def _on_publish(self, _: object, __: object, mid: int, reason: ReasonCode, ___: object) -> None:
        if (topic := self._publishing.pop(mid, None)) is not None:
            (self._unwritable.add if reason.is_failure else self._unwritable.discard)(topic)


def _parts(topics: Collection[str]) -> list[list[str]]:
    ordered = sorted(topics)
    return [ordered[start : start + _TOPICS_AT_ONCE] for start in range(0, len(ordered), _TOPICS_AT_ONCE)]


def _properties(packet: int, **values: Any) -> Properties:
    properties = Properties(packet)  # type: ignore[no-untyped-call]
    for name, value in values.items():
        setattr(properties, name, value)
    return properties
