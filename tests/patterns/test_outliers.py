"""Odd episodes, missing activities, the prediction model, and what cannot be done."""

import datetime as dt

import numpy as np
import polars as pl
import pytest
from scheduled import DAYS, uses, watts, without
from simulated import REAL_HOMES, ZONE, at, home, needs_real_homes, with_timer, with_watts

from upandabout import InputError, find_patterns
from upandabout.study.simulate import whole_house

BREAKFAST = ("kettle", "toaster")


def at_night(day):
    return [("oven", at(day, "03:10"), 25), ("iron", at(day, "03:10"), 20)]


def test_an_ordinary_month_has_nothing_to_report():
    found = find_patterns(watts(uses()), ZONE)
    assert (len(found.outliers), len(found.missing)) == (0, 0)
    assert len(found.scores) > 0


@pytest.mark.parametrize(("day", "ever"), [(2, "before or since"), (20, "before"), (DAYS - 1, "before")])
def test_odd_minutes_are_one_episode_with_a_time_and_a_reason(day, ever):
    found = find_patterns(watts(uses() + at_night(day)), ZONE)
    (odd,) = found.outliers.rows(named=True)
    assert odd["reason"] == f"Iron and oven at 03:10; never seen at night {ever}."
    assert (odd["slot"], odd["start"], odd["end"]) == ("night", at(day, "03:10"), at(day, "03:35"))
    assert odd["activity"] == "making a late meal while ironing"
    minute = found.minutes("night").row(odd["id"], named=True)
    assert (minute["time"], minute["iron"], minute["oven"]) == (odd["start"], True, True)
    scored = found.scores.filter(slot="night", id=odd["id"])
    assert scored.select("cluster", "score").rows() == [(odd["cluster"], odd["score"])]


def test_the_first_nights_of_a_new_habit_are_odd_however_long_it_goes_on():
    listed = [("kettle", at(day, "02:00") + dt.timedelta(minutes=day), 3) for day in range(18, DAYS)]
    starts = find_patterns(watts(uses() + listed), ZONE).outliers["start"].sort().to_list()
    assert starts[0] == listed[0][1]
    assert len(starts) < 5


def test_everyday_appliances_that_never_go_together_are_odd_at_their_own_hours():
    found = find_patterns(watts([*uses(), ("oven", at(20, "19:30"), 20)]), ZONE)
    assert found.outliers["reason"].to_list() == [
        "Oven and TV at 19:30; never seen together in the evening before."
    ]


def test_an_episode_that_runs_into_the_next_slot_is_told_once():
    found = find_patterns(watts([*uses(), ("iron", at(20, "04:50"), 30)]), ZONE)
    assert found.outliers.select("start", "end").rows() == [(at(20, "04:50"), at(20, "05:20"))]


def test_a_carers_uses_are_not_odd():
    frame = watts([*uses(), ("iron", at(20, "11:00"), 30)])
    assert len(find_patterns(frame, ZONE).outliers) == 1
    assert find_patterns(
        frame, ZONE, visits=[{"date": "2026-03-22", "start": "10:30", "end": "12:00"}]
    ).outliers.is_empty()


def test_the_filter_keeps_what_passes_the_threshold():
    frame = watts(uses() + at_night(20))
    score = find_patterns(frame, ZONE).outliers["score"][0]
    assert [len(find_patterns(frame, ZONE, threshold=score + step).outliers) for step in (-0.01, 0)] == [1, 0]


def test_as_published_each_odd_minute_is_listed():
    planted = [(name, at(20, "03:10"), 4) for name in ("oven", "iron", "toaster", "radio")]
    found = find_patterns(watts(uses() + planted), ZONE, as_published=True)
    night = found.outliers.filter(slot="night").sort("id")
    assert night["start"].to_list() == [at(20, f"03:1{minute}") for minute in range(4)]
    assert found.minutes("night")["time"].gather(night["id"]).to_list() == night["start"].to_list()
    assert found.missing.is_empty()


def test_the_classes_shape_the_clusters_and_scores():
    frame = watts(uses())
    same = dict.fromkeys(frame.drop("time").columns, "pottering")
    scores = [
        find_patterns(frame, ZONE, as_published=True, activities=own).scores["score"] for own in (None, same)
    ]
    assert not np.allclose(*scores)


