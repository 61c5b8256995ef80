"""From a feed's channels to their devices."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from upandabout.service.feeds.mqtt.channels import MqttChannel, Preset
from upandabout.service.feeds.mqtt.devices.any_topic import AnyTopic
from upandabout.service.feeds.mqtt.devices.device import Device
from upandabout.service.feeds.mqtt.devices.dsmr_reader import DsmrReader
from upandabout.service.feeds.mqtt.devices.glow import Glow
from upandabout.service.feeds.mqtt.devices.shelly import Shelly
from upandabout.service.feeds.mqtt.devices.tasmota import Tasmota
from upandabout.service.feeds.mqtt.devices.zigbee2mqtt import Bridge, Zigbee2Mqtt

_KINDS: dict[Preset | None, type[Device]] = {
    "tasmota": Tasmota,
    "shelly": Shelly,
    "glow": Glow,
    "dsmr-reader": DsmrReader,
    None: AnyTopic,
}


def devices_of(
    channels: Sequence[MqttChannel], zone: dt.tzinfo, memories: dict[str, Any]
) -> Iterator[Device]:
    bridges: dict[str | None, Bridge] = defaultdict(Bridge)
    for config in channels:
        memory = memories.get(config.channel, {})
        if config.preset == "zigbee2mqtt":
            yield Zigbee2Mqtt(config, zone, memory, bridges[config.base_topic])
        else:
            yield _KINDS[config.preset](config, zone, memory)
