"""A simulated home, watched through fast whole-house readings."""

import datetime as dt

import numpy as np
import polars as pl
import pytest
from simulated import alerts, as_means, assess, at, day, frozen, home, signs, still, with_watts

from upandabout import InputError
from upandabout.model.findings import SURE
from upandabout.model.settings import Visit
from upandabout.study import machines
from upandabout.study.simulate import whole_house

MINUTES = dt.timedelta(minutes=1)
FALL = at(38, "11:40")
SMALL_HABITS = [(7.5, 40, 20), (8, 60, 40), (13, 140, 90), (17.5, 60, 60), (19, 140, 150), (22, 40, 20)]
"""Hour, watts and minutes."""


def fallen(*plugs, step_s=30, falls_at=FALL):
    return whole_house(home(step_s=step_s, falls_at=falls_at).watts, *plugs)


def with_load(frame, watts, start, minutes):
    return with_watts(frame, ["mains"], pl.col("mains") + watts, start, start + minutes * MINUTES)


def assert_noticed(result, fall=FALL, within_hours=13):
    (alert,) = alerts(result, "no_activity", since=fall)
    assert alert["raised_at"] < fall + dt.timedelta(hours=within_hours)
    assert alert["cleared_at"] is None
    assert set(result.days.filter(pl.col("date") > fall.date())["status"]) == {"unusual"}


@pytest.mark.parametrize("step_s", [5, 30, 60, 300])
def test_ordinary_life_is_usual_and_a_fall_is_noticed(step_s):
    result = assess(as_means(fallen(step_s=5), f"{step_s}s"))
    assert (result.days["status"][14:38] == "usual").mean() > 0.8
    assert len(result.alerts) <= 3
    assert_noticed(result)
    assert "seen by the meter" in result.alerts["message"][-1]
    assert result.uses.is_empty() == (step_s == 300)


def test_a_fall_with_the_lights_and_television_left_on():
    fall = at(38, "19:50")
    watts = machines.added_to(fallen(falls_at=fall), machines.lights_and_television, at(38, "18:00"))
    result = assess(watts)
    assert signs(result, since=fall + 5 * MINUTES) == []
    assert_noticed(result, fall, within_hours=15)


@pytest.mark.parametrize("machine", machines.SELF_STARTING)
def test_a_machine_that_starts_itself_does_not_hide_a_fall(machine):
    result = assess(machines.added_to(fallen(), machine))
    assert signs(result, since=FALL + dt.timedelta(hours=18)) == []
    # A water heater of the kettle's size hides some boils, and so lengthens the deadlines.
    assert_noticed(result, within_hours=24 if machine is machines.water_heater else 13)


@pytest.mark.parametrize("machine", [machines.oven, machines.fan_heater])
def test_a_thermostat_left_on_does_not_hide_a_fall(machine):
    assert_noticed(assess(machines.added_to(fallen(), machine, FALL - 40 * MINUTES)))


def test_a_small_tank_that_looks_like_a_kettle_does_not_hide_a_fall():
    watts, moment, random = fallen(), at(0), np.random.default_rng(0)
    while moment < at(45):
        watts = with_load(watts, 2000, moment, random.uniform(2, 3)).rechunk()
        moment += dt.timedelta(hours=random.uniform(1.5, 4))
    assert_noticed(assess(watts), within_hours=32)


def test_a_machine_finishing_its_programme_is_no_sign_of_life():
    start = FALL - 20 * MINUTES
    watts = with_load(fallen(), 70, start, 150)
    for later in (5, 70, 135):
        watts = with_load(watts, 2200, start + later * MINUTES, 14)
    result = assess(watts)
    assert start < signs(result)[-1][0] < FALL


def test_lights_and_television_alone_show_a_person():
    random = np.random.default_rng(0)
    watts = whole_house(home(step_s=30).watts.select("time", "fridge"))
    for number in range(38):
        for hour, size, minutes in SMALL_HABITS:
            start = at(number) + dt.timedelta(hours=random.normal(hour, 0.5))
            watts = with_load(watts, size, start, random.uniform(0.5, 1.5) * minutes)
    result = assess(watts)
    assert len({moment.date() for moment, _ in signs(result)}) >= 36
    assert (result.days["status"][14:38] == "usual").mean() > 0.7
    assert len(result.alerts.filter(pl.col("raised_at").is_between(at(3), at(38)))) <= 2
    assert_noticed(result, at(37, "23:50"), within_hours=24)


