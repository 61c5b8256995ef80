"""What the chain finds. Every `int` moment is whole seconds since 1970, UTC."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from upandabout.model.arrays import Floats, Ints, Times
from upandabout.patterns.slots import Slot

_NEARLY_ALWAYS = 0.95


class Pattern(NamedTuple):
    appliances: tuple[str, ...]
    support: float
    activity: str


class Outlier(NamedTuple):
    """An episode of odd minutes or, as published, one minute."""

    id: int
    """The row of its oddest minute in the slot's table, from 0."""
    start: int
    end: int
    cluster: int
    score: float
    appliances: tuple[str, ...]
    activity: str
    reason: str


class Missing(NamedTuple):
    """Usual activities that did not happen, on one day or on several running."""

    start: int
    end: int
    """From the start of the slot on the first day to its end on the last."""
    activities: tuple[str, ...]
    slot_ends: tuple[int, ...]
    """One for each day that could be seen."""
    noticed: tuple[int, ...]
    """For each activity, the one of those at which it had been missed for long enough."""
    reason: str

    @property
    def days(self) -> int:
        return len(self.slot_ends)


class Scored(NamedTuple):
    """A slot's scored minutes, as runs of alike ones."""

    starts: Times
    ends: Times
    ids: Ints
    """Of each run's first minute."""
    clusters: Ints
    scores: Floats


@dataclass(frozen=True)
class SlotFindings:
    slot: Slot
    minutes: int
    days: int
    """How much of the slot could be seen."""
    patterns: tuple[Pattern, ...]
    """The commonest first."""
    clusters: int
    scored: Scored
    outliers: tuple[Outlier, ...]
    """The oddest first."""
    missing: tuple[Missing, ...]
    cannot: tuple[str, ...]
    """Sentences on what could not be done, and why."""

    @property
    def one_pattern_per_activity(self) -> list[Pattern]:
        """The commonest of each: thirty ways to watch television tell a reader nothing.

        One that is hardly ever on without something more gives way to the fuller pattern.
        """
        fuller: dict[tuple[str, ...], float] = {}
        for names, support, _ in self.patterns:
            for part in combinations(names, len(names) - 1):
                fuller.setdefault(part, support)
        first: dict[str, Pattern] = {}
        best: dict[str, float] = {}
        for pattern in self.patterns:
            least = _NEARLY_ALWAYS * best.setdefault(pattern.activity, pattern.support)
            if fuller.get(pattern.appliances, 0) < least <= pattern.support:
                first.setdefault(pattern.activity, pattern)
        return list(first.values())