@pytest.mark.parametrize("as_published", [False, True])
def test_new_days_are_scored_without_refitting(as_published):
    nights = [
        (name, at(day, "03:00") + dt.timedelta(minutes=3 * day), 9)
        for day in range(21, 28)
        for name in ("oven", "iron", "toaster")
    ]
    frame = watts(uses() + nights)
    fitted = find_patterns(
        frame.filter(pl.col("time") < at(20).astimezone(dt.UTC)), ZONE, as_published=as_published
    )
    later = fitted.extended(frame.filter(pl.col("time") >= at(20).astimezone(dt.UTC)))
    assert later.scores["start"].min() == at(20)
    # Refitted, the seventh night would be ordinary.
    small_hours = later.scores.filter(pl.col("start").dt.hour() == 4, pl.col("score") > 1.6)
    assert (small_hours["start"].dt.date().n_unique(), small_hours["score"].n_unique()) == (7, 1)
    # By default a carer hears of it three times, and not every night.
    assert later.outliers["start"].dt.date().n_unique() == (7 if as_published else 3)
    split = find_patterns(frame, ZONE, as_published=as_published, train_until=at(20).date())
    assert split.outliers.equals(later.outliers)


def test_a_missing_breakfast_is_reported():
    (missing,) = find_patterns(watts(without(uses(), BREAKFAST, [20])), ZONE).missing.rows(named=True)
    assert (missing["slot"], missing["start"], missing["end"]) == (
        "morning",
        at(20, "05:00"),
        at(20, "12:00"),
    )
    assert missing["reason"] == (
        "No sign of making breakfast or making a hot drink in the morning on Sunday 22 March; "
        "each was seen on all 20 comparable days before."
    )


def test_breakfasts_that_have_stopped_stay_missing():
    found = find_patterns(watts(without(uses(), ["toaster"], range(12, DAYS))), ZONE)
    assert found.missing.select("activities", "days").rows() == [(["making breakfast"], DAYS - 12)]


def test_a_loose_habit_is_missing_once_it_has_stopped_for_long_enough():
    skipped = [3, 8, 12, 16]
    short, long = (
        find_patterns(watts(without(uses(), ["toaster"], [*skipped, *range(first, DAYS)])), ZONE)
        for first in (28, 22)
    )
    assert short.missing.is_empty()
    assert long.missing.select("start", "days").rows() == [(at(22, "05:00"), 8)]


def test_a_trip_does_not_hide_what_follows_and_stillness_is_told():
    away = {at(day).date() for day in (*range(10, 15), 27, 28, 29)}
    listed = [use for use in without(uses(), ["toaster"], [20]) if use[1].date() not in away]
    found = find_patterns(watts(listed), ZONE)
    assert found.missing.filter(slot="morning")["start"].to_list() == [
        at(day, "05:00") for day in (10, 20, 27)
    ]
    assert any(note.startswith("There has been no sign of life since 20:") for note in found.notes)


@pytest.mark.parametrize(
    ("plugs", "start", "end"), [(["oven"], "00:00", "23:00"), (["toaster"], "05:00", "06:00")]
)
def test_a_gap_that_the_habit_does_not_fall_in_hides_nothing(plugs, start, end):
    frame = with_watts(watts(without(uses(), ["toaster"], [20])), plugs, None, at(20, start), at(20, end))
    assert find_patterns(frame, ZONE).missing["activities"].to_list() == [["making breakfast"]]


def test_a_habit_that_could_not_be_checked_is_named():
    found = find_patterns(with_watts(watts(uses()), ["toaster"], None, at(26), at(DAYS)), ZONE)
    assert found.missing.is_empty()
    assert "Making breakfast could not be checked on 4 of the last 14 mornings." in found.notes


def test_a_timer_is_neither_odd_nor_a_habit_and_that_is_said():
    found = find_patterns(with_timer(watts(uses()), "stereo", 2, 1, watts=60.0), ZONE)
    assert found.outliers.is_empty()
    assert "Most uses were no sign of life, as with a timer or a carer: stereo." in found.notes


def test_what_stays_on_is_not_said_to_have_been_switched_on():
    (reason,) = find_patterns(watts([*uses(), ("tv", at(20, "21:00"), 240)]), ZONE).outliers["reason"]
    assert reason == "TV still on at 23:00, after 4 hours; never seen near that time before."


def test_what_is_skipped_every_sunday_is_not_missing_on_sundays():
    sundays = range(6, 70, 7)
    assert find_patterns(watts(without(uses(70), ["radio"], sundays[1:]), 70), ZONE).missing[
        "start"
    ].max() < at(28)


