"""The papers' methods, fitted once on a recording that ends where the training does."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from upandabout.model.arrays import Floats
from upandabout.model.findings import Assessment
from upandabout.model.settings import Method, Settings
from upandabout.routine.evidence import Mass, fuse
from upandabout.routine.mixture import (
    SHARE_FLAGGED,
    Benchmark,
    day_scores,
    fit_benchmark,
    week_scores,
    whole_days_only,
)
from upandabout.routine.published import fit_probabilities, weigh_uses
from upandabout.routine.published_tally import Tally, tally_uses, with_appliances_only
from upandabout.routine.published_windows import classify
from upandabout.routine.verdicts import verdicts
from upandabout.study.bench.alarms import Alarms
from upandabout.study.bench.entries import ANOMALOUS, Entry, at_end_of_day, window_ends
from upandabout.study.bench.replay import Replay, Run

_BY_EVIDENCE: dict[str, tuple[Method, float | None]] = {
    "alcala2017": ("alcala2017", None),
    "meyer2025": ("meyer2025", None),
    "meyer2025-c1": ("meyer2025", 0.7),
}
"""Each one's probabilities, and its C1 where that is not the settings'."""
PAPERS = (*_BY_EVIDENCE, "gmm")
_THRESHOLDS = (0.001, 0.01, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97)
_SHARES = (0, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5)


class Papers:
    def __init__(self, replay: Replay, trained: Assessment) -> None:
        self._replay, self._listed = replay, replay.recording.readings.switch_ons.keys()
        self._trained = with_appliances_only(trained)
        self._training, self._days = tally_uses(self._trained, self._listed), len(trained.days)
        self._tallies: dict[Run, Tally] = {}

    def entries(self, name: str) -> list[Entry]:
        if name == "gmm":
            return [
                Entry(name, "day", self._low_days, _SHARES),
                Entry(name, "week", self._low_weeks, _SHARES),
            ]
        method, c1 = _BY_EVIDENCE[name]
        settings = self._replay.settings if c1 is None else replace(self._replay.settings, c1=c1)
        fitted = fit_probabilities(method, self._training, self._days), settings
        return [
            Entry(name, "day", partial(self._unusual_days, *fitted), _THRESHOLDS),
            Entry(name, "window", partial(self._anomalous_windows, *fitted), _THRESHOLDS),
        ]

    def _tally(self, run: Run) -> Tally:
        if run not in self._tallies:
            # Only the appliances that were known by then: a later one would add its idle mass early.
            known = replace(
                run.assessment, usual_day=self._trained.usual_day, channels=self._trained.channels
            )
            kept = {other: tally for other, tally in self._tallies.items() if other.branch is None}
            self._tallies = kept | {run: tally_uses(known, self._listed)}
        return self._tallies[run]

    def _masses(self, table: Floats, settings: Settings, run: Run) -> Mass:
        return weigh_uses(table, self._tally(run), 0 if run.branch else self._days, settings)

    def _unusual_days(self, table: Floats, settings: Settings, run: Run, threshold: float | None) -> Alarms:
        windows = fuse(self._masses(table, settings, run), axis=1)
        days = verdicts(windows, replace(settings, threshold=threshold or settings.threshold))
        return at_end_of_day(run, self._tally(run).judged & [day.status == "unusual" for day in days])

    def _anomalous_windows(
        self, table: Floats, settings: Settings, run: Run, threshold: float | None
    ) -> Alarms:
        masses, used = self._masses(table, settings, run), self._tally(run).counts > 0
        classes, _ = classify(fuse(masses, axis=1), masses, used, threshold or settings.threshold)
        return Alarms.at(window_ends(run)[np.isin(classes, ANOMALOUS)])

    @cached_property
    def _benchmark(self) -> Benchmark:
        return fit_benchmark(self._training, self._days)

    @cached_property
    def _untouched_scores(self) -> Floats:
        scores = self._scores(self._replay.untouched)
        return np.where(np.arange(len(scores)) < self._days, np.nan, scores)

    def _scores(self, run: Run) -> Floats:
        return whole_days_only(day_scores(self._benchmark.mixtures, self._tally(run)), self._tally(run))

    def _scores_so_far(self, run: Run) -> Floats:
        """From the recording's first day, since a branch's first weeks reach back before it."""
        if run.branch is None:
            return self._untouched_scores
        earlier = (run.assessment.days[0].date - self._trained.days[0].date).days
        return np.append(self._untouched_scores[:earlier], self._scores(run))

    def _low_days(self, run: Run, share: float | None) -> Alarms:
        threshold, _ = self._benchmark.thresholds(SHARE_FLAGGED if share is None else share)
        return at_end_of_day(run, self._scores_so_far(run)[-len(run.assessment.days) :] < threshold)

    def _low_weeks(self, run: Run, share: float | None) -> Alarms:
        _, threshold = self._benchmark.thresholds(SHARE_FLAGGED if share is None else share)
        weeks = week_scores(self._scores_so_far(run))
        ends = window_ends(run)[:, -1]
        earlier = window_ends(self._replay.untouched)[: len(weeks) - len(ends), -1]
        return Alarms.of_runs(weeks < threshold, np.append(earlier, ends))
