"""Homes watched through means of a quarter of an hour to an hour: simulated ones, then real ones."""

import datetime as dt
from functools import cache

import numpy as np
import polars as pl
import pytest
from simulated import (
    REAL_HOMES,
    alerts,
    as_means,
    assess,
    at,
    day,
    home,
    needs_real_homes,
    signs,
    still,
    with_watts,
)

import upandabout
from upandabout import InputError
from upandabout.study import machines
from upandabout.study.simulate import whole_house

FALL = at(38, "11:40")


def fallen(*plugs, falls_at=FALL):
    return whole_house(home(falls_at=falls_at).watts, *plugs)


def assert_noticed(result, since, within_hours):
    alert = result.alerts.filter(kind="no_activity").to_dicts()[-1]
    assert since - dt.timedelta(hours=3) < alert["raised_at"] < since + dt.timedelta(hours=within_hours)
    assert alert["cleared_at"] is None
    assert "usual" not in result.days.filter(pl.col("date") > since.date())["status"]


@pytest.mark.parametrize("every", ["15m", "30m", "1h"])
def test_ordinary_life_is_usual_a_fall_is_noticed_and_no_appliance_is_claimed(every):
    result = assess(as_means(fallen(), every))
    assert (result.days["status"][14:38] == "usual").mean() > 0.6
    assert len(result.alerts) <= 4
    assert_noticed(result, FALL, 24)
    assert result.uses.is_empty()
    assert result.channels["name"].to_list() == ["mains"]


def test_longer_means_cannot_see():
    result = assess(as_means(fallen(), "4h"))
    assert result.standing.situation == "cannot_see"
    assert "at least every hour" in result.standing.advice[0]


def test_a_paper_needs_appliances():
    with pytest.raises(InputError, match="use the default method"):
        assess(as_means(fallen()), method="meyer2025")


def test_a_raised_flat_load_is_no_sign_of_life():
    fall = at(38, "19:50")
    result = assess(
        as_means(machines.added_to(fallen(falls_at=fall), machines.lights_and_television, at(38, "17:00")))
    )
    assert signs(result, since=fall + dt.timedelta(hours=1)) == []
    assert_noticed(result, fall, 18)


def test_the_background_may_drift():
    watts = fallen()
    drift = np.interp(np.arange(len(watts)), [0, len(watts)], [0, 900])
    assert_noticed(assess(as_means(watts.with_columns(pl.col("mains") + drift))), FALL, 24)


def test_one_rise_does_not_make_a_day_usual():
    watts = whole_house(still(home().watts, at(40), at(41)))
    watts = with_watts(watts, ["mains"], 1500.0, at(40, "07:30"), at(40, "07:45"))
    judged = day(assess(as_means(watts), false_alarms_per_month=0.05), 40)
    assert judged["belief"] < 0.7


def test_a_deadline_in_the_hidden_hours_is_cannot_see():
    watts = with_watts(whole_house(home().watts), ["mains"], -400.0, at(40, "06:00"), at(40, "15:30"))
    found = assess(as_means(watts)).alerts.filter(pl.col("raised_at").is_between(at(40), at(41)))
    assert found["kind"].to_list() == ["cannot_see"]
    assert "solar" in found["message"][0]


def test_a_dead_supply_is_no_sunshine():
    watts = with_watts(whole_house(home().watts), ["mains"], 0.0, at(40, "10:00"), at(40, "19:00"))
    result = assess(as_means(watts))
    alert = alerts(result, "cannot_see")[0]
    assert alert["raised_at"] < at(40, "14:00")
    assert "power cut" in alert["message"]
    assert day(result, 40)["status"] != "usual"


@pytest.mark.parametrize("every", ["15m", "30m", "1h"])
def test_power_coming_back_is_no_sign_of_life(every):
    watts = machines.added_to(fallen(), machines.lights_and_television, at(38, "10:00"))
    watts = with_watts(watts, ["mains"], 0.0, at(40, "20:40"), at(40, "23:10"))
    assert_noticed(assess(as_means(watts, every)), FALL, 24)


@pytest.mark.parametrize("every", ["15m", "30m", "1h"])
def test_a_hot_water_tank_neither_hides_a_fall_nor_the_resident(every):
    result = assess(as_means(machines.added_to(fallen(), machines.hot_water_tank), every))
    assert (result.days["status"][14:38] == "usual").mean() > 0.6
    assert_noticed(result, FALL, 26)


def test_scattered_missing_rows_do_not_cry_wolf():
    watts = as_means(whole_house(home(90).watts))
    result = assess(watts.filter(np.random.default_rng(0).random(len(watts)) > 0.1))
    assert len(alerts(result, "no_activity")) <= 4


