"""What the engine finds. Every `int` moment is whole seconds since 1970, UTC."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from upandabout.model.arrays import Floats, Times, no_times
from upandabout.model.readings import Series
from upandabout.model.settings import Role, Settings
from upandabout.model.spans import FOREVER, Spans
from upandabout.model.trends import Change, DailyValues, Trend

Status = Literal["learning", "usual", "uncertain", "unusual", "no_data", "away"]
AlertKind = Literal["no_activity", "cannot_see", "left_on", "night_activity", "routine_change"]
WindowClass = Literal["normal", "unusual_activity", "inactivity", "uncertain"]
GapCause = Literal["no readings", "frozen", "impossible values", "solar export", "no supply"]
Situation = Literal["up_and_about", "no_activity", "cannot_see", "away", "waiting"]
_Finding = TypeVar("_Finding")


class Use(NamedTuple):
    """One run of an appliance."""

    channel: str
    start: int
    end: int | None
    """None while it is still running."""
    by_hand: bool
    """False for a cycle of an automatic channel."""
    sign_of_life: bool
    """False as well for a timer's use, a carer's, or one that was first seen already running."""
    confidence: float = 1.0
    """That it was this appliance."""
    meter: str | None = None
    """The whole-house channel in which it was recognised; `channel` is then the appliance's name."""
    hourly: bool = False
    """Known from hourly statistics: it lay somewhere from `start` to `end`, which are whole hours."""


SURE = 0.75
"""A sign of life with less confidence can put a deadline off, but cannot end an alert."""


@dataclass(frozen=True)
class Signs:
    """Signs of life, in order."""

    times: Times = field(default_factory=no_times)
    confidence: Floats = field(default_factory=lambda: np.zeros(0, np.float32))


class Gap(NamedTuple):
    """A time in which one channel could not be seen."""

    channel: str
    start: int
    end: int | None
    """None while it lasts."""
    cause: GapCause


def gaps_of(channel: str, spans: Spans, cause: GapCause, until: int) -> list[Gap]:
    return [Gap(channel, start, None if end == until else end, cause) for start, end in spans]


def spans_of(gaps: Iterable[Gap]) -> Spans:
    return Spans.of_pairs((gap.start, gap.end or FOREVER) for gap in gaps)


class Window(NamedTuple):
    """The fused masses of one part of a day. Belief is `normal`; plausibility is `normal + unknown`."""

    start: str
    """"06:00", on the home's clock."""
    normal: float
    abnormal: float
    unknown: float
    classification: WindowClass = "uncertain"
    appliances: tuple[str, ...] = ()
    """The channels and recognised appliances whose evidence made it so, the weightiest first."""


@dataclass(frozen=True)
class Day:
    date: dt.date
    status: Status
    belief: float
    plausibility: float
    reasons: tuple[str, ...]
    """Whole sentences; at least one unless the day is `usual`."""
    windows: tuple[Window, ...]
    coverage: float
    """The share of the day in which the hand-operated channels could be seen."""
    finished: bool
    """False for the day in which the readings end: it is judged so far."""
    hourly: bool = False
    """Judged from hourly statistics."""


@dataclass(frozen=True)
class Alert:
    kind: AlertKind
    raised_at: int
    """When a live monitor would have known."""
    cleared_at: int | None
    message: str
    channel: str | None = None
    """For `cannot_see`, the one plug that is lost while the rest is seen; for `left_on`, where it shows."""


