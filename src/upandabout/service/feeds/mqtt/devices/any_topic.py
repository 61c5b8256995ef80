"""A device that has no preset."""

from functools import cached_property

from upandabout.service.feeds.mqtt.devices.device import Handler
from upandabout.service.feeds.mqtt.devices.with_will import DeviceWithWill
from upandabout.service.feeds.mqtt.payloads import Message, PayloadError, Steps, dig, number, steps_of, switch
from upandabout.service.reports import Report

_SCALES = {"W": 1, "kW": 1000, "Wh": 1, "kWh": 1000, None: 1}


class AnyTopic(DeviceWithWill):
    _has_had_power = False

    @cached_property
    def _paths(self) -> list[Steps | None]:
        paths = self.config.path, self.config.counter_path, self.config.time_path, self.config.relay_path
        return [steps_of(path) if path else None for path in paths]

    def handlers(self) -> dict[str, Handler]:
        online = {self.config.online_topic: self.will} if self.config.online_topic else {}
        return {self.config.topic or "": self._reading, **online}

    def _reading(self, message: Message) -> Report | None:
        power, counter, time, relay = (steps and dig(message.json, *steps) for steps in self._paths)
        watts = number(power if self.config.path else message.text, _SCALES[self.config.unit])
        self._has_had_power |= watts is not None
        if self.config.path and not self._has_had_power:
            raise PayloadError(f"it has no number at {self.config.path}")
        if watts is None:
            self.lose_track()
        else:
            self.heard(message)
        counter_wh = number(counter, _SCALES[self.config.counter_unit])
        return self.report(self.sent_at(message, time), watts, counter_wh, switch(relay))
