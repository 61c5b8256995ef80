"""What all kinds of device share."""

import datetime as dt
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from upandabout.model.clock import MINUTE
from upandabout.service.feeds.mqtt.channels import MqttChannel
from upandabout.service.feeds.mqtt.clocks import DeviceClock
from upandabout.service.feeds.mqtt.payloads import Message, stamp
from upandabout.service.reports import Report

Handler = Callable[[Message], Report | None]

_DEATH_NOTICED_WITHIN = 12 * MINUTE
"""Zigbee2MQTT pings a plug after 10 minutes of silence. A broker sends a last will sooner."""
_REPEAT_EVERY = 2 * MINUTE
"""With the above, under the 15 minutes for which the engine lets a reading hold."""


class Device(ABC):
    def __init__(self, config: MqttChannel, zone: dt.tzinfo, memory: dict[str, Any]) -> None:
        self.config = config
        self.clock = DeviceClock(zone, memory)
        self.watts: float | None = None
        """The last reported, for as long as no change of it can have been missed."""
        self.relay: bool | None = None
        self._counter_wh: float | None = None
        self._watts_at = 0
        self._last_dated: dict[str, int] = {}

    @abstractmethod
    def handlers(self) -> dict[str, Handler]:
        """By topic. The first is the one to name to somebody who is looking for a mistake."""

    def memory(self) -> dict[str, Any]:
        """What must outlast a restart. It is stored whenever it changes."""
        return self.clock.memory()

    def lose_track(self) -> None:
        """Messages may have been missed."""
        self.watts = self.relay = self._counter_wh = None

    def disconnected(self) -> None:
        """Nothing that the broker said is known to hold any longer."""
        self.lose_track()

    def up_since(self) -> int | None:
        """For one that reports only on change: since when we would have been told of its death."""
        return None

    def repeat(self, now: int) -> Report | None:
        """The unchanged power, dated so far back that a dead device is never said to have been alive."""
        at, since = now - _DEATH_NOTICED_WITHIN, self.up_since()
        if since is None or self.watts is None or at < max(since, self._watts_at + _REPEAT_EVERY):
            return None
        # Under load the counter runs on unreported, and to repeat it would make the power look stuck.
        return self.report(at, self.watts, None if self.watts else self._counter_wh, self.relay)

    def sent_at(self, message: Message, time: Any = None) -> int | None:
        """None for a message that must not count: retained, repeated, or of unknown age."""
        if (own := stamp(time)) is None:
            return message.at if message.origin == "live" else None
        before, self._last_dated[message.topic] = self._last_dated.get(message.topic), hash(message.payload)
        if message.origin == "retained" or before == hash(message.payload):
            return None
        return self.clock.sent_at(own, message)

    def report(
        self,
        at: int | None,
        watts: float | None = None,
        counter_wh: float | None = None,
        relay: bool | None = None,
    ) -> Report | None:
        values = watts, counter_wh, relay
        if at is None or values == (None, None, None):
            return None
        if at >= self._watts_at or self.watts is None:
            self.relay = self.relay if relay is None else relay
            if counter_wh is not None or watts:
                self._counter_wh = counter_wh
            if watts is not None:
                self.watts, self._watts_at = watts, at
        return Report(at, *(math.nan if value is None else float(value) for value in values))