def test_a_plugs_energy_is_taken_out_of_the_meters():
    watts = home(falls_at=FALL).watts.with_columns(heater=0.0)
    watts = with_watts(watts, ["heater"], 1900.0, at(41, "14:00"), at(41, "14:50"))
    assert len(alerts(assess(as_means(whole_house(watts))), "no_activity", since=FALL)) == 2
    assert_noticed(assess(as_means(whole_house(watts, "heater"))), FALL, 24)


@cache
def london(number):
    return upandabout.assess(REAL_HOMES.parent / "london" / f"MAC0000{number}.csv", "Europe/London")


def until_after_leaving(number, left, **reading):
    left = dt.datetime.fromisoformat(f"2013-{left}Z")
    watts = upandabout.read(REAL_HOMES.parent / "london" / f"MAC0000{number}.csv", "UTC", **reading)
    watts = watts.filter(pl.col("time") < left + dt.timedelta(6)).select("time", mains="watts")
    return watts, left


def statuses(result, first, last):
    dates = (dt.date.fromisoformat(f"2013-{date}") for date in (first, last))
    return result.days.filter(pl.col("date").is_between(*dates))["status"]


@needs_real_homes
@pytest.mark.parametrize(
    ("number", "first", "last"),
    [
        ("02", "03-26", "03-31"),
        ("02", "09-04", "09-10"),
        ("04", "01-01", "12-31"),
        ("06", "08-18", "09-04"),
        ("07", "05-28", "05-30"),
        ("12", "04-20", "09-10"),
        ("14", "07-07", "07-12"),
        ("19", "11-05", "11-25"),
        ("20", "02-19", "04-15"),
    ],
)
def test_real_absences_alert_and_are_never_usual(number, first, last):
    result = london(number)
    assert "usual" not in statuses(result, first, last)
    end_of_first_day = dt.datetime.fromisoformat(f"2013-{first}T23:59Z").timestamp()
    assert any(
        alert.raised_at < end_of_first_day and (alert.cleared_at or np.inf) > end_of_first_day - 86_400
        for alert in result.assessment.alerts
    )


@needs_real_homes
@pytest.mark.parametrize(
    ("number", "first", "last"),
    [("07", "01-20", "05-20"), ("10", "05-01", "12-31"), ("20", "05-15", "12-20")],
)
def test_real_lived_in_months_are_mostly_usual(number, first, last):
    assert (statuses(london(number), first, last) == "usual").mean() > 0.8


@needs_real_homes
@pytest.mark.parametrize("machine", [machines.timed_heater, machines.storage_heaters])
@pytest.mark.parametrize(
    ("number", "left"), [("14", "07-06T07:00"), ("19", "11-04T12:00"), ("20", "02-18T07:00")]
)
def test_a_timer_or_storage_heater_does_not_hide_real_empty_days(number, left, machine):
    watts, left = until_after_leaving(number, left)
    result = assess(machines.added_to(watts, machine))
    assert_noticed(result, left, 32)


@needs_real_homes
@pytest.mark.parametrize(
    ("watts_each", "hours"), [(300, [7, 8, 17, 18, 19]), (600, [7, 12, 17, 21]), (1000, [13])]
)
@pytest.mark.parametrize(("number", "left"), [("19", "11-04T12:00"), ("20", "02-18T07:00")])
def test_smaller_timers_do_not_either(number, left, watts_each, hours):
    watts, left = until_after_leaving(number, left)
    timed = pl.col("mains") + watts_each * pl.col("time").dt.hour().is_in(hours)
    assert_noticed(assess(watts.with_columns(timed)), left, 32)


@needs_real_homes
@pytest.mark.parametrize("least", [-5000, 0])
def test_hours_of_solar_export_cannot_be_seen(least):
    # The count of false alarms turns on where the home's habits lie against the made-up sun.
    watts, left = until_after_leaving("14", "07-06T07:00", stamps_mark="start")
    result = assess(machines.added_to(watts, machines.solar_panels).with_columns(pl.col("mains").clip(least)))
    hidden = result.gaps.filter(cause="solar export")
    assert hidden["start"].dt.date().n_unique() > 170
    assert hidden["start"].dt.hour().is_between(5, 20).all()
    assert result.days["coverage"].mean() < 0.8
    assert (result.days["status"] == "usual").mean() > 0.6
    assert result.alerts.filter(kind="no_activity").height <= 1.5 * assess(watts).alerts.height
    assert_noticed(result, left, 40)
