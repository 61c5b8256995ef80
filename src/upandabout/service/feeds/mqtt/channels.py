"""Where on the broker one channel's readings are."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from upandabout.service.feeds.mqtt.payloads import steps_of
from upandabout.service.intake import checked_channel_name
from upandabout.service.options import Options

Preset = Literal["zigbee2mqtt", "tasmota", "shelly", "glow", "dsmr-reader"]
_DEVICE_IS = {
    "zigbee2mqtt": "its friendly name, such as kettle",
    "tasmota": "its Topic, such as kettle in tele/kettle/SENSOR",
    "shelly": "its id or MQTT prefix, such as shellyplug-s-A1B2C3",
    "glow": "its id, such as A1B2C3D4E5F6 in glow/A1B2C3D4E5F6/SENSOR/electricitymeter",
}
_ALLOWED: dict[Preset | None, set[str]] = {
    "zigbee2mqtt": {"device", "base_topic"},
    "tasmota": {"device", "index"},
    "shelly": {"device", "index"},
    "glow": {"device", "base_topic"},
    "dsmr-reader": {"device"},
    None: {
        "topic",
        "path",
        "unit",
        "counter_path",
        "counter_unit",
        "time_path",
        "relay_path",
        "online_topic",
    },
}
# A broker drops a client that names a deeper topic, and with it every other home's feed.
_MOST_LEVELS = 20


def _checked_topic(topic: str) -> str:
    if "+" in topic or "#" in topic:
        raise ValueError("name one device's topic in full, with no + or #")
    if not topic.isprintable() or topic.startswith("$") or topic.count("/") >= _MOST_LEVELS:
        raise ValueError(f"a topic is printable, has at most {_MOST_LEVELS} levels and does not start with $")
    return topic


def _checked_path(path: str) -> str:
    steps_of(path)
    return path


Topic = Annotated[str, Field(min_length=1, max_length=300), AfterValidator(_checked_topic)]
JsonPath = Annotated[str, Field(min_length=1, max_length=300), AfterValidator(_checked_path)]


class MqttChannel(Options):
    """Either a `preset` and its `device`, or a `topic` and its `unit`."""

    model_config = ConfigDict(hide_input_in_errors=True)

    channel: Annotated[str, Field(max_length=1000), AfterValidator(checked_channel_name)]
    preset: Preset | None = None
    device: Topic | None = None
    base_topic: Topic | None = None
    """If it is not `zigbee2mqtt` or `glow`."""
    index: int | None = Field(default=None, ge=0, le=31)
    """Which of a device's sockets or clamps, from 0."""
    topic: Topic | None = None
    path: JsonPath | None = None
    """To the power, as in `ENERGY.Power`. None for a bare number."""
    unit: Literal["W", "kW"] | None = None
    counter_path: JsonPath | None = None
    counter_unit: Literal["Wh", "kWh"] | None = None
    time_path: JsonPath | None = None
    relay_path: JsonPath | None = None
    online_topic: Topic | None = None
    """For a device that reports only on change: where its last will says that it has gone."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.preset is None) == (self.topic is None):
            raise ValueError(f"{self.channel!r} needs either a preset and a device, or a topic and a unit")
        given = self.model_dump(exclude={"channel", "preset"}, exclude_none=True).keys()
        if stray := sorted(given - _ALLOWED[self.preset]):
            raise ValueError(f"{stray[0]} does not go with {self.preset or 'a topic'}; leave it out")
        if self.preset in _DEVICE_IS and self.device is None:
            raise ValueError(f"{self.preset} needs device: {_DEVICE_IS[self.preset]}")
        if self.topic and self.unit is None:
            raise ValueError("a topic needs the unit of its power: W or kW")
        if (self.counter_path is None) != (self.counter_unit is None):
            raise ValueError("give both counter_path and counter_unit (Wh or kWh), or neither")
        if self.path is None and (self.counter_path or self.time_path or self.relay_path):
            raise ValueError("a JSON payload needs path too, which leads to the power")
        if self.topic and self.topic == self.online_topic:
            raise ValueError("online_topic must differ from topic")
        return self
