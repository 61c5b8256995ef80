"""A home's settings. The field names are the keys of `home.toml`."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Literal, get_args
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from upandabout.model.errors import InputError
from upandabout.model.spans import Spans

Role = Literal["hand-operated", "automatic", "mains", "ignored"]
WATCHED_ROLES: tuple[Role | None, ...] = ("hand-operated", None)
"""Those that could show a person. None is a role that is not yet known."""
Kind = Literal["brief", "thermostat", "programme", "lamp", "screen", "other"]
Detector = Literal["threshold", "hmm"]
Method = Literal["default", "alcala2017", "meyer2025", "gmm"]
Unit = Literal["W", "kW", "Wh", "kWh"]
DateOrder = Literal["day-first", "month-first"]
StampsMark = Literal["start", "end"]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)
WINDOW_HOURS = (1, 2, 3, 4, 6, 8, 12, 24)


def _require_between(name: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low <= value <= high:
        raise InputError(f"{name} is {value:g}; give a number from {low:g} to {high:g}")


def _require_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value is not None and value not in choices:
        raise InputError(f"{name} is {value!r}; give one of {', '.join(map(str, choices))}")


def find_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f"unknown time zone {name!r}; give a name such as Europe/London") from None


@dataclass(frozen=True)
class ChannelSettings:
    """Overrides for one channel. Whatever is None is learnt, or taken from the channel's name."""

    role: Role | None = None
    kind: Kind | None = None
    on_watts: float | None = None
    off_watts: float | None = None
    pause_minutes: float | None = None
    """Runs closer together than this are one use."""
    gap_minutes: float | None = None
    """How long a reading holds before the channel counts as unseen."""
    unit: Unit | None = None
    """Of its values, where the file names none."""

    def __post_init__(self) -> None:
        _require_choice("unit", self.unit, get_args(Unit))
        _require_choice("role", self.role, get_args(Role))
        _require_choice("kind", self.kind, get_args(Kind))
        _require_between("on_watts", self.on_watts, 0.1, 25_000)
        if self.off_watts is not None and self.on_watts is None:
            raise InputError("off_watts is set without on_watts; set both")
        _require_between("off_watts", self.off_watts, 0.1, self.on_watts or 0)
        _require_between("pause_minutes", self.pause_minutes, 0, 180)
        _require_between("gap_minutes", self.gap_minutes, 1, 2880)


@dataclass(frozen=True)
class Away:
    """A declared absence, on the home's clock. A bare date means that whole day, at either end."""

    start: dt.datetime | dt.date
    end: dt.datetime | dt.date

    def __post_init__(self) -> None:
        start, end = self.bounds(dt.UTC)
        if end <= start:
            raise InputError(f"an away period ends ({self.end}) before it starts ({self.start}); swap them")

    def bounds(self, zone: dt.tzinfo) -> tuple[int, int]:
        def seconds(moment: dt.date, time_of_bare_date: dt.time) -> int:
            if not isinstance(moment, dt.datetime):
                moment = dt.datetime.combine(moment, time_of_bare_date)
            return round(moment.replace(tzinfo=moment.tzinfo or zone).timestamp())

        return seconds(self.start, dt.time.min), seconds(self.end, dt.time.max)


@dataclass(frozen=True)
class Visit:
    """When a carer is in the home, on the home's clock: weekly on `days`, or once on `date`."""

    start: dt.time
    end: dt.time
    """Before `start`, for a visit that runs past midnight."""
    days: tuple[Weekday, ...] = WEEKDAYS
    date: dt.date | None = None

    def __post_init__(self) -> None:
        if self.start == self.end:
            raise InputError(f"a visit starts and ends at {self.start:%H:%M}; give the time it ends")
        for day in self.days:
            _require_choice("a visit's day", day, WEEKDAYS)

    @property
    def minutes(self) -> int:
        return ((self.end.hour - self.start.hour) * 60 + self.end.minute - self.start.minute) % (24 * 60)


@dataclass(frozen=True)
class Settings:
    timezone: str
    false_alarms_per_month: float = 0.7
    longest_silence_hours: float | None = None
    detector: Detector = "threshold"
    method: Method = "default"
    window_hours: int = 6
    c0: float = 0.9
    """The papers' certainty in a use."""
    c1: float = 0.1
    """The papers' certainty in the lack of one."""
    threshold: float = 0.8
    train_until: dt.date | None = None
    """The first day that a paper's method scores."""
    channels: dict[str, ChannelSettings] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    """The user's own, for what is recognised in a whole-house meter."""
    activities: dict[str, str] = field(default_factory=dict)
    """The user's own labels, by appliance, or by several with + between them."""
    built_in_activities: bool = True
    away: tuple[Away, ...] = ()
    visits: tuple[Visit, ...] = ()
    routine_accepted: tuple[dt.date, ...] = ()
    """The days on which the user took the routine, as it then was, for the new one."""
    unit: Unit | None = None
    """Of the values for which the file names none."""
    date_order: DateOrder | None = None
    """For dates such as 01/02/2026, where the column does not settle it."""
    stamps_mark: StampsMark | None = None
    """Which end of its interval a meter's reading is stamped with."""

    def __post_init__(self) -> None:
        find_zone(self.timezone)
        _require_between("false_alarms_per_month", self.false_alarms_per_month, 0.05, 30)
        _require_between("longest_silence_hours", self.longest_silence_hours, 2, 48)
        _require_choice("detector", self.detector, get_args(Detector))
        _require_choice("method", self.method, get_args(Method))
        _require_choice("unit", self.unit, get_args(Unit))
        _require_choice("date_order", self.date_order, get_args(DateOrder))
        _require_choice("stamps_mark", self.stamps_mark, get_args(StampsMark))
        _require_choice("window_hours", self.window_hours, WINDOW_HOURS)
        for name in ("c0", "c1", "threshold"):
            _require_between(name, getattr(self, name), 0, 1)

    def channel(self, name: str) -> ChannelSettings:
        return self.channels.get(name) or ChannelSettings()

    @property
    def zone(self) -> ZoneInfo:
        return find_zone(self.timezone)

    @property
    def away_spans(self) -> Spans:
        return Spans.of_pairs(period.bounds(self.zone) for period in self.away)
