"""What must hold on the public homes. The figures themselves come from `benchmarks/`."""

import datetime as dt
from functools import cache

import polars as pl
import pytest
from simulated import REAL_HOMES, needs_real_homes

import upandabout

pytestmark = needs_real_homes
ZONES = dict.fromkeys(("refit-2", "ukdale-2", "ukdale-1"), "Europe/London")
ZONES |= dict.fromkeys(("eco-4", "eco-6"), "Europe/Zurich")


@cache
def assessed(name):
    return upandabout.assess(REAL_HOMES / f"{name}.csv.gz", ZONES[name])


@pytest.mark.parametrize("name", ZONES)
def test_no_day_without_a_sign_of_life_or_without_sight_is_usual(name):
    result = assessed(name)
    usual = result.days.filter(status="usual")
    assert len(usual) > 10
    assert set(usual["date"]) <= set(result.uses.filter("sign_of_life")["start"].dt.date())
    assert usual["coverage"].min() >= 0.9
    assert (result.days["status"] == "learning").sum() <= 14


@pytest.mark.parametrize(("first", "days"), [(dt.date(2014, 7, 28), 4), (dt.date(2014, 8, 23), 7)])
def test_refit_2s_absences_alert_once(first, days):
    result, last = assessed("refit-2"), first + dt.timedelta(days - 1)
    assert set(result.days.filter(pl.col("date").is_between(first, last))["status"]) == {"unusual"}
    during = result.alerts.filter(
        pl.col("raised_at").dt.date() <= last, pl.col("cleared_at").dt.date() >= first
    )
    assert during["kind"].to_list() == ["no_activity"]


@pytest.mark.parametrize("name", ["eco-4", "eco-6"])
def test_fridges_are_told_by_behaviour_alone(name):
    watts = pl.read_csv(REAL_HOMES / f"{name}.csv.gz", try_parse_dates=True, infer_schema_length=None)
    cold = [plug for plug in ("fridge", "freezer") if plug in watts.columns]
    anonymous = {plug: f"plug_{number}" for number, plug in enumerate(cold)}
    uses = upandabout.assess(watts.rename(anonymous), ZONES[name]).uses
    assert uses.filter(pl.col("appliance").is_in(anonymous.values()))["sign_of_life"].sum() == 0


def test_only_the_poor_home_is_told_that_it_gives_too_little():
    assert [name for name in ZONES if "too little" in " ".join(assessed(name).standing.advice)] == ["eco-6"]


def test_fifty_one_plugs_and_their_glitches_do_not_keep_an_empty_home_alive():
    watts = pl.read_csv(REAL_HOMES / "ukdale-1.csv.gz", try_parse_dates=True, infer_schema_length=None)
    left, stop = (dt.datetime(2013, month, day, 12, tzinfo=dt.UTC) for month, day in ((3, 29), (4, 27)))
    # Three apparently empty days, less a lamp that was on a timer only then.
    empty = watts.filter(pl.col("time").is_between(left, left + dt.timedelta(3)))
    empty = empty.with_columns(pl.col("time") + (stop - left), living_lamp1=0.0)
    result = upandabout.assess(pl.concat([watts.filter(pl.col("time") < stop), empty]), "Europe/London")
    alert = result.alerts.row(-1, named=True)
    assert (alert["kind"], alert["cleared_at"]) == ("no_activity", None)
    assert stop < alert["raised_at"] < stop + dt.timedelta(hours=12)