def test_a_fridge_alone_is_never_a_person():
    result = assess(whole_house(home(step_s=30).watts.select("time", "fridge")))
    assert signs(result) == []
    assert set(result.days["status"][1:]) == {"unusual"}


def test_a_kettle_at_night_ends_an_alert_and_a_night_heater_does_not():
    kettle, heater = (assess(with_load(fallen(), 2800, at(40, "02:10"), minutes)) for minutes in (2, 40))
    assert alerts(kettle, "no_activity", since=FALL)[0]["cleared_at"] < at(40, "02:20")
    assert_noticed(heater)


def test_a_faint_sign_cannot_end_an_alert():
    fall = at(38, "16:50")
    watts = still(home(step_s=30).watts, fall, at(45))
    watts = with_load(whole_house(watts), 150, at(38, "15:00"), 6 * 60 + 20)
    result = assess(watts, longest_silence_hours=3)
    moment, confidence = signs(result)[-1]
    alert = result.alerts.to_dicts()[-1]
    assert confidence < SURE
    assert alert["raised_at"] < moment
    assert alert["cleared_at"] is None


def test_someone_who_stirs_in_the_night_is_due_at_breakfast():
    watts = with_load(fallen(falls_at=at(38, "01:00")), 2800, at(38, "02:30"), 2)
    assert alerts(assess(watts), "no_activity", since=at(38))[0]["raised_at"] < at(38, "11:30")


def test_a_carers_kettle_is_not_the_residents():
    watts = with_load(fallen(), 2800, at(39, "12:20"), 3)
    result = assess(watts, visits=[Visit(dt.time(12), dt.time(13), date=at(39).date())])
    assert_noticed(result)
    assert result.uses.tail(1).select("appliance", "sign_of_life").rows() == [("kettle", False)]


def test_a_boil_under_solar_export_keeps_its_step():
    watts = with_load(with_load(fallen(), -1600, at(40, "10:00"), 300), 2800, at(40, "12:00"), 2)
    result = assess(watts)
    assert result.uses.filter(pl.col("start") >= at(40))["appliance"].to_list() == ["kettle"]
    assert [moment.hour for moment, _ in signs(result, since=at(40))] == [12]


@pytest.mark.parametrize("least", [-5000, 0])
def test_passing_clouds_are_not_a_person(least):
    result = assess(
        machines.added_to(fallen(), machines.solar_panels).with_columns(pl.col("mains").clip(least))
    )
    assert signs(result, since=FALL + 5 * MINUTES) == []
    assert "solar export" in result.gaps["cause"]
    assert len(result.alerts.filter(pl.col("raised_at") < FALL)) <= 4
    assert alerts(result, "no_activity", since=FALL)[0]["raised_at"] < at(39)


def test_plugs_and_mains_count_each_use_once():
    result = assess(fallen("kettle", "washing_machine"))
    truth = home(step_s=30, falls_at=FALL).uses
    for plug in ("kettle", "washing_machine"):
        found = result.uses.filter(appliance=plug)
        assert found["meter"].null_count() == len(found)
    microwaves = result.uses.filter(meter="mains")
    assert 0.7 < len(microwaves) / len(truth.filter(appliance="microwave")) < 1.5
    assert "kettle" not in result.channels.filter(meter="mains")["name"]
    assert_noticed(result)


def test_the_meter_takes_over_from_a_dead_plug():
    watts = with_watts(whole_house(home(step_s=30).watts, "kettle"), ["kettle"], None, at(30), at(45))
    result = assess(watts)
    assert result.uses.filter(pl.col("start") > at(31), appliance="kettle", meter="mains").height > 35
    assert result.alerts.filter(pl.col("raised_at") > at(30)).select("kind", "channel").rows() == [
        ("cannot_see", "kettle")
    ]


