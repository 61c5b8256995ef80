"""The default daily score."""

import datetime as dt
import re

import polars as pl
import pytest
from simulated import BY_HAND, assess, at, day, home, still, with_watts

from upandabout.model.settings import Away, Visit
from upandabout.routine.evidence import Mass, fuse


@pytest.mark.parametrize("seed", range(3))
def test_ordinary_days_are_usual_after_fourteen_of_learning(seed):
    days = assess(home(90, seed=seed).watts).days
    assert days["status"][:14].to_list() == ["learning"] * 14
    later = days["status"][14:]
    assert (later == "usual").mean() >= 0.8
    assert (later == "unusual").mean() <= 0.05
    assert ((days["status"] == "usual") == (days["reasons"].list.len() == 0)).all()


def test_a_day_is_the_fusion_of_its_windows():
    result = assess(still(home().watts, at(40), at(40, "12:00")))
    for found in result.assessment.days:
        fused = fuse(Mass.of([w.normal for w in found.windows], [w.abnormal for w in found.windows]))
        assert (found.belief, found.plausibility) == pytest.approx((fused.belief, fused.plausibility))


@pytest.mark.parametrize("number", [0, 3, 30])
def test_a_silent_day_is_unusual_even_while_learning(number):
    result = assess(still(home().watts, at(number), at(number + 1)))
    found = day(result, number)
    assert (found["status"], found["belief"], found["reasons"][0]) == (
        "unusual",
        0,
        "No sign of life all day.",
    )
    assert found["plausibility"] < 0.8


def test_a_missing_breakfast_is_named_with_its_counts():
    result = assess(
        with_watts(home().watts, ["kettle"], 0.0, at(38), at(38, "13:30")), false_alarms_per_month=0.05
    )
    found = day(result, 38)
    assert found["status"] != "usual"
    pattern = r"No kettle in the morning; it was on by 0[78]:\d0 on (19|20) of the last 20 weekdays\."
    assert any(re.fullmatch(pattern, reason) for reason in found["reasons"])


def test_a_kettle_that_a_carer_boiled_is_not_reported_missing():
    result = assess(home().watts, visits=(Visit(dt.time(5), dt.time(13), date=at(38).date()),))
    assert day(result, 38)["status"] != "usual"
    assert not any("No kettle" in reason for reason in day(result, 38)["reasons"])


def test_a_use_at_an_odd_hour_is_named():
    found = day(assess(with_watts(home().watts, ["kettle"], 2800.0, at(38, "03:10"), at(38, "03:13"))), 38)
    assert found["status"] == "unusual"
    assert found["reasons"][0].startswith(
        "The kettle was switched on at 03:10; it was used around then on none"
    )


@pytest.mark.parametrize(("usually", "once"), [("06:05", "05:55"), ("05:55", "06:05")])
def test_breakfast_across_a_window_edge_is_the_same_life(usually, once):
    rows = [(at(n, once if n == 30 else usually), "kettle") for n in range(32)]
    rows += [(at(n, clock), "kettle") for n in range(32) for clock in ("14:00", "20:00")]
    result = assess(pl.DataFrame(rows, ["time", "appliance"], orient="row"))
    assert day(result, 30)["status"] == "usual"
    assert day(result, 30)["belief"] == pytest.approx(day(result, 29)["belief"], abs=0.02)


def test_idle_plugs_add_nothing():
    watts = still(home().watts, at(40, "12:00"), at(41))
    idle = watts.with_columns(pl.lit(0.0).alias(f"lamp_{number}") for number in range(20))
    assert assess(idle).windows.equals(assess(watts).windows)
    assert assess(watts).windows.filter(date=at(40).date(), start="18:00")["normal"].item() == 0


def test_plugs_that_switch_together_are_one_source():
    watts = with_watts(home().watts, ["television"], 1.0, at(38), at(39))
    copies = watts.with_columns(pl.col("television").alias(f"tv_{number}") for number in range(5))
    assert day(assess(copies), 38)["belief"] == pytest.approx(day(assess(watts), 38)["belief"], abs=0.01)


def test_a_long_absence_is_not_learnt():
    result = assess(still(home(90).watts, at(30), at(75)))
    assert set(result.days["status"][30:75]) == {"unusual"}
    assert result.days["status"][76:83].to_list() == ["usual"] * 7


def test_a_new_routine_is_learnt():
    watts = home(120).watts
    later = pl.col("time") >= at(40).astimezone(dt.UTC)
    shifted = watts.with_columns(
        pl.when(later).then(pl.col(plug).shift(300)).otherwise(plug) for plug in BY_HAND
    )
    status = assess(shifted).days["status"]
    assert (status[41:44] != "usual").all()
    assert (status[90:] == "usual").mean() >= 0.8


def test_declared_days_away_are_away():
    result = assess(still(home().watts, at(30), at(33)), away=(Away(at(30).date(), at(32).date()),))
    assert result.days["status"][30:33].to_list() == ["away"] * 3
    assert result.alerts.filter(pl.col("raised_at") > at(29)).is_empty()
