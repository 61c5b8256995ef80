"""What a format's reader hands to the shared path."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from upandabout.model.account import SetAside, UnitBasis
from upandabout.model.arrays import Floats, Times
from upandabout.model.readings import Series
from upandabout.model.settings import DateOrder, Settings, StampsMark
from upandabout.model.spans import Spans

Quantity = Literal["power", "energy", "register"]
Progress = Callable[[float], None]
Thinning = Callable[[str, Series, Settings], Series]
"""Makes a named channel smaller as soon as it is read."""
EPOCH_CLOCK = "seconds since 1970 (UTC)"


@dataclass(frozen=True)
class Feed:
    """Rows of one channel as a source gives them: in any order, and perhaps repeated."""

    name: str
    place: str
    """Where they are, for a refusal."""
    times: Times
    values: Floats
    """NaN where a row has no reading. A register needs float64."""
    quantity: Quantity = "power"
    """Energy is per interval, unless its values show it to be a register."""
    scale: float | None = 1.0
    """The watts, or the watt-hours, in one unit; None if the source does not say."""
    interval_s: int = 0
    """How long each row stands for, if the source says."""
    stamps_mark: StampsMark | None = None
    """Which end of an interval, if the source says. The settings win over it."""
    basis: UnitBasis = "in the file"
    """Of `scale`."""
    is_surely_per_interval: bool = False
    """Whether the format vouches that each row is the energy of `interval_s`, however the values run."""
    rows_in_file: int | None = None
    """Where the source writes only changes, and the format has made up the rows between them."""

    def load(self) -> "Feed":
        return self


class LargeFeed(NamedTuple):
    """One that is read only when its turn comes, so that a large home is never in memory whole."""

    name: str
    load: Callable[[], Feed]


@dataclass
class Log:
    """What was assumed, and what was left out."""

    notes: list[str] = field(default_factory=list)
    """Whole sentences, which every command prints."""
    set_aside: list[SetAside] = field(default_factory=list)
    """Listed by `inspect`. What could change a verdict needs a note as well."""
    cautions: list[str] = field(default_factory=list)
    """Notes on how the readings end, which are shown with the verdict as well."""

    def leave_out(self, what: str, reason: str, rows: int | None = None) -> None:
        if rows != 0:
            self.set_aside.append(SetAside(what, reason, rows))


class Pooled(NamedTuple):
    """Rows that become feeds only together with their like from the home's other files."""

    rows: Any
    join: Callable[[list[Any], str, Settings], "Part"]
    """Gets the rows of every part that names it, and the home's place."""


@dataclass
class Part:
    """What one file, or one data set's folder, holds of one home."""

    source: str
    format: str
    clock: str
    """A phrase for what the stamps were taken to be."""
    feeds: list[Feed | LargeFeed] = field(default_factory=list)
    switch_ons: dict[str, Times] = field(default_factory=dict)
    log: Log = field(default_factory=Log)
    """Read after the last feed is loaded, so that loading may add to it."""
    identity: dict[str, str] = field(default_factory=dict)
    """The one value of each column that says which meter this is."""
    is_surely_one_home: bool = False
    """Whether files that disagree are known to be of one home all the same."""
    date_order: DateOrder | None = None
    """What its own dates showed, which settles that of the home's other files."""
    pooled: Pooled | None = None
    hourly: dict[str, Spans] = field(default_factory=dict)
    """By channel: when only hourly statistics were kept."""
    switched_off: dict[str, Spans] = field(default_factory=dict)
    """By channel: when it has no readings because its plug's relay was off."""


class Source(NamedTuple):
    """One home's share of a file or a data set's folder, before it is read."""

    read: Callable[[Settings, Progress], Part]
    home: str | None = None
    """What the data calls the home, if anything. Sources that agree in it are joined."""
    timezone: str | None = None
    """The home's, where the format tells."""