@pytest.mark.parametrize(("plug", "channel"), [("fridge", None), ("kettle", "mains")])
def test_a_meter_can_freeze_beside_a_working_plug(plug, channel):
    watts = whole_house(home(step_s=30).watts, plug)
    result = assess(
        watts.with_columns(frozen(watts.select("time", "mains"), at(40, "09:00"), at(45))["mains"])
    )
    still_open = result.alerts.filter(pl.col("cleared_at").is_null())
    assert still_open.select("kind", "channel").rows() == [("cannot_see", channel)]
    assert (day(result, 43)["coverage"] == 1) == (plug == "kettle")


def test_one_high_sample_is_no_sign_of_life():
    assert_noticed(assess(with_load(fallen(step_s=60), 1200, at(41, "14:00"), 1)))


def test_a_plug_with_no_telling_name_is_counted_once():
    result = assess(fallen("kettle").rename({"kettle": "plug_1"}))
    assert result.uses.filter(appliance="plug_1").height > 100
    assert result.uses.filter(appliance="kettle").is_empty()


@pytest.mark.parametrize("header", ["Mains Power (W)", "Whole house", "Grid import", "Demand"])
def test_common_headers_mean_the_whole_house(header):
    assert len(assess(fallen().head(5000).rename({"mains": header})).assessment.meters) == 1


def test_a_meter_may_have_a_slash_in_its_name():
    result = assess(fallen().rename({"mains": "flat/supply"}), channels={"flat/supply": {"role": "mains"}})
    assert "kettle" in result.assessment.usual_day.channels


def test_a_lone_column_with_no_telling_name_gets_a_hint():
    advice = assess(fallen().head(20_000).rename({"mains": "Clamp (W)"})).standing.advice
    assert "If 'clamp' is the whole house, call it 'mains'." in advice


def test_an_automatic_plug_explains_its_own_steps_in_the_mains():
    watts = home(step_s=30, falls_at=FALL).watts.with_columns(heater=0.0)
    for moment in (at(39, "10:10"), at(40, "15:35"), at(42, "12:05")):
        watts = with_watts(watts, ["heater"], 1900.0, moment, moment + 20 * MINUTES)
    assert len(alerts(assess(whole_house(watts)), "no_activity", since=FALL)) == 4
    assert_noticed(assess(whole_house(watts, "heater")))


def test_a_recurring_load_is_described_and_can_be_renamed():
    watts = whole_house(home(step_s=30).watts)
    for number in range(45):
        watts = with_load(watts, 8000, at(number, "21:00") + (number * number * 17 % 80) * MINUTES, 7)
    (described,) = {name for name in assess(watts).uses["appliance"] if name.startswith("8")}
    renamed = assess(watts, names={described.upper(): "Power shower", "9_kw_cycling": "kiln"})
    assert renamed.uses.filter(appliance="power_shower").height > 30
    assert described not in renamed.channels["name"]
    assert ["'9_kw_cycling'" in note for note in renamed.notes].count(True) == 1


def test_an_unquoted_description_in_the_settings_is_refused_with_the_cure(tmp_path):
    (tmp_path / "home.toml").write_text('[names]\n2.1_kw_cycling = "oven"\n')
    with pytest.raises(InputError, match='cycling" = "oven"'):
        assess(fallen(), config=tmp_path / "home.toml")


def test_a_day_seen_through_the_meter_is_less_certain_than_through_plugs():
    plugs = home(step_s=30).watts
    by_plugs, by_meter = (assess(watts).days[20:] for watts in (plugs, whole_house(plugs)))
    assert 0.8 < by_meter["belief"].median() < by_plugs["belief"].median()
    assert by_meter["plausibility"].median() > 0.95


def test_a_missed_habit_names_the_recognised_appliance():
    watts = with_watts(home(step_s=30).watts, ["kettle"], 0.0, at(40), at(41))
    judged = day(assess(whole_house(watts)), 40)
    assert judged["status"] != "usual"
    assert any(reason.startswith("No kettle") for reason in judged["reasons"])


def test_a_paper_scores_the_recognised_appliances():
    result = assess(fallen(), method="alcala2017")
    assert "kettle" in result.assessment.usual_day.channels
    assert "mains" not in result.assessment.usual_day.channels
    assert result.days["belief"][30] > 0.8
