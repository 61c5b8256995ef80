"""The chain of Grewal, Kaur and Park, fitted once. It speaks of a slot when that has been over a while."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from upandabout.model.arrays import Times
from upandabout.model.clock import HOUR, MINUTE
from upandabout.model.errors import InputError
from upandabout.model.findings import Assessment
from upandabout.patterns.model import Judgement, fit
from upandabout.patterns.options import THRESHOLD
from upandabout.patterns.slots import slot_around
from upandabout.study.bench.alarms import Alarms
from upandabout.study.bench.entries import Entry
from upandabout.study.bench.lapses import standing_lapses
from upandabout.study.bench.replay import Replay, Run

_AS_PUBLISHED = {"grewal2019": True, "patterns": False}
PATTERN_METHODS = tuple(_AS_PUBLISHED)
_THRESHOLDS = (1.1, 1.2, 1.4, 1.6, 2, 2.5, 3, 4, 6)
_WAIT_WITH_PLUGS = HOUR
"""A machine that has rested for 45 minutes may yet carry on, and was then in use all along."""
_WAIT_WITH_A_METER = 4 * HOUR
"""A programme is recognised three hours after its first heat."""


def _odd_moments(judgement: Judgement, threshold: float) -> Times:
    if judgement.model.as_published:
        # Its outliers are every minute of these runs, and writing a reason for each would take too long.
        return np.concatenate([slot.starts[slot.scores > threshold] for slot in judgement.scored])
    return np.array([outlier.start for slot in judgement.outliers(threshold) for outlier in slot], np.int64)


class PatternMethod:
    """Raises InputError where the training days give it nothing to fit."""

    def __init__(self, name: str, replay: Replay, trained: Assessment) -> None:
        self._name, self._replay, self._channels = name, replay, trained.channels
        self._model = fit(trained, _AS_PUBLISHED[name], trained.end)[0]
        if not any(self._model.slots):
            raise InputError("too few training days show an appliance being switched on and off by hand")
        pauses = (replay.settings.channel(channel).pause_minutes or 0 for channel in self._model.names)
        self._wait = max(
            _WAIT_WITH_A_METER if trained.meters else _WAIT_WITH_PLUGS, int(max(pauses) * MINUTE)
        )
        # Each signal and threshold asks about a trial, and about the untouched run.
        self._judged = lru_cache(maxsize=2)(self._judge)

    def entries(self) -> list[Entry]:
        outlier = Entry(self._name, "outlier", self._odd_slots, _THRESHOLDS)
        return (
            [outlier] if self._model.as_published else [outlier, Entry(self._name, "missing", self._lapses)]
        )

    def _since(self, run: Run) -> int:
        """For a branch, the start of the last slot that was spoken of: an episode may run on from there."""
        if run.branch is None:
            return run.assessment.start
        unspoken, _ = slot_around(self._replay.clock, run.branch.start - self._wait)
        return int(slot_around(self._replay.clock, unspoken - 1)[0])

    def _judge(self, run: Run) -> Judgement:
        # The channels as they were known in training: a role or a standby level may have changed since.
        assessment = replace(run.reaching_back_to(self._since(run)), channels=self._channels)
        history = self._judged(self._replay.untouched).observed if run.branch else None
        return Judgement.of_new_days(self._model, replace(self._model.observe(assessment), history=history))

    def _odd_slots(self, run: Run, threshold: float | None) -> Alarms:
        """At most one alarm for a slot, since one method reports minutes and the other episodes."""
        _, ends = slot_around(self._replay.clock, _odd_moments(self._judged(run), threshold or THRESHOLD))
        told = np.unique(ends) + self._wait
        return Alarms.at(told[told <= run.assessment.end])

    def _lapses(self, run: Run, _: float | None) -> Alarms:
        last = run.assessment.end - self._wait
        pairs: list[tuple[int, int]] = []
        for slot in self._judged(run).attendance:
            pairs += standing_lapses(
                slot.missing(self._model.until), slot.ends[slot.ends <= last], self._wait
            )
        return Alarms.of_pairs(sorted(pairs))
