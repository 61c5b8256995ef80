"""Shelly's first generation sends a bare number to a topic. Later ones send JSON of what has changed."""

from functools import partial
from typing import Any

from upandabout.service.feeds.mqtt.devices.device import Handler
from upandabout.service.feeds.mqtt.devices.with_will import DeviceWithWill
from upandabout.service.feeds.mqtt.payloads import Message, dig, number, switch
from upandabout.service.reports import Report

_POWER = {"switch": "apower", "pm1": "apower", "em1": "act_power", "em": "total_act_power"}
_COUNTER_WH = {
    "switch": ("aenergy", "total"),
    "pm1": ("aenergy", "total"),
    "em1data": ("total_act_energy",),
    "emdata": ("total_act",),
}
_COMPONENTS = tuple(_POWER | _COUNTER_WH)
_WH_PER_WATT_MINUTE, _WATTS_PER_MWH_A_MINUTE = 1 / 60, 60 / 1000


class Shelly(DeviceWithWill):
    _relay_is_metered = False
    """An energy meter has a relay too, which has nothing to do with what it measures."""

    def handlers(self) -> dict[str, Handler]:
        prefix, index = self.config.device or "", self.config.index or 0
        first = f"shellies/{prefix.removeprefix('shellies/')}"
        return {
            f"{prefix}/events/rpc": self._notification,
            **{f"{prefix}/status/{name}:{index}": partial(self._status, name) for name in _COMPONENTS},
            f"{prefix}/online": self.will,
            f"{first}/relay/{index}": self._relay,
            f"{first}/relay/{index}/power": self._relay_power,
            f"{first}/relay/{index}/energy": partial(self._counter, _WH_PER_WATT_MINUTE),
            f"{first}/emeter/{index}/power": self._power,
            f"{first}/emeter/{index}/total": partial(self._counter, 1),
        }

    def _power(self, message: Message) -> Report | None:
        return self.report(self.sent_at(message), number(message.text))

    def _relay_power(self, message: Message) -> Report | None:
        self._relay_is_metered = True
        return self._power(message)

    def _counter(self, scale: float, message: Message) -> Report | None:
        return self.report(self.sent_at(message), counter_wh=number(message.text, scale))

    def _relay(self, message: Message) -> Report | None:
        return self.report(
            self.sent_at(message), relay=switch(message.text) if self._relay_is_metered else None
        )

    def _status(self, name: str, message: Message) -> Report | None:
        return self._changes(message, {name: message.fields}, None)

    def _notification(self, message: Message) -> Report | None:
        params, index = message.fields.get("params"), self.config.index or 0
        parts = {name: own for name in _COMPONENTS if isinstance(own := dig(params, f"{name}:{index}"), dict)}
        return self._changes(message, parts, dig(params, "ts"))

    def _changes(self, message: Message, parts: dict[str, dict[str, Any]], time: Any) -> Report | None:
        """Whatever it speaks of, the device is up, and the power that it leaves out has not changed."""
        self._relay_is_metered |= not parts.get("switch", {}).keys().isdisjoint(("apower", "aenergy"))
        powers = [number(own[_POWER[name]]) for name, own in parts.items() if _POWER.get(name) in own]
        counters = [
            number(dig(own, *_COUNTER_WH[name])) for name, own in parts.items() if name in _COUNTER_WH
        ]
        if (at := self.sent_at(message, time)) is None:
            return None
        self.heard(message)
        relay = switch(dig(parts, "switch", "output")) if self._relay_is_metered else None
        if powers or relay not in (None, self.relay):
            self.watts = None
        watts = powers[0] if powers else self.watts
        if not powers and watts is None and relay is None:
            watts = _steady_watts(dig(parts.get("switch") or parts.get("pm1"), "aenergy", "by_minute"))
        counter = next((own for own in counters if own is not None), None)
        return self.report(at, watts, counter, self.relay if relay is None else relay)


def _steady_watts(by_minute: Any) -> float | None:
    """The power, if the last three minutes agree on it. Otherwise an idle plug is unseen until next used."""
    means = [
        mean for i in range(3) if (mean := number(dig(by_minute, i), _WATTS_PER_MWH_A_MINUTE)) is not None
    ]
    is_steady = len(means) == 3 and max(means) - min(means) <= max(1, 0.1 * max(means))
    return means[1] if is_steady else None
