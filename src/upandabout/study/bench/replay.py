"""A recording through the product's engine: once untouched, then branched at a midnight for each trial."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from upandabout.engine import advance, assess_recording
from upandabout.model.clock import DAY, Clock
from upandabout.model.findings import Assessment, Findings, by_key
from upandabout.model.readings import Readings, Recording
from upandabout.model.settings import Settings
from upandabout.routine.diary import Diary
from upandabout.state import State
from upandabout.study.bench.observed import Observed

_HOP = 42 * DAY
"""A state is kept at least this often, so that none is far from a trial."""


class Branch(NamedTuple):
    """Altered readings, which are the untouched ones up to and including the midnight `start`."""

    readings: Readings
    start: int
    until: int
    """A midnight."""


def _past_midnight(state: State, readings: Readings, midnight: int) -> tuple[State, Findings]:
    # The engine closes a day only once the next has begun.
    return advance(state, readings.known_within(state.until, midnight + 1), midnight + 1)


def _diary(state: State) -> Diary:
    return state.checkpoint.diary if state.checkpoint else Diary()


class Replay:
    def __init__(self, recording: Recording, settings: Settings) -> None:
        self.recording, self.settings = recording, replace(settings, method="default")
        self.assessment = assess_recording(recording, self.settings)
        self.clock = Clock(settings.zone, self.assessment.start, recording.end)
        self.start, self.end = self.clock.midnight([self.assessment.start, recording.end]).tolist()
        self.untouched = Run(self, None)
        self._states = {self.start: State(self.settings)}
        self._by_dial = {settings.false_alarms_per_month: self}

    def _hops(self, start: int, end: int) -> Iterator[int]:
        while start < end:
            start = min(int(self.clock.midnight(start + _HOP)), end)
            yield start

    def state_at(self, midnight: int) -> State:
        nearest = max(kept for kept in self._states if kept <= midnight)
        state = self._states[nearest]
        for hop in self._hops(nearest, midnight):
            state = self._states[hop] = _past_midnight(state, self.recording.readings, hop)[0]
        return state

    def at_dial(self, dial: float) -> "Replay":
        if dial not in self._by_dial:
            self._by_dial[dial] = Replay(self.recording, replace(self.settings, false_alarms_per_month=dial))
        return self._by_dial[dial]

    @cached_property
    def observed(self) -> Observed:
        """Up to the last midnight."""
        zone = self.settings.zone
        away = self.settings.away_spans
        observed = Observed(zone, self.start, self.start, Readings(), away=away)
        for hop in self._hops(self.start, self.end):
            observed = observed.continued(_diary(self.state_at(hop)), self.recording.readings, hop)
        return observed


@dataclass(frozen=True, eq=False)
class Run:
    """What the engine made of the untouched recording, or of one branch."""

    replay: Replay
    branch: Branch | None

    @cached_property
    def _advanced(self) -> tuple[State, Assessment]:
        assert self.branch
        readings, start, until = self.branch
        state, findings = _past_midnight(self.replay.state_at(start), readings, until)
        days, alerts, uses, gaps = findings.in_order()
        whole = self.replay.assessment
        return state, replace(
            whole,
            start=start,
            end=until,
            days=days[:-1],
            alerts=alerts,
            uses=uses,
            gaps=gaps,
            changes=by_key(findings.changes),
        )

    @property
    def assessment(self) -> Assessment:
        """A branch's has its own days, alerts, uses, gaps and changes; the rest is the untouched one's."""
        return self._advanced[1] if self.branch else self.replay.assessment

    def reaching_back_to(self, since: int) -> Assessment:
        """A branch's assessment, with the untouched uses and gaps from `since` in front of its own."""
        own, whole = self.assessment, self.replay.assessment
        if self.branch is None:
            return own
        # The branch tells again whatever was still going on when it began.
        uses = [use for use in whole.uses if use.end and since <= use.end <= own.start]
        gaps = [gap for gap in whole.gaps if gap.end and since <= gap.end <= own.start]
        found = Findings.of([], [], [*uses, *own.uses], [*gaps, *own.gaps], [], {})
        return replace(own, start=since, uses=by_key(found.uses), gaps=by_key(found.gaps))

    @cached_property
    def observed(self) -> Observed:
        if self.branch is None:
            return self.replay.observed
        before = self.replay.observed.within(0, self.branch.start)
        return before.continued(_diary(self._advanced[0]), self.branch.readings, self.branch.until)

    def at_dial(self, dial: float | None) -> "Run":
        return self if dial is None else Run(self.replay.at_dial(dial), self.branch)
