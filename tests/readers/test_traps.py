"""Files that mislead, from the file to the verdict."""

import polars as pl
import pytest
from simulated import ZONE, alerts, as_means, at, between, day, home, signs, with_watts

import upandabout
from upandabout.study.simulate import Plan, simulate_home


@pytest.fixture
def assessed(tmp_path):
    def assessed(*frames):
        for number, frame in enumerate(frames):
            frame.write_csv(tmp_path / f"{number}.csv")
        return upandabout.assess(tmp_path, ZONE)

    return assessed


def kinds(result, since):
    return set(result.alerts.filter(pl.col("raised_at") >= since)["kind"])


def half_hours(days):
    made = simulate_home(Plan("plain", days, at(0).date(), timezone=ZONE.key, form="mains", step_s=60))
    return as_means(made.readings.select("time", "mains")).select("time", kWh=pl.col("mains") / 2000)


def test_a_gap_is_neither_off_nor_still_on(assessed):
    watts = with_watts(home(20).watts, ["kettle"], 2800.0, at(18, "06:58"), at(18, "07:01"))
    result = assessed(watts.filter(~between(at(18, "07:01"), at(18, "19:00"))))
    assert kinds(result, at(18)) == {"cannot_see"}
    boil = result.uses.filter(appliance="kettle", start=at(18, "06:58")).row(0, named=True)
    assert boil["end"] <= at(18, "07:15")


def test_passing_zeros_leave_one_session(assessed):
    times = pl.datetime_range(at(0, "18:00"), at(0, "21:00"), "1s", eager=True).dt.convert_time_zone("UTC")
    on = (pl.col("time").dt.hour() == 19) & (pl.col("time").dt.epoch("s") % 300 != 150)
    uses = assessed(pl.DataFrame({"time": times}).with_columns(television=on * 90)).uses
    assert uses.select("start", "end").rows() == [(at(0, "19:00"), at(0, "20:00"))]


def test_net_watts_keep_their_step_and_an_overflow_is_no_reading(assessed):
    times = pl.datetime_range(at(0, "10:00"), at(0, "13:00"), "10s", eager=True).dt.convert_time_zone("UTC")
    watts = with_watts(
        pl.DataFrame({"time": times, "mains": -1500}), ["mains"], 1300, at(0, "11:00"), at(0, "11:02")
    )
    result = assessed(with_watts(watts, ["mains"], 65526, at(0, "12:00"), at(0, "12:30")))
    assert [moment.hour for moment, _ in signs(result)] == [11]
    assert set(result.gaps["cause"]) == {"solar export", "impossible values"}


def test_no_import_under_solar_panels_is_not_stillness(assessed):
    sunny = pl.col("time").dt.hour().is_between(10, 15, "left")
    result = assessed(half_hours(24).with_columns(kWh=pl.when(sunny).then(0).otherwise("kWh")))
    assert not alerts(result, "no_activity")
    assert "solar export" in result.gaps["cause"]


def test_a_day_that_comes_late_and_twice_is_scored_once_under_its_own_date(assessed):
    energy = half_hours(24)
    monday = between(at(21), at(22))
    assert day(assessed(energy.filter(~monday)), 21)["status"] == "no_data"
    twice = assessed(energy.filter(~monday), energy.filter(monday), energy.filter(monday))
    whole = upandabout.assess(energy, ZONE)
    assert twice.days.equals(whole.days)
    assert twice.alerts.equals(whole.alerts)


def test_a_clock_in_1970_makes_no_series_of_decades(assessed):
    watts = home(3).watts
    result = assessed(pl.concat([watts.head(5).with_columns(pl.col("time").dt.replace(year=1970)), watts]))
    assert len(result.days) == 3
    assert "check the device's clock" in " ".join(result.notes)


def test_a_mistyped_year_does_not_become_the_last_sign_of_life(assessed):
    uses = home(20).uses.filter(appliance="kettle").select(time="start", appliance="appliance")
    result = assessed(pl.concat([uses, uses.head(1).with_columns(pl.col("time").dt.replace(year=2027))]))
    assert len(result.days) == 20
