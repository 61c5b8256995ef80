"""From a message to the channels that want it. It touches neither network nor store."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from upandabout.model.clock import MINUTE
from upandabout.service.feeds.mqtt.devices.device import Device, Handler
from upandabout.service.feeds.mqtt.devices.presets import devices_of
from upandabout.service.feeds.mqtt.keeping import Keeper
from upandabout.service.feeds.mqtt.payloads import Message, PayloadError
from upandabout.service.feeds.mqtt.served import Served
from upandabout.service.reports import Report

LARGEST_PAYLOAD = 256 * 1024
MOST_A_SECOND, LONGEST_BURST = 20, 2000
_EXPECTED_WITHIN = 15 * MINUTE
_log = logging.getLogger(__name__)


@dataclass
class Source:
    feed: Served
    device: Device
    topics: tuple[str, ...]
    memory: dict[str, Any]
    awaited_since: int | None
    """None once it has reported."""
    faults: dict[str, str] = field(default_factory=dict)
    """By topic, until its next sound message."""

    def problem(self, now: int) -> str | None:
        fault = next(iter(self.faults.values()), self.device.clock.warning)
        if not fault and self.awaited_since is not None and now - self.awaited_since >= _EXPECTED_WITHIN:
            fault = (
                f"no reading has come, on {self.topics[0]} or elsewhere; "
                "check the name, and that the broker lets this user read it"
            )
        return fault and f"{self.device.config.channel}: {fault}."


@dataclass
class Route:
    takers: list[tuple[Source, Handler]] = field(default_factory=list)
    allowance: int = LONGEST_BURST
    counted_at: int = 0

    def admits(self, now: int) -> bool:
        earned, self.counted_at = max(now - self.counted_at, 0) * MOST_A_SECOND, now
        allowance = min(self.allowance + earned, LONGEST_BURST)
        self.allowance = max(allowance - 1, 0)
        return allowance > 0


class Router:
    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper
        self.routes: dict[str, Route] = {}
        self.sources: dict[int, list[Source]] = {}
        """By feed."""
        self.has_news = False
        """Whether any source's problem may have changed."""

    def serve(self, feeds: Mapping[int, Served], now: int) -> None:
        for feed_id in self.sources.keys() - feeds.keys():
            for topic in {topic for source in self.sources.pop(feed_id) for topic in source.topics}:
                route = self.routes[topic]
                route.takers = [taker for taker in route.takers if taker[0].feed.id != feed_id]
                if not route.takers:
                    del self.routes[topic]
        for feed_id in feeds.keys() - self.sources.keys():
            feed, self.sources[feed_id] = feeds[feed_id], []
            for device in devices_of(feed.config.channels, feed.zone, feed.memory.get("devices", {})):
                handlers = device.handlers()
                self.sources[feed_id].append(
                    source := Source(feed, device, (*handlers,), device.memory(), now)
                )
                for topic, handler in handlers.items():
                    self.routes.setdefault(topic, Route()).takers.append((source, handler))

    def all_sources(self) -> Iterator[Source]:
        return (source for own in self.sources.values() for source in own)

    def deliver(self, route: Route, message: Message) -> None:
        refusal = None
        if len(message.payload) > LARGEST_PAYLOAD:
            refusal = f"it is over {LARGEST_PAYLOAD // 1024} kB"
        elif message.origin == "live" and not route.admits(message.at):
            refusal = f"over {MOST_A_SECOND} come each second"
        elif not message.payload:  # That is how a retained message is cleared.
            return
        for source, handler in route.takers:
            before = source.faults.get(message.topic), source.device.clock.warning
            if fault := refusal or self._take(source, handler, message):
                source.faults[message.topic] = f"a message on {message.topic} was not used: {fault}"
                source.device.lose_track()
            else:
                source.faults.pop(message.topic, None)
            self.has_news |= before != (source.faults.get(message.topic), source.device.clock.warning)

    def repeat_unchanged(self, now: int) -> None:
        for source in self.all_sources():
            self._keep(source, source.device.repeat(now))

    def _take(self, source: Source, handler: Handler, message: Message) -> str | None:
        """What was wrong with the message."""
        try:
            report = handler(message)
        except PayloadError as error:
            return str(error)
        except Exception as error:  # The other homes on this connection must go on.
            if message.topic not in source.faults:
                _log.error("feed %d: a message caused a %s", source.feed.id, type(error).__name__)
            return "it was not understood"
        if (memory := source.device.memory()) != source.memory:
            source.memory = memory
            devices = {own.device.config.channel: own.memory for own in self.sources[source.feed.id]}
            self._keeper.remember(source.feed.id, source.feed.memory | {"devices": devices})
        self._keep(source, report)
        return None

    def _keep(self, source: Source, report: Report | None) -> None:
        if report:
            self.has_news |= source.awaited_since is not None
            source.awaited_since = None
            self._keeper.add(source.feed.home_id, source.device.config.channel, report)
