"""The one-minute table, and the patterns that are mined from it."""

import datetime as dt

import polars as pl
import pytest
from mlxtend.frequent_patterns import fpgrowth
from scheduled import DAYS, uses, watts
from simulated import ZONE, at, with_timer, with_watts

from upandabout import InputError, assess, find_patterns

SLOTS = {"morning": (5, 12), "afternoon": (12, 17), "evening": (17, 20), "night": (20, 29)}


def supports(found, slot):
    rows = found.patterns.filter(slot=slot).select("appliances", "support").rows()
    return {frozenset(names): support for names, support in rows}


@pytest.mark.parametrize("zone", ["Europe/London", "Asia/Kathmandu", "Australia/Lord_Howe"])
def test_every_minute_is_in_its_local_slot_and_on_as_the_uses_say(zone):
    frame = watts(uses(36), 36)
    found = find_patterns(frame, zone, as_published=True)
    tables = [found.minutes(slot) for slot in SLOTS]
    for table, (start, end) in zip(tables, SLOTS.values(), strict=True):
        assert set(table["time"].dt.hour()) == {hour % 24 for hour in range(start, end)}
    whole = pl.concat(tables).sort("time")
    assert whole["time"].dt.epoch().equals(frame["time"].dt.epoch())
    ovens = assess(frame, zone).uses.filter(appliance="oven")
    minutes = pl.datetime_ranges(ovens["start"], ovens["end"], "1m", closed="left", eager=True).explode()
    assert whole.filter("oven")["time"].to_list() == minutes.to_list()


def test_what_could_not_be_seen_is_left_out_and_dilutes_no_support():
    frame = watts(uses())
    frame = with_watts(frame, frame.drop("time").columns, None, at(3), at(6))
    found = find_patterns(
        with_watts(frame, ["toaster"], None, at(15), at(DAYS)),
        ZONE,
        away=[{"start": "2026-03-10", "end": "2026-03-10"}],
    )
    morning = found.minutes("morning")
    assert len(morning) == (DAYS - 4) * 7 * 60
    assert morning["toaster"].null_count() == 15 * 7 * 60
    assert supports(found, "morning")[frozenset(["kettle", "toaster"])] == 1
    assert found.missing.is_empty()
    assert "Of late, mostly out of sight: toaster." in found.notes


def test_a_ten_minute_breakfast_is_frequent_only_by_default():
    frame = watts(uses())
    found = find_patterns(frame, ZONE)
    assert found.patterns.row(0) == ("morning", ["kettle", "toaster"], 1, "making breakfast")
    assert frozenset(["kettle", "radio"]) not in supports(found, "morning")
    assert set(supports(find_patterns(frame, ZONE, as_published=True), "morning")) == {frozenset(["router"])}


def test_two_activities_at_once():
    found = find_patterns(watts(uses()), ZONE, support=0.1)
    both = found.patterns.filter(slot="evening", activity="ironing while watching television")
    assert both.select("appliances", "support").rows() == [(["iron", "tv"], 5 / DAYS)]


def test_automatic_always_on_and_timed_loads_are_not_patterns():
    frame = with_timer(watts(uses()), "hall_light", 2, 2)
    found = find_patterns(
        frame.with_columns(stereo=pl.when(pl.col("oven") > 0).then(0).otherwise(70.0)),
        ZONE,
        channels={"stereo": {"on_watts": 30}},
    )
    assert set(found.patterns["appliances"].explode()) == {"kettle", "toaster", "radio", "oven", "tv", "lamp"}
    assert "Left out as automatic: fridge and router." in found.notes
    assert "Left out as nearly always on: stereo." in found.notes


def test_as_published_the_patterns_are_mlxtends_on_the_table():
    found = find_patterns(watts(uses()), ZONE, as_published=True, support=0.01)
    for slot in SLOTS:
        theirs = fpgrowth(found.minutes(slot).drop("time").to_pandas(), 0.01, use_colnames=True)
        assert supports(found, slot) == dict(zip(theirs["itemsets"], theirs["support"], strict=True))


@pytest.mark.parametrize("as_published", [False, True])
def test_patterns_that_were_updated_piece_by_piece_are_those_of_the_whole(as_published):
    frame, options = watts(uses()), {"as_published": as_published, "support": 0.1}
    first, *rest = (
        frame[start:end] for start, end in ((0, 20_000), (20_000, 20_100), (20_100, 33_333), (0, None))
    )
    found = before = find_patterns(first, ZONE, **options)
    for piece in rest:
        found = found.extended(piece)
    assert found.patterns.equals(find_patterns(frame, ZONE, **options).patterns)
    assert before.patterns.equals(find_patterns(first, ZONE, **options).patterns)
    with pytest.raises(InputError, match="end no later"):
        found.extended(first)


def test_too_many_patterns_give_way_to_pairs_unless_the_support_was_chosen():
    frame = watts(uses(9), 9).select(
        "time", *(pl.col("lamp").alias(f"lamp_{number}") for number in range(25))
    )
    found = find_patterns(frame, ZONE)
    assert len(found.patterns.filter(slot="night")) == 25 + 25 * 24 // 2
    assert any("pairs" in sentence for sentence in found.cannot["night"])
    with pytest.raises(InputError, match="give a higher one"):
        find_patterns(frame, ZONE, support=0.5)


def test_a_list_of_switch_ons_has_patterns_too():
    rows = [(start.astimezone(dt.UTC), name.replace("lamp", "time")) for name, start, _ in uses()]
    found = find_patterns(pl.DataFrame(rows, ["time", "appliance"], orient="row").sort("time"), ZONE)
    assert supports(found, "morning")[frozenset(["kettle", "toaster"])] == 1
    assert found.minutes("night")["time (appliance)"].sum() == DAYS
