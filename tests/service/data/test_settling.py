"""The traps of live devices, each through the real engine."""

import numpy as np
import polars as pl
import pytest
from reporting_devices import (
    SETTINGS,
    START,
    assessed,
    drawn,
    during,
    in_separate_messages,
    moment,
    reported,
    signs,
    without,
)
from simulated import ZONE, at

from upandabout.model.settings import ChannelSettings, Settings
from upandabout.service.judging.settling import settled
from upandabout.service.reports import merged, reports_from
from upandabout.study.simulate import Plan, simulate_home

HIDDEN_BOIL = (moment("07:01"), 130, 2800)
SEEN_BOIL = (moment("06:59"), 130, 2800)
NOON, END = moment("12:00"), moment("00:00", 1)


def assert_one_between(found, start, end):
    assert len(found) == 1
    assert moment(start) <= found[0] <= moment(end)


def test_plain_watts_come_out_unchanged():
    watts = np.float32([0, 2800, 0, 2800, 65526, -3, 2800])
    series, off = settled("kettle", reports_from(START + np.arange(7), watts), 0, END, SETTINGS)
    assert (series.times - START).tolist() == list(range(7))
    assert (series.watts.tolist(), len(off)) == (watts.tolist(), 0)


@pytest.mark.parametrize("name", ["kettle", "plug_2"])
@pytest.mark.parametrize(("standby", "tick"), [(0, 1), (0, 100), (1.5, 1), (1.5, 10), (0, 1 / 60)])
def test_a_boil_between_two_reports_is_a_sign_of_life(name, standby, tick):
    reports = reported(drawn(HIDDEN_BOIL, standby=standby), tick=tick)
    assert signs(**{name: without(reports, "counter_wh")}) == []
    assert_one_between(signs(**{name: reports}), "07:00", "07:05")


def test_a_boil_that_was_seen_does_not_hide_a_later_one():
    assert len(signs(kettle=reported(drawn(SEEN_BOIL, (moment("09:01"), 80, 2800))))) == 2


@pytest.mark.parametrize("apart", [-3, 3])
@pytest.mark.parametrize("boil", [HIDDEN_BOIL, SEEN_BOIL])
def test_watts_and_counter_may_come_seconds_apart(boil, apart):
    assert_one_between(signs(kettle=in_separate_messages(reported(drawn(boil)), apart)), "06:59", "07:05")


@pytest.mark.parametrize("has_watts", [True, False])
@pytest.mark.parametrize("name", ["kettle", "tv", "lamp"])
@pytest.mark.parametrize(("standby", "tick"), [(0.6, 10), (2, 1), (4, 100), (9, 10), (30, 100)])
def test_a_counter_that_ticks_over_from_standby_is_no_sign(standby, tick, name, has_watts):
    reports = reported(drawn(standby=standby, days=3), tick=tick)
    assert np.ptp(reports["counter_wh"]) >= 2 * tick
    assert signs(**{name: reports if has_watts else without(reports, "watts")}) == []


@pytest.mark.parametrize("every", [10, 60, 300])
@pytest.mark.parametrize("lag", [{"late": 900}, {"counted_every": 3600}, {"counted_every": 14_400}])
def test_a_counter_that_lags_behind_a_boil_adds_no_second_one(every, lag):
    assert_one_between(signs(kettle=reported(drawn(SEEN_BOIL), every, 10, **lag)), "06:59", "07:00")


@pytest.mark.parametrize("name", ["fridge", "plug_2"])
def test_a_fridge_is_no_sign(name):
    cycles = [(START + start, 1000, 120) for start in range(0, 3 * 86_400, 2900)]
    assert signs(**{name: reported(drawn(*cycles, days=3), tick=100, counted_every=1800)}) == []


@pytest.mark.parametrize(
    ("before", "then", "minutes", "after"),
    [
        pytest.param(50_100, 0, 0, 0, id="a reset"),
        pytest.param(50_000, 0, 5, 50_100, id="a passing zero"),
        pytest.param(203, 0, 5, 203, id="a passing zero in a small total"),
        pytest.param(203, 0, 120, 203, id="a long zero"),
        pytest.param(41.27, 0, 0, 41_270, id="kilowatt-hours to watt-hours"),
        pytest.param(0.123, 0, 0, 123, id="a new plug's"),
        pytest.param(3, 0, 0, 180, id="watt-hours to watt-minutes"),
        pytest.param(500, np.inf, 20, 1e300, id="nonsense"),
    ],
)
@pytest.mark.parametrize("has_watts", [True, False])
def test_a_jump_of_the_counter_is_no_sign(before, then, minutes, after, has_watts):
    reports = reported(drawn())
    reports["counter_wh"] = np.where(reports["at"] < NOON, before, after)
    reports["counter_wh"][during(reports, NOON, NOON + 60 * minutes)] = then
    assert signs(kettle=reports if has_watts else without(reports, "watts")) == []


def test_a_boil_after_a_reset_is_still_caught():
    reports = reported(drawn(HIDDEN_BOIL))
    reports["counter_wh"][reports["at"] >= moment("06:00")] -= 41_273
    assert_one_between(signs(kettle=reports), "07:00", "07:05")


@pytest.mark.parametrize("has_watts", [True, False])
@pytest.mark.parametrize("repeats_old_total_for", [0, 300, 600])
def test_energy_from_a_gap_is_no_sign_now(repeats_old_total_for, has_watts):
    reports = reported(drawn(HIDDEN_BOIL))
    reports["counter_wh"][reports["at"] < NOON + repeats_old_total_for] = 41_273
    reports = reports[~during(reports, moment("06:00"), NOON)]
    assert signs(kettle=reports if has_watts else without(reports, "watts")) == []