@pytest.mark.parametrize("plugs", [BREAKFAST, None])
def test_a_breakfast_that_could_not_be_seen_is_not_missing(plugs):
    frame = watts(uses())
    frame = with_watts(frame, plugs or frame.drop("time").columns, None, at(20, "07:00"), at(20, "08:00"))
    assert find_patterns(frame, ZONE).missing.is_empty()


def test_a_slot_that_is_not_over_has_missed_nothing():
    frame = watts(uses()).filter(pl.col("time") < at(20, "07:00").astimezone(dt.UTC))
    assert find_patterns(frame, ZONE).missing.is_empty()


@pytest.mark.parametrize("as_published", [False, True])
@pytest.mark.parametrize("plugs", [["kettle"], ["fridge"], ["kettle", "toaster", "oven", "tv"]])
def test_few_appliances_get_an_explanation_and_no_score(plugs, as_published):
    found = find_patterns(watts(uses()).select("time", *plugs), ZONE, as_published=as_published)
    assert found.classifiers.is_empty()
    assert any("With only" in note or "No appliance" in note for note in found.notes)
    assert all(any("classifiers were not" in sentence for sentence in slot) for slot in found.cannot.values())


def test_few_appliances_still_show_odd_hours():
    found = find_patterns(watts([*uses(), ("kettle", at(20, "03:10"), 3)]).select("time", "kettle"), ZONE)
    assert found.outliers["reason"].to_list() == ["Kettle at 03:10; never seen at night before."]


def test_one_activity_gets_an_explanation_and_no_score():
    lamps = {f"lamp_{number}": pl.col("lamp").shift(number * 7, fill_value=0) for number in range(8)}
    found = find_patterns(watts(uses()).select("time", **lamps), ZONE)
    assert found.classifiers.is_empty()
    assert "only one activity" in " ".join(found.cannot["night"])


@pytest.mark.parametrize("as_published", [False, True])
@pytest.mark.parametrize("minutes", [1, 600, 2 * 1440, 6 * 1440])
def test_too_few_days_are_said_to_be(minutes, as_published):
    found = find_patterns(watts(uses())[:minutes], ZONE, as_published=as_published)
    assert found.scores.is_empty()
    assert "mornings to learn from" in (said := " ".join(found.cannot["morning"])) or "in any morning" in said


def test_half_hours_of_a_meter_are_said_to_show_no_appliances():
    meter = whole_house(home(20).watts).group_by_dynamic("time", every="30m").agg(pl.all().mean())
    found = find_patterns(meter, ZONE)
    assert (len(found.patterns), len(found.minutes("night"))) == (0, 0)
    assert any(note.startswith("No appliance was recognised") for note in found.notes)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"support": 0}, "the support is 0"),
        ({"threshold": 1}, "the threshold is 1"),
        ({"train_until": "2026-03-02"}, "give a day after the first"),
        ({"train_until": "2030-01-01"}, "give a day after the first"),
        ({"train_until": "soon"}, "year-first"),
    ],
)
def test_bad_options_are_refused(options, complaint):
    with pytest.raises(InputError, match=complaint):
        find_patterns(watts(uses(3), 3), ZONE, **options)


@needs_real_homes
def test_a_busy_real_home_has_a_handful_of_episodes_a_week_and_a_planted_one_on_top():
    frame = pl.read_csv(REAL_HOMES / "ukdale-1.csv.gz", try_parse_dates=True, infer_schema_length=None)
    start = dt.datetime(2013, 4, 17, 3, 10, tzinfo=ZONE)
    frame = with_watts(frame, ["gas_oven", "iron"], 1500, start, start + dt.timedelta(minutes=20))
    found = find_patterns(frame, ZONE)
    assert found.outliers["reason"][0] == "Gas oven and iron at 03:10; never seen at night before."
    assert 2 < len(found.outliers) / (31 / 7) < 8
    assert len(found.classifiers) == 4 * 6 * 2


@needs_real_homes
def test_unnamed_loads_in_a_meter_are_neither_missed_nor_classified():
    found = find_patterns(REAL_HOMES / "refit-2.csv.gz", ZONE)
    assert any("kw" in name for name in found.minutes("morning").columns)
    assert found.classifiers.is_empty()
    assert not found.missing["reason"].str.contains("kW").any()
