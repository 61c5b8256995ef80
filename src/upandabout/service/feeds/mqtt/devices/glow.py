"""Hildebrand's Glow display or CAD, which relays a British smart meter."""

from upandabout.service.feeds.mqtt.devices.device import Device, Handler
from upandabout.service.feeds.mqtt.payloads import Message, PayloadError, dig, number
from upandabout.service.reports import Report

_METER_ERROR_WATTS = -(2**23)


class Glow(Device):
    def handlers(self) -> dict[str, Handler]:
        return {
            f"{self.config.base_topic or 'glow'}/{self.config.device}/SENSOR/electricitymeter": self._meter
        }

    def _meter(self, message: Message) -> Report | None:
        meter = message.fields.get("electricitymeter")
        if not isinstance(meter, dict):
            raise PayloadError("it has no electricitymeter")
        watts = number(dig(meter, "power", "value"), 1000)
        if watts is not None and round(watts) == _METER_ERROR_WATTS:
            watts = None
        # It sends a total of zero when it has none.
        counter = number(dig(meter, "energy", "import", "cumulative"), 1000) or None
        return self.report(self.sent_at(message, meter.get("timestamp")), watts, counter)
