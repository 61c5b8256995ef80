"""A recording that is fed through the monitor in order gives what `assess` gives for the file."""

import numpy as np
import polars as pl
import pytest
from monitored import HandClock, live_until, new_home, rows, seconds
from simulated import REAL_HOMES, ZONE, as_means, at, between, home, needs_real_homes, with_watts

import upandabout
from upandabout.service.context import Context
from upandabout.service.store.database import Store
from upandabout.service.store.homes import JudgedDay, RaisedAlert
from upandabout.study.simulate import Plan, simulate_home


def eventful():
    frame = home(days=34, falls_at=at(31, "14:00")).watts.filter(~between(at(22, "05:00"), at(22, "16:00")))
    frame = with_watts(frame, ["kettle"], None, at(25, "06:00"), at(26, "12:00"))
    return frame.with_columns(cooker=0.0).pipe(
        with_watts, ["cooker"], 2000.0, at(28, "20:00"), at(29, "03:00")
    )


def mains():
    plan = Plan(
        "plain", 30, at(0).date(), timezone=ZONE.key, step_s=30, scenario="fall", start=at(27, "14:00")
    )
    watts = simulate_home(plan).readings
    return watts.select("time", mains=pl.sum_horizontal(pl.exclude("time")) + 60)


def fed_with_restarts(store, frame, interval_s, hours):
    """Nothing but the database is carried from one uneven piece to the next."""
    first, last = seconds(frame["time"][0]), seconds(frame["time"][-1]) + interval_s
    clock, random = HandClock(first), np.random.default_rng(1)
    home_id = new_home(Context(store, clock))
    while clock() < last:
        restarted = Context(Store(store.engine.url), clock)
        moment = min(clock() + 1 + int(random.exponential(hours * 3600)), last)
        standing = live_until(restarted, home_id, frame, moment, interval_s).outlook
        restarted.store.close()
    return Context(store, clock), standing


def assert_same(store, frame, interval_s=0, hours=12):
    context, outlook = fed_with_restarts(store, frame, interval_s, hours)
    expected = upandabout.assess(frame, ZONE.key).assessment
    alerts = [
        (a.raised_at, a.kind, a.channel or None, a.cleared_at, a.message) for a in rows(context, RaisedAlert)
    ]
    assert alerts == [(a.raised_at, a.kind, a.channel, a.cleared_at, a.message) for a in expected.alerts]
    assert [row.day for row in rows(context, JudgedDay)][: len(expected.days)] == list(expected.days)
    assert (outlook.situation, outlook.deadline) == (expected.standing.situation, expected.standing.deadline)
    return {alert.kind for alert in expected.alerts}


@pytest.mark.parametrize("store", ["sqlite", "postgresql"], indirect=True)
def test_plugs(store):
    assert assert_same(store, eventful()) >= {"no_activity", "cannot_see", "left_on"}


def test_a_fast_meter(store):
    assert "no_activity" in assert_same(store, mains())


def test_half_hours(store):
    assert "no_activity" in assert_same(store, as_means(mains()), 1800)


def test_a_history_that_comes_all_at_once(store):
    assert "no_activity" in assert_same(store, eventful(), hours=10_000)


@needs_real_homes
def test_a_real_home(store):
    frame = pl.read_csv(REAL_HOMES / "refit-2.csv.gz", try_parse_dates=True, n_rows=2880 * 200)
    frame = frame.with_columns(pl.exclude("time").cast(float)).filter(pl.col("mains").is_not_null())
    assert assert_same(store, frame, hours=72) >= {"no_activity", "cannot_see"}
