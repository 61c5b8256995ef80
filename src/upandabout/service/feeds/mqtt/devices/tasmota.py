"""Tasmota reports every `TelePeriod`, on a clock that names no zone."""

from typing import Any

from upandabout.service.feeds.mqtt.devices.device import Device, Handler
from upandabout.service.feeds.mqtt.payloads import Message, PayloadError, dig, number, switch
from upandabout.service.reports import Report


class Tasmota(Device):
    def handlers(self) -> dict[str, Handler]:
        device = self.config.device or ""
        full_topic = device.removesuffix("/") if "%prefix%" in device else f"%prefix%/{device}"
        tele, stat = (full_topic.replace("%prefix%", prefix) for prefix in ("tele", "stat"))
        relays = {f"{stat}/{name}": self._switched for name in self._relay_names()}
        return {f"{tele}/SENSOR": self._sensor, f"{tele}/STATE": self._state, **relays}

    def _relay_names(self) -> list[str]:
        """A device with one relay does not number it."""
        index = self.config.index
        return ["POWER"] if index is None else [f"POWER{index + 1}"] + ["POWER"] * (index == 0)

    def _sensor(self, message: Message) -> Report | None:
        energy = message.fields.get("ENERGY")
        if not isinstance(energy, dict):
            raise PayloadError("it has no ENERGY; does the plug measure power?")
        power, total = energy.get("Power"), energy.get("Total")
        if self.config.index is not None:
            if isinstance(power, list):
                # A single total is that of all the sockets.
                power, total = dig(power, self.config.index), dig(total, self.config.index)
            elif self.config.index:
                raise PayloadError("it has one power only; leave index out")
        return self.report(self.sent_at(message, message.fields.get("Time")), _sum(power), _sum(total, 1000))

    def _state(self, message: Message) -> Report | None:
        said = next((message.fields[name] for name in self._relay_names() if name in message.fields), None)
        return self.report(self.sent_at(message, message.fields.get("Time")), relay=switch(said))

    def _switched(self, message: Message) -> Report | None:
        return self.report(self.sent_at(message), relay=switch(message.text))


def _sum(value: Any, scale: float = 1) -> float | None:
    if not isinstance(value, list):
        return number(value, scale)
    parts = [part for own in value if (part := number(own, scale)) is not None]
    return sum(parts) if parts and len(parts) == len(value) else None
