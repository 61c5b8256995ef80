"""What Home Assistant kept of one entity, and how several exports of it are joined."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Floats
from upandabout.model.spans import Spans
from upandabout.readers.feeds.held import Steps, summed
from upandabout.readers.feeds.hours import Hours, joined_hours, summed_hours
from upandabout.readers.formats.home_assistant.entities import Entity
from upandabout.readers.refusals import refusal

_FEW = 10


@dataclass(frozen=True)
class History:
    entity: Entity
    place: str
    rows: Steps
    """They end in NaN, just after the export does. A switch is 1 when on."""
    exported: Spans
    """The time that the rows speak for, if only to say that it was not seen."""
    hours: Hours
    rows_in_file: int
    """States and statistics that have a value."""
    scale: float | None = None
    """The watts or watt-hours in one unit, if known."""

    @classmethod
    def until(
        cls, end: int, entity: Entity, place: str, rows: Steps, hours: Hours, rows_in_file: int = 0
    ) -> "History":
        if not len(rows):
            return cls(entity, place, rows, Spans(), hours, rows_in_file)
        closed = Steps(np.append(rows.times, end + 1), np.append(rows.values, np.nan))
        return cls(entity, place, closed, Spans.of(rows.times[0], end + 1), hours, rows_in_file)

    def unseen_in(self, spans: Spans) -> "History":
        return replace(self, rows=self.rows.replaced(spans & self.exported, Steps())) if len(spans) else self

    def without_rows_in(self, spans: Spans) -> "History":
        return replace(self.unseen_in(spans), exported=self.exported - spans)

    def prolonged(self, end: int, until: int) -> "History":
        """The state that stood at the export's `end` holds on."""
        if until == end or not self.exported.contains(end):
            return self
        rows = Steps(np.append(self.rows.times[:-1], until + 1), self.rows.values)
        return replace(self, rows=rows, exported=self.exported | Spans.of(end, until + 1))

    @property
    def last_seen(self) -> int:
        """0 if it never had a value."""
        seen = ~np.isnan(self.rows.values)
        by_rows = self.rows.times[len(seen) - seen[::-1].argmax()] if seen.any() else 0
        return int(max(by_rows, self.hours.spans.ends.max(initial=0)))

    def in_units_of(self, scale: float) -> "History":
        factor = (self.scale or scale) / scale
        return replace(self, rows=self.rows.scaled(factor), hours=self.hours.scaled(factor), scale=scale)


class Export(NamedTuple):
    """One file."""

    histories: dict[str, History]
    end: int
    download_start: int | None = None
    down: Spans = Spans()
    shows_its_end: bool = True
    """A download in which nothing reports all the time ends with a use, however much later it was made."""


def joined(histories: Sequence[History]) -> History:
    """One entity's, in one unit. Rows are worth more than statistics, whichever file they come from."""
    whole, *others = sorted(histories, key=lambda one: int(one.exported.starts[:1].sum()))
    for other in others:
        _require_agreement(whole, other)
        whole = replace(
            whole,
            rows=whole.rows.replaced(other.exported - whole.exported, other.rows),
            exported=whole.exported | other.exported,
            hours=joined_hours([whole.hours, other.hours]),
            rows_in_file=whole.rows_in_file + other.rows_in_file,
        )
    return whole


def total(histories: Sequence[History]) -> History:
    """Of phases or of tariffs."""
    first, *others = histories
    if not others:
        return first
    parts = [one.in_units_of(first.scale or 1) for one in histories]
    exported = ~Spans.union(~one.exported for one in parts)
    rows = Steps().replaced(exported, summed([one.rows for one in parts]))
    hours, in_file = summed_hours([one.hours for one in parts]), sum(one.rows_in_file for one in parts)
    return replace(first, rows=rows, exported=exported, hours=hours, rows_in_file=in_file)


def _require_agreement(one: History, other: History) -> None:
    """Every Home Assistant calls its download history.csv, and many a plug sensor.kettle_power."""
    moments = other.rows.times[one.exported.contains(other.rows.times)]
    _, own, theirs = np.intersect1d(one.hours.starts, other.hours.starts, return_indices=True)
    if _differ(one.rows.at(moments), other.rows.at(moments)) or _differ(
        one.hours.values[own], other.hours.values[theirs]
    ):
        raise refusal(
            f"{one.place} and {other.place}",
            "give different values at the same times, but a folder is one home; "
            "pass different homes as separate paths",
        )


def _differ(one: Floats, other: Floats) -> bool:
    both = ~np.isnan(one + other)
    one, other = one[both], other[both]
    busy = np.maximum(one, other) > min(one.min(initial=np.inf), other.min(initial=np.inf))
    unlike = np.count_nonzero(~np.isclose(one[busy], other[busy], rtol=0.01))
    return bool(unlike > max(_FEW, busy.sum() / 2))
