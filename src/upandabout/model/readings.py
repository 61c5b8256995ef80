"""What readers produce and the engine consumes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from upandabout.model.account import Account
from upandabout.model.arrays import Floats, Times
from upandabout.model.settings import Settings
from upandabout.model.spans import Spans

MAINS = "mains"
"""The channel name for the whole house."""

_WHOLE_HOUSE = {MAINS, "aggregate", "total", "house", "household", "meter", "grid", "demand", "general"}
_SAYS_NO_MORE = {"whole", "smart", "power", "active", "electricity", "consumption", "usage", "import", "net"}
_READINGS_PER_BLOCK = 4_000_000
_DAYS_PER_BLOCK, _CHANNEL_DAYS_PER_BLOCK = 400, 15_000


def names_whole_house(channel: str) -> bool:
    telling = set(channel.lower().split("_")) - _SAYS_NO_MORE
    return bool(telling) and telling <= _WHOLE_HOUSE


def is_mains(channel: str, settings: Settings) -> bool:
    """By the role that it was given, or else by its name."""
    role = settings.channel(channel).role
    return role == "mains" or (role is None and names_whole_house(channel))


@dataclass(frozen=True)
class Series:
    """One channel: int64 times, strictly rising, and float32 watts. A missing reading is absent."""

    times: Times
    watts: Floats
    interval_s: int = 0
    """0 for watts at an instant; otherwise each reading is the mean of this long, from its stamp."""

    @property
    def rows(self) -> int:
        """This, `span` and `known_within` are what a large home's packed series can answer cheaply."""
        return len(self.times)

    def span(self) -> tuple[int, int] | None:
        """When the first and the last reading became known."""
        if not len(self.times):
            return None
        return int(self.times[0]) + self.interval_s, int(self.times[-1]) + self.interval_s

    def known_within(self, start: int, end: int) -> "Series":
        """The readings that a live monitor would have received in [start, end)."""
        first, last = np.searchsorted(self.times, [start - self.interval_s, end - self.interval_s])
        return Series(self.times[first:last], self.watts[first:last], self.interval_s)

    def joined(self, later: "Series") -> "Series":
        """Where both have a reading for the same time, the later word stands."""
        times, watts = np.append(self.times, later.times), np.append(self.watts, later.watts)
        if len(self.times) and len(later.times) and later.times[0] <= self.times[-1]:
            times, places = np.unique(times[::-1], return_index=True)
            watts = watts[::-1][places]
        return Series(times, watts, later.interval_s)


@dataclass(frozen=True)
class Readings:
    """A stretch of one home's data, by channel name. A name is in one of the two tables, never both."""

    power: dict[str, Series] = field(default_factory=dict)
    switch_ons: dict[str, Times] = field(default_factory=dict)
    """Strictly rising times, for channels that come as a list of switch-ons rather than as watts."""

    def span(self) -> tuple[int, int] | None:
        """When the first and the last reading became known."""
        ends = [span for series in self.power.values() if (span := series.span())]
        ends += [(times[0], times[-1]) for times in self.switch_ons.values() if len(times)]
        return (int(np.min(ends)), int(np.max(ends))) if ends else None

    def known_within(self, start: int, end: int) -> "Readings":
        return Readings(
            {name: series.known_within(start, end) for name, series in self.power.items()},
            {
                name: times[slice(*np.searchsorted(times, [start, end]))]
                for name, times in self.switch_ons.items()
            },
        )

    def joined(self, later: "Readings") -> "Readings":
        power = {name: self.power[name].joined(later.power[name]) for name in self.power.keys() & later.power}
        both = self.switch_ons.keys() & later.switch_ons
        switch_ons = {name: np.union1d(self.switch_ons[name], later.switch_ons[name]) for name in both}
        return Readings(self.power | later.power | power, self.switch_ons | later.switch_ons | switch_ons)


@dataclass(frozen=True)
class Recording:
    """One home's whole input."""

    home: str
    readings: Readings
    end: int
    """The last moment that the input speaks of, even if only to say that readings were missing then."""
    notes: tuple[str, ...] = ()
    """For people: what the reader assumed or set aside."""
    account: Account = field(default_factory=Account)
    hourly: dict[str, Spans] = field(default_factory=dict)
    """By channel: when its readings stand for hourly statistics, so that their minutes mean nothing."""
    switched_off: dict[str, Spans] = field(default_factory=dict)
    """By channel: when it has no readings because its plug's relay was off."""
    cautions: tuple[str, ...] = ()
    """Those of the notes that belong with the verdict."""

    def blocks(self) -> Iterator[tuple[Readings, int]]:
        """The readings in slices that bound the engine's working memory, each with its `until`."""
        span = self.readings.span()
        start, stop = span[0] if span else self.end, self.end + 1
        rows = sum(series.rows for series in self.readings.power.values())
        channels = len(self.readings.power) + len(self.readings.switch_ons)
        days = min(_DAYS_PER_BLOCK, _CHANNEL_DAYS_PER_BLOCK // max(channels, 1))
        length = min(days * 86_400, -(-(stop - start) // (rows // _READINGS_PER_BLOCK + 1)))
        for begin in range(start, stop, length):
            until = min(begin + length, stop)
            yield self.readings.known_within(begin, until), until