def test_a_meter_that_gives_watts_is_left_alone():
    reports = reported(drawn(HIDDEN_BOIL, standby=300), tick=1000)
    reports["relay"] = 0
    series, off = settled("mains", reports, 0, END, SETTINGS)
    assert (series.times.tolist(), set(series.watts), len(off)) == (reports["at"].tolist(), {300}, 0)


@pytest.mark.parametrize("name", ["kettle", "iron", "cooker"])
def test_stuck_power_is_unseen_and_nothing_is_left_on(name):
    reports = reported(drawn((moment("07:00"), 6 * 3600, 2000)), 60, 100)
    reports["counter_wh"] = 8100
    found = assessed(**{name: reports})
    assert "left_on" not in {alert.kind for alert in found.alerts}
    assert max(gap.end for gap in found.gaps) == moment("13:00")


@pytest.mark.parametrize("counted_every", [1, 3600])
def test_steady_power_that_is_counted_is_left_on(counted_every):
    reports = reported(drawn((moment("07:00"), 6 * 3600, 2000)), 60, 100, counted_every=counted_every)
    found = assessed(cooker=reports)
    assert (found.alerts[0].kind, found.gaps) == ("left_on", ())


def test_false_zeros_leave_one_use():
    zeros = [(moment("07:00") + start, 1, 0) for start in range(300, 3600, 300)]
    found = assessed(tv=reported(drawn((moment("07:00"), 3600, 90), *zeros), every=1))
    assert [(use.start, use.end) for use in found.uses] == [(moment("07:00"), moment("08:00"))]


def test_a_relay_that_is_off_is_reported_as_that():
    reports = reported(drawn((moment("05:58"), 130, 2800)))
    reports["relay"] = ~during(reports, moment("06:01"), NOON)
    assert list(settled("kettle", reports, 0, END, SETTINGS).switched_off) == [(moment("06:05"), NOON)]
    found = assessed(kettle=reports)
    assert [use.end for use in found.uses] == [moment("06:05")]
    assert found.alerts[0].kind == "cannot_see"
    assert "the kettle is switched off at the plug" in found.alerts[0].message


def test_a_relay_may_have_messages_of_its_own():
    switches = reports_from([moment("06:01"), moment("10:01")])
    switches["relay"] = [0, 1]
    off = settled("kettle", merged(reported(drawn()), switches), 0, END, SETTINGS).switched_off
    assert list(off) == [(moment("06:01"), moment("10:01"))]


def test_a_plug_that_falls_silent_is_no_longer_known_to_be_off():
    reports = reported(drawn())[:12]
    reports["relay"] = 0
    series, off = settled("kettle", reports, 0, END, SETTINGS)
    assert (series.times.tolist(), list(off)) == ([START], [(START, moment("01:10"))])


@pytest.mark.parametrize(
    ("name", "kind", "is_always_seen"), [("lamp", None, True), ("plug_2", "lamp", True), ("tv", None, False)]
)
def test_what_is_worked_by_its_relay_still_shows_its_uses(name, kind, is_always_seen):
    evenings = [moment("18:00"), moment("19:20", 1), moment("17:10", 2)]
    reports = reported(drawn(*[(start, 9000, 60) for start in evenings], days=3))
    reports["relay"] = reports["watts"] > 0
    found = assessed(Settings(ZONE.key, channels={name: ChannelSettings(kind=kind)}), **{name: reports})
    assert [use.start for use in found.uses if use.sign_of_life] == evenings
    assert (not found.gaps) == is_always_seen


@pytest.mark.parametrize(("every", "tick"), [(10, 1), (60, 10), (300, 1), (300, 10)])
def test_a_plug_may_give_only_a_counter(every, tick):
    kettle = reported(drawn(HIDDEN_BOIL, standby=0.5), every, tick)
    assert_one_between(signs(kettle=without(kettle, "watts")), "07:01", "07:05")
    left_on = reported(drawn((moment("07:00"), 16 * 3600, 65), standby=0.5), every, tick)
    assert_one_between(signs(tv=without(left_on, "watts")), "07:00", "07:25")


@pytest.mark.parametrize("tick", [1, 10])
def test_a_meter_may_give_only_a_counter(tick):
    plan = Plan(
        "plain", 24, at(0).date(), timezone=ZONE.key, step_s=60, scenario="fall", start=at(22, "14:00")
    )
    watts = simulate_home(plan).readings.select(pl.sum_horizontal(pl.exclude("time")) + 60).to_series()
    reports = without(reported(watts.to_numpy().repeat(60), 10, tick), "watts")
    *false_alarms, alert = assessed(mains=reports).alerts
    assert len(false_alarms) <= 2
    assert (alert.kind, alert.cleared_at) == ("no_activity", None)
    assert moment("14:00", 22) < alert.raised_at < moment("14:00", 23)


def test_every_boil_of_two_months_shows_with_the_counter():
    chance = np.random.default_rng(0)
    starts = [moment(f"{hour:02}:00", day) for day in range(60) for hour in (7, 11, 15, 19)]
    boils = [(start + int(chance.integers(3600)), int(chance.integers(90, 240)), 2800) for start in starts]
    reports = reported(drawn(*boils, days=60))
    assert len(signs(kettle=without(reports, "counter_wh"))) < 0.6 * len(boils)
    assert signs(kettle=reports) == pytest.approx([start for start, *_ in boils], abs=300)
