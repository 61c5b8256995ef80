"""What a reader understood of a home's files."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

UnitBasis = Literal["in the file", "by your settings", "assumed"]


class Measure(NamedTuple):
    """What a channel's values were taken for."""

    unit: str
    """A phrase: "W", "kWh per 30 minutes", "kWh, cumulative"."""
    basis: UnitBasis


class SetAside(NamedTuple):
    what: str
    """A channel, a column or a file; empty for whole rows."""
    reason: str
    rows: int | None
    """None where they were not counted."""


@dataclass(frozen=True)
class Account:
    formats: tuple[str, ...] = ()
    clocks: tuple[str, ...] = ()
    """Phrases for what the stamps were taken to be."""
    measures: dict[str, tuple[Measure, ...]] = field(default_factory=dict)
    set_aside: tuple[SetAside, ...] = ()
    rows_in_file: dict[str, int] = field(default_factory=dict)
    """For the channels of which only changes were written, and whose readings are therefore many more."""
