"""The two pattern methods on the bench."""

import datetime as dt
from functools import cache

import numpy as np
import polars as pl
import pytest
from simulated import ZONE, as_means, at, between, home, still, with_watts

import upandabout
from upandabout.homes import read_home
from upandabout.model.clock import DAY, HOUR
from upandabout.model.spans import FOREVER
from upandabout.patterns.found import Missing
from upandabout.study.bench.lapses import standing_lapses
from upandabout.study.bench.pattern_entries import PATTERN_METHODS, PatternMethod
from upandabout.study.bench.replay import Branch, Replay, Run
from upandabout.study.bench.training import assess_training

DAYS, TRAINED = 56, 28


def moment(day, clock="00:00"):
    return int(at(day, clock).timestamp())


def evaluate(watts, **options):
    brief = {"methods": PATTERN_METHODS, "trials": 4, "train_until": at(TRAINED).date()}
    return upandabout.evaluate(watts, ZONE.key, **brief | options)


def staged(watts):
    replay = Replay(*read_home(watts, None, {"timezone": ZONE.key}))
    trained = assess_training(replay, moment(TRAINED))
    methods = (PatternMethod(name, replay, trained) for name in PATTERN_METHODS)
    return replay, {(entry.method, entry.signal): entry for method in methods for entry in method.entries()}


@cache
def eventful():
    """A kettle at night, a television across midnight, an outage, and mornings that stop for a fortnight."""
    watts = with_watts(home(DAYS).watts, ["kettle"], 2500.0, at(33, "02:30"), at(33, "02:34"))
    watts = with_watts(watts, ["television"], 90.0, at(35, "22:00"), at(36, "06:00"))
    for day in range(38, 52):
        watts = still(watts, at(day, "05:00"), at(day, "12:00"))
    return watts.filter(~between(at(30, "22:00"), at(31, "09:00")))


@cache
def whole():
    return staged(eventful())


def standing(entry, run, start, end):
    """Hour by hour, at a threshold that leaves both methods plenty to say."""
    return entry.alarms(run, 1.1).standing(np.arange(start + HOUR, end + 1, HOUR)).tolist()


def test_a_use_at_night_is_an_outlier_an_hour_after_the_night():
    found = evaluate(home(DAYS).watts, scenarios="odd_hour", curves=True)
    for trial in found.trials.filter(method="patterns", signal="outlier").to_dicts():
        start = trial["start"].astimezone(ZONE)
        wait = start.replace(hour=6, minute=0, second=0) - start
        assert trial["hours_to_detect"] == pytest.approx(wait.total_seconds() / HOUR, abs=1e-3)
    assert found.scores.select("method", "signal").rows() == [
        ("grewal2019", "outlier"),
        ("patterns", "outlier"),
        ("patterns", "missing"),
    ]
    for method in PATTERN_METHODS:
        rates = found.curves.filter(method=method).sort("setting")["false_alarms_per_month"]
        assert rates[0] > rates[-1]


def test_dropped_meals_are_missing():
    found = evaluate(home(DAYS).watts, scenarios="mild_cognitive_impairment", methods="patterns")
    assert found.scores.filter(signal="missing")["detected"][0] == 1


def test_a_run_of_missed_mornings_is_one_alarm_until_a_morning_is_back():
    replay, entries = whole()
    alarms = entries["patterns", "missing"].alarms(replay.untouched, None)
    mornings = (alarms.raised - moment(38, "13:00")) % DAY == 0
    mornings &= (alarms.raised > moment(38)) & (alarms.raised < moment(52))
    assert alarms.raised[mornings].tolist() == [moment(38, "13:00")]
    assert alarms.cleared[mornings].tolist() == [moment(52, "13:00")]


def test_how_a_lapse_ends_does_not_change_how_it_began():
    def lapse(activity, *slot_ends):
        return Missing(0, 0, (activity,), slot_ends, slot_ends[:1], "")

    ends = np.arange(10, 70, 10)
    assert standing_lapses([lapse("tea", 10), lapse("lunch", 10, 20)], ends, 1) == [(11, 31)]
    assert standing_lapses([lapse("tea", 30, 50, 60)], ends, 1) == [(31, 41), (51, FOREVER)]


@pytest.mark.parametrize("day", [TRAINED, 31, 33, 36, 38, 50])
def test_an_unaltered_branch_has_the_untouched_alarms(day):
    replay, entries = whole()
    span = moment(day), moment(day + 4)
    branch = Run(replay, Branch(replay.recording.readings, *span))
    for entry in entries.values():
        assert standing(entry, branch, *span) == standing(entry, replay.untouched, *span)


def test_a_branch_has_the_alarms_of_the_whole_altered_recording():
    altered, whole_entries = whole()
    before = between(at(0), at(37))
    replay, entries = staged(pl.concat([eventful().filter(before), home(DAYS).watts.filter(~before)]))
    span = moment(37), moment(54)
    branch = Run(replay, Branch(altered.recording.readings, *span))
    for key, entry in entries.items():
        assert standing(entry, branch, *span) == standing(whole_entries[key], altered.untouched, *span)


@pytest.mark.parametrize(("day", "clock"), [(33, "05:30"), (33, "06:00"), (38, "13:00"), (45, "09:00")])
def test_later_readings_change_no_alarm(day, clock):
    replay, entries = whole()
    early, early_entries = staged(eventful().filter(pl.col("time") <= at(day, clock).astimezone(dt.UTC)))
    span = moment(TRAINED), moment(day, clock)
    for key, entry in early_entries.items():
        assert standing(entry, early.untouched, *span) == standing(entries[key], replay.untouched, *span)
        assert (entry.alarms(early.untouched, 1.1).raised <= span[1]).all()


def test_they_wait_longer_for_what_is_recognised_in_a_meter():
    meter = home(DAYS, step_s=10).watts.select("time", mains=pl.sum_horizontal(pl.exclude("time")) + 60)
    trials = evaluate(meter, scenarios="odd_hour", methods="patterns", trials=2).trials.filter("detected")
    told = trials["start"] + pl.Series(trials["hours_to_detect"] * 3600_000 + 5000).cast(pl.Duration("ms"))
    assert told.dt.convert_time_zone(ZONE.key).dt.hour().to_list() == [9, 9]


def test_they_are_not_applicable_to_half_hours():
    meter = as_means(home(DAYS).watts.select("time", mains=pl.sum_horizontal(pl.exclude("time")) + 60))
    found = evaluate(meter, scenarios="fall", methods=[*PATTERN_METHODS, "timeout"], trials=1)
    assert found.not_applicable["what"].to_list() == list(PATTERN_METHODS)
    assert all("appliances" in reason for reason in found.not_applicable["reason"])


def test_a_television_that_is_seldom_off_leaves_the_default_nothing_to_fit():
    watts = with_watts(home(DAYS).watts.select("time", "television"), ["television"], 90.0, at(0), at(DAYS))
    watts = watts.with_columns(
        television=pl.when(pl.col("time").dt.hour() < 4).then(0.0).otherwise("television")
    )
    declared = [{"start": at(2).date(), "end": at(2).date()}]  # Or every day would be taken for an absence.
    found = evaluate(watts, scenarios="fall", methods=["patterns", "timeout"], trials=1, away=declared)
    assert found.not_applicable["what"].to_list() == ["patterns"]
