"""Zigbee2MQTT speaks for its plugs from a cache, which it also sends, unmarked, for plugs that are dead."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

from upandabout.model.clock import MINUTE
from upandabout.service.feeds.mqtt.channels import MqttChannel
from upandabout.service.feeds.mqtt.clocks import ON_TIME
from upandabout.service.feeds.mqtt.devices.device import Device, Handler
from upandabout.service.feeds.mqtt.payloads import Message, PayloadError, dig, number, switch
from upandabout.service.reports import Report

_REPUBLISHES_WITHIN = 2 * MINUTE
"""Of its own start, or of Home Assistant's, for which it waits 30 seconds."""
_HOME_ASSISTANT_STATUS = "homeassistant/status", "hass/status"
_LONG_SILENCE = 15 * MINUTE
_IDLE_WATTS = 5
_PINGS_AFTER_MINUTES = 10
"""Its default. With longer, a dead plug would be repeated before its death was noticed."""


@dataclass
class Bridge:
    """Shared by its plugs, since a live word of any of them shows that it is up."""

    is_online: bool = False
    heard_since: int | None = None

    def heard(self, message: Message) -> None:
        if message.origin == "live" and self.heard_since is None:
            self.heard_since = message.at


class Zigbee2Mqtt(Device):
    def __init__(self, config: MqttChannel, zone: dt.tzinfo, memory: dict[str, Any], bridge: Bridge) -> None:
        super().__init__(config, zone, memory)
        self._bridge = bridge
        self._cache: list[Any] | None = memory.get("cache")
        """Watts, counter, relay, volts and amps, as last published."""
        self._published_at: int | None = None
        """None if the cache may have changed unseen."""
        self._cache_is_doubted = False
        self._republishing_until = 0
        self._available_since: int | None = None
        self._is_pinged = True

    def handlers(self) -> dict[str, Handler]:
        base = self.config.base_topic or "zigbee2mqtt"
        return {
            f"{base}/{self.config.device}": self._state,
            f"{base}/{self.config.device}/availability": self._availability,
            f"{base}/bridge/state": self._bridge_state,
            f"{base}/bridge/info": self._bridge_info,
            f"{base}/bridge/health": self._bridge.heard,
            **dict.fromkeys(_HOME_ASSISTANT_STATUS, self._expect_republish),
        }

    def memory(self) -> dict[str, Any]:
        return super().memory() | {"cache": self._cache}

    def lose_track(self) -> None:
        """An idle plug may say nothing for hours, and to take it as still idle invents no sign of life."""
        super().lose_track()
        self._published_at = None
        if self._cache and _is_idle(self._cache[0]):
            self.watts, self.relay = self._cache[0], self._cache[2]

    def disconnected(self) -> None:
        super().disconnected()
        self._available_since, self._bridge.is_online, self._bridge.heard_since = None, False, None

    def up_since(self) -> int | None:
        if self._available_since is None or self._bridge.heard_since is None:
            return None
        is_watched = self._bridge.is_online and self._is_pinged
        return max(self._available_since, self._bridge.heard_since) if is_watched else None

    def _availability(self, message: Message) -> None:
        self._available_since = message.at if message.says_online else None
        self._bridge.heard(message)
        if not message.says_online:
            self.lose_track()

    def _bridge_state(self, message: Message) -> None:
        self._bridge.is_online, self._bridge.heard_since = message.says_online, None
        self._bridge.heard(message)
        self._expect_republish(message)
        self.lose_track()

    def _bridge_info(self, message: Message) -> None:
        """Once availability is turned off, a plug's retained "online" stays for ever."""
        config = message.fields.get("config")
        setting, devices = dig(config, "availability"), dig(config, "devices")
        timeout = number(dig(setting, "active", "timeout"))
        for own in devices.values() if isinstance(devices, dict) else ():
            if dig(own, "friendly_name") == self.config.device:
                setting = own.get("availability", setting)
        minutes = number(dig(setting, "timeout")) or timeout or _PINGS_AFTER_MINUTES
        is_on = bool(setting) and dig(setting, "enabled") is not False
        self._is_pinged = is_on and minutes <= _PINGS_AFTER_MINUTES

    def _expect_republish(self, message: Message) -> None:
        if message.says_online:
            self._republishing_until = message.at + _REPUBLISHES_WITHIN

    def _state(self, message: Message) -> Report | None:
        fields = message.fields
        if "power" not in fields and self._cache is None:
            raise PayloadError("it has no power; does the plug measure it?")
        watts, counter = number(fields.get("power")), number(fields.get("energy"), 1000)
        relay = switch(fields.get("state"))
        cache = [watts, counter, relay, number(fields.get("voltage")), number(fields.get("current"))]
        at = self.sent_at(message, fields.get("last_seen"))
        is_after_silence = self._published_at is None or message.at - self._published_at > _LONG_SILENCE
        is_replay = at is None or self._is_republished(message, at, cache == self._cache, is_after_silence)
        # A plug that died while boiling, and is back, is given its old power until it reports a new one.
        is_old_power = self._cache is not None and cache[:2] == self._cache[:2]
        self._cache_is_doubted = is_replay or (is_old_power and (self._cache_is_doubted or is_after_silence))
        self._cache = cache
        if (is_replay and not is_old_power) or (watts is None and "power" in fields):
            self.lose_track()
        self._published_at = message.at if message.origin == "live" else None
        self._bridge.heard(message)
        if is_replay or (self._cache_is_doubted and not _is_idle(watts)):
            return None
        return self.report(at, watts, counter, relay)

    def _is_republished(self, message: Message, at: int, is_same: bool, is_after_silence: bool) -> bool:
        is_expected = message.at <= self._republishing_until
        if message.fields.get("last_seen") is not None:
            return message.origin == "live" and at < message.at - ON_TIME and (is_expected or is_same)
        return (is_same or self._published_at is None) if is_expected else (is_same and is_after_silence)


def _is_idle(watts: float | None) -> bool:
    return watts is not None and watts <= _IDLE_WATTS