@dataclass(frozen=True)
class Findings:
    """Keyed by what never changes, so that a later word on the same thing replaces the earlier."""

    days: dict[dt.date, Day] = field(default_factory=dict)
    alerts: dict[tuple[int, str, str], Alert] = field(default_factory=dict)
    uses: dict[tuple[int, str], Use] = field(default_factory=dict)
    gaps: dict[tuple[int, str, str], Gap] = field(default_factory=dict)
    changes: dict[tuple[int, str], Change] = field(default_factory=dict)
    measures: DailyValues = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        days: list[Day],
        alerts: list[Alert],
        uses: list[Use],
        gaps: list[Gap],
        changes: list[Change],
        measures: DailyValues,
    ) -> "Findings":
        return cls(
            {day.date: day for day in days},
            {(alert.raised_at, alert.kind, alert.channel or ""): alert for alert in alerts},
            {(use.start, use.channel): use for use in uses},
            {(gap.start, gap.channel, gap.cause): gap for gap in gaps},
            {(change.found_at, change.measure): change for change in changes},
            measures,
        )

    def updated(self, later: "Findings") -> "Findings":
        return Findings(**{name: table | vars(later)[name] for name, table in vars(self).items()})

    def in_order(self) -> tuple[tuple[Day, ...], tuple[Alert, ...], tuple[Use, ...], tuple[Gap, ...]]:
        return by_key(self.days), by_key(self.alerts), by_key(self.uses), by_key(self.gaps)


def by_key(table: dict[Any, _Finding]) -> tuple[_Finding, ...]:
    return tuple(table[key] for key in sorted(table))


@dataclass(frozen=True)
class Channel:
    """What is known of a channel at the end of the readings."""

    name: str
    role: Role | None
    """None until its behaviour has been seen for long enough."""
    role_reason: str
    """A phrase: "by its name", "it cycles day and night", "set in home.toml"."""
    standby_watts: float | None
    running_watts: float | None
    first_seen: int
    meter: str | None = None
    """Set for an appliance that has no plug, and is recognised in this whole-house channel."""


@dataclass(frozen=True)
class Meter:
    """A whole-house channel's readings, to show beside what was found in them."""

    name: str
    readings: Series
    signs: Signs
    """The last half year's, each at the moment when it became known."""


@dataclass(frozen=True)
class Standing:
    """How things stand at the end of the readings."""

    situation: Situation
    """`waiting`: the home can be seen and no deadline has passed, but nobody has been seen lately."""
    last_sign_at: int | None
    last_sign_channel: str | None
    deadline: int | None
    """When an alert follows if nobody is seen; None when away or when it has passed."""
    typical_hours_to_alert: float
    worst_hours_to_alert: float
    """Both are NaN when too little has been seen lately to say."""
    learning_days_left: int
    advice: tuple[str, ...]
    """Whole sentences on what would let the home be watched better."""


@dataclass(frozen=True)
class UsualDay:
    """The routine, for the hand-operated `channels`; weekdays run from Monday."""

    channels: tuple[str, ...]
    by_window: Floats
    """[channel, weekday, window]: the probability table that the scoring method used last."""
    by_hour: Floats
    """[channel, weekday, hour]: the share of such days with a switch-on in that hour."""


@dataclass(frozen=True)
class MixtureScores:
    """The 2017 paper's benchmark, for each of the assessment's days; NaN where it scores none."""

    by_day: Floats
    by_week: Floats
    day_threshold: float
    week_threshold: float
    """A score under its threshold is an anomaly."""
    beside: tuple[Day, ...]
    """The same days by that paper's Dempster-Shafer method."""


@dataclass(frozen=True)
class Assessment:
    """Everything found in one home. Days are consecutive, and every list is in order of time."""

    home: str
    settings: Settings
    start: int
    end: int
    days: tuple[Day, ...]
    alerts: tuple[Alert, ...]
    uses: tuple[Use, ...]
    gaps: tuple[Gap, ...]
    channels: tuple[Channel, ...]
    standing: Standing
    usual_day: UsualDay
    notes: tuple[str, ...]
    """For people: what was assumed or set aside on the way."""
    meters: tuple[Meter, ...] = ()
    trends: tuple[Trend, ...] = ()
    changes: tuple[Change, ...] = ()
    mixture: MixtureScores | None = None
    hourly: dict[str, Spans] = field(default_factory=dict)
    """By channel: when only hourly statistics were kept of it."""
    cautions: tuple[str, ...] = ()
    """Those of the notes that belong with the verdict."""
