"""Runs a plan on one home."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice

from upandabout.model.clock import date_of
from upandabout.model.errors import InputError
from upandabout.model.findings import AlertKind
from upandabout.model.phrases import spoken_list
from upandabout.model.readings import Recording
from upandabout.model.settings import WATCHED_ROLES, Away, Settings
from upandabout.study.bench.alarms import Alarms, first_detection
from upandabout.study.bench.baselines import BASELINES
from upandabout.study.bench.entries import Entry, default_entries, detector_entry
from upandabout.study.bench.paper_entries import PAPERS, Papers
from upandabout.study.bench.pattern_entries import PATTERN_METHODS, PatternMethod
from upandabout.study.bench.plan import Plan
from upandabout.study.bench.records import FalseAlarms, HomeRecord, Key, NotApplicable, Outcome
from upandabout.study.bench.replay import Replay, Run
from upandabout.study.bench.scored_days import ScoredDays, choose_days
from upandabout.study.bench.training import assess_training
from upandabout.study.bench.trials import Trial, draw_trials, horizon_of, with_added_channels
from upandabout.study.scenarios import SCENARIOS

_CARE_ALERTS: tuple[AlertKind, ...] = ("left_on", "night_activity", "routine_change")


class _Stage:
    """A recording with every method made ready for it."""

    def __init__(self, replay: Replay, days: ScoredDays, plan: Plan) -> None:
        self.replay, self.days, self.plan = replay, days, plan
        self.refusals: dict[str, str] = {}
        self._entries: list[Entry] = []
        if fitted := [name for name in plan.methods if name in (*PAPERS, *PATTERN_METHODS)]:
            self._fit(fitted)
        baselines = [baseline for baseline in BASELINES if baseline.name in plan.methods]
        self._entries += map(detector_entry, [*baselines, *plan.detectors])
        for entry in self._entries:
            entry.check(replay.untouched)
        self.untouched: Callable[[Entry, float | None], Alarms] = cache(
            lambda entry, setting: entry.alarms(replay.untouched, setting)
        )

    def _fit(self, names: Sequence[str]) -> None:
        try:
            trained = assess_training(self.replay, self.days.train_until)
        except InputError as error:
            self.refusals = dict.fromkeys(names, str(error))
            return
        papers = Papers(self.replay, trained)
        for name in names:
            try:
                self._entries += (
                    papers.entries(name)
                    if name in PAPERS
                    else PatternMethod(name, self.replay, trained).entries()
                )
            except InputError as error:
                self.refusals[name] = str(error)

    def entries(self, scenario: str) -> list[Entry]:
        own = default_entries(SCENARIOS[scenario].expects) if "default" in self.plan.methods else []
        return own + self._entries


def _run_trial(
    stage: _Stage, scenario: str, entries: Sequence[Entry], number: int, trial: Trial, record: HomeRecord
) -> None:
    run, end = Run(stage.replay, trial.branch), trial.start + horizon_of(scenario)
    for entry in entries:
        if number == 1:
            entry.check(run)
        for setting in (None, *(entry.sweep if stage.plan.curves else ())):
            key, untouched = (
                Key(scenario, entry.method, entry.signal, setting),
                stage.untouched(entry, setting),
            )
            detected_at = first_detection(entry.alarms(run, setting), untouched, trial.start, end)
            by_chance = untouched.any_raised(trial.start, end)
            outcome = Outcome(number, trial.seed, trial.asked, trial.start, detected_at, by_chance)
            record.outcomes.setdefault(key, []).append(outcome)
            record.false_alarms[key] = FalseAlarms(
                stage.days.false_alarms(untouched), len(stage.days.midnights)
            )


def _stage_for(scenario: str, stage: _Stage, record: HomeRecord) -> _Stage:
    """A plug that the scenario adds needs a history, and the untouched recording must have it too."""
    replay, days = stage.replay, stage.days
    recording = with_added_channels(scenario, replay, days, stage.plan.seed)
    if recording is None:
        return stage
    added = sorted(recording.readings.power.keys() - replay.recording.readings.power.keys())
    record.notes.append(f"For {scenario}, a simulated {spoken_list(added)} is added to the whole recording.")
    earlier = days.midnights[days.midnights < recording.end]
    if not len(earlier):
        return stage
    days = replace(days, midnights=earlier, spans=days.spans.within(0, recording.end))
    return _Stage(Replay(recording, replay.settings), days, stage.plan)


def _run_scenario(scenario: str, stage: _Stage, record: HomeRecord) -> Iterator[int]:
    """Yields the number of each trial that is done."""
    if not stage.entries(scenario):
        return
    stage = _stage_for(scenario, stage, record)
    entries = stage.entries(scenario)
    trials = islice(draw_trials(scenario, stage.replay, stage.days, stage.plan.seed), stage.plan.trials)
    try:
        first = next(trials)
    except InputError as error:
        record.not_applicable.append(NotApplicable(record.home, scenario, str(error)))
        return
    for number, trial in enumerate(chain([first], trials), 1):
        _run_trial(stage, scenario, entries, number, trial, record)
        yield number


def _care_alerts(replay: Replay, days: ScoredDays) -> FalseAlarms:
    found, first = replay.assessment, date_of(int(replay.clock.day(days.train_until)))
    return FalseAlarms(
        sum(alert.kind in _CARE_ALERTS and alert.raised_at > days.train_until for alert in found.alerts),
        sum(day.date >= first and day.status != "no_data" for day in found.days),
    )


def _require_a_watched_channel(replay: Replay, what: str) -> None:
    """One whose role is not yet known may only need a longer recording."""
    if not any(channel.role in (*WATCHED_ROLES, "mains") for channel in replay.assessment.channels):
        raise InputError(f"no {what} can show a person; include a meter, or something that is used by hand")


def run_home(
    recording: Recording,
    settings: Settings,
    plan: Plan,
    absences: Sequence[Away] | None,
    progress: Callable[[float], None],
    whole: tuple[Recording, Settings] | None = None,
) -> HomeRecord | NotApplicable:
    """`whole` is the home with all its channels, where `recording` has only the chosen ones."""
    try:
        replay = Replay(recording, settings)
        _require_a_watched_channel(replay, "chosen channel" if whole else "channel")
        days = choose_days(replay, absences, lambda: Replay(*whole) if whole else replay)
    except InputError as error:
        return NotApplicable(recording.home, "everything", str(error))
    record = HomeRecord(
        recording.home,
        settings.timezone,
        date_of(int(replay.clock.day(days.train_until))),
        len(days.midnights),
        days.days_absent,
        days.absences,
        _care_alerts(replay, days),
        notes=list(recording.notes),
    )
    stage = _Stage(replay, days, plan)
    record.not_applicable.extend(NotApplicable(record.home, *refusal) for refusal in stage.refusals.items())
    for place, scenario in enumerate(plan.scenarios):
        for done in _run_scenario(scenario, stage, record):
            progress((place + done / plan.trials) / len(plan.scenarios))
    return record
