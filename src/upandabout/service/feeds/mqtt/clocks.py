"""When a dated message was sent, given that its device's clock may be wrong and that it may be a replay."""

import datetime as dt
from typing import Any

from upandabout.model.clock import DAY, HOUR, MINUTE
from upandabout.service.feeds.mqtt.payloads import Message
from upandabout.service.options import LATE_DAYS

ON_TIME = MINUTE
_SET_SINCE = 2010
_ZONE_STEP, _FURTHEST_ZONE = 15 * MINUTE, 14 * HOUR
_JITTER, _IN_STEP_FOR = 3, 8


class DeviceClock:
    """An old stamp is an old message, until stamps have kept step with arrivals, as no replay does."""

    def __init__(self, zone: dt.tzinfo, memory: dict[str, Any]) -> None:
        self._zone = zone
        self._offset: int | None = memory.get("offset")
        """What to add to a stamp, of which one with no zone is read as UTC."""
        self._is_local: bool = memory.get("is_local", False)
        """Whether it last showed the home's time, so that it may follow summer time."""
        self._suspected: tuple[int, int] | None = None
        """Another offset, and since when the stamps have had it."""
        self.warning: str | None = None

    def memory(self) -> dict[str, Any]:
        return {"offset": self._offset, "is_local": self._is_local}

    def sent_at(self, stamp: dt.datetime, message: Message) -> int | None:
        """None if there is no telling."""
        arrival, is_live = message.at, message.origin == "live"
        if stamp.year < _SET_SINCE:
            self.warning = f"its clock says {stamp.year}, so arrival times are used; give it a time server"
            return arrival if is_live else None
        shown = _seconds(stamp, dt.UTC)
        local = [0] if stamp.tzinfo else [_seconds(stamp, self._zone, fold) - shown for fold in (0, 1)]
        learnt = [] if self._offset is None else [self._offset]
        offsets = learnt + local if stamp.tzinfo or self._is_local or not learnt else learnt
        if is_live:
            if (offset := self._fitting(stamp, arrival - shown, offsets, arrival)) is not None:
                self._learn(stamp, offset, local)
                return shown + offset
            self.warning = "its messages come late, or its clock is wrong"
        sent = shown + (offsets[0] if stamp.tzinfo else min(offsets))
        if sent > arrival + ON_TIME:
            return arrival if is_live else None
        could_be_any_zone = is_live and not learnt and not stamp.tzinfo
        return None if could_be_any_zone or sent < arrival - LATE_DAYS * DAY else min(sent, arrival)

    def _fitting(self, stamp: dt.datetime, lag: int, offsets: list[int], arrival: int) -> int | None:
        """The offset by which a live message is on time, and not from the future."""
        if self._offset is None and not stamp.tzinfo and abs(lag) <= _FURTHEST_ZONE:
            offsets = [*offsets, _nearest_zone(lag)]
        for offset in offsets:
            if abs(lag - offset) <= ON_TIME:
                return min(offset, lag)
        if self._suspected is None or abs(lag - self._suspected[0]) > _JITTER:
            self._suspected = lag, arrival
        return lag if arrival - self._suspected[1] >= _IN_STEP_FOR else None

    def _learn(self, stamp: dt.datetime, offset: int, local: list[int]) -> None:
        self._offset, self._suspected = offset, None
        self._is_local = any(abs(offset - own) <= ON_TIME for own in local)
        is_a_zone = not stamp.tzinfo and abs(offset) <= _FURTHEST_ZONE + ON_TIME
        error = abs(offset - _nearest_zone(offset) if is_a_zone else offset)
        is_wrong = error > 2 * ON_TIME
        self.warning = (
            "its clock is wrong, so arrival times are used; give it a time server" if is_wrong else None
        )


def _seconds(stamp: dt.datetime, zone: dt.tzinfo, fold: int = 0) -> int:
    return int(stamp.replace(tzinfo=stamp.tzinfo or zone, fold=fold).timestamp())


def _nearest_zone(offset: int) -> int:
    return round(offset / _ZONE_STEP) * _ZONE_STEP
