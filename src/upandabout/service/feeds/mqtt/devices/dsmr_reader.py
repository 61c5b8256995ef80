"""dsmr-reader sends each P1 telegram as JSON, or a field to a topic, leaving out those that are unchanged."""

from functools import cached_property, partial
from typing import Any

from upandabout.service.feeds.mqtt.devices.device import Device, Handler
from upandabout.service.feeds.mqtt.payloads import Message, PayloadError, number
from upandabout.service.reports import Report

_IMPORT, _EXPORT = "electricity_currently_delivered", "electricity_currently_returned"
_TARIFFS = "electricity_delivered_1", "electricity_delivered_2"


class DsmrReader(Device):
    _telegram_at: int | None = None

    @cached_property
    def _split(self) -> dict[str, float | None]:
        """Retained fields count here, since they still stand when a new time comes."""
        return {}

    def handlers(self) -> dict[str, Handler]:
        base = self.config.device or "dsmr"
        fields = {
            f"{base}/reading/{name}": partial(self._field, name) for name in (_IMPORT, _EXPORT, *_TARIFFS)
        }
        return {f"{base}/json": self._whole, f"{base}/reading/timestamp": self._next_telegram, **fields}

    def disconnected(self) -> None:
        super().disconnected()
        self._split.clear()
        self._telegram_at = None

    def _whole(self, message: Message) -> Report | None:
        if _IMPORT not in message.fields:
            raise PayloadError(f"it has no {_IMPORT}")
        return self._telegram(self.sent_at(message, message.fields.get("timestamp")), message.fields)

    def _field(self, name: str, message: Message) -> None:
        self._split[name] = number(message.text)
        if message.origin == "retained":
            self._telegram_at = None

    def _next_telegram(self, message: Message) -> Report | None:
        """The time comes before its fields, so only the next one shows that they are all here."""
        at, self._telegram_at = self._telegram_at, self.sent_at(message, message.text)
        return self._telegram(at, self._split)

    def _telegram(self, at: int | None, fields: dict[str, Any]) -> Report | None:
        imported, exported, low, high = (
            number(fields.get(name), 1000) for name in (_IMPORT, _EXPORT, *_TARIFFS)
        )
        watts = None if imported is None else imported - (exported or 0)
        return self.report(at, watts, None if low is None or high is None else low + high)
