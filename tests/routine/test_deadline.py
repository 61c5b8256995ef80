"""`no_activity`: when it is raised and cleared."""

import datetime as dt

import polars as pl
import pytest
from simulated import alerts, assess, at, between, day, home, still, with_timer, with_watts

from upandabout.model.settings import Away, Visit

HOUR = dt.timedelta(hours=1)


def test_a_fall_at_night_is_noticed_when_breakfast_is_missed():
    result = assess(home(falls_at=at(42, "23:30")).watts)
    (alert,) = alerts(result, "no_activity", since=at(42))
    assert at(43, "08:00") <= alert["raised_at"] <= at(43, "12:00")
    assert alert["cleared_at"] is None
    assert "bedside lamp" in alert["message"]
    assert result.standing.situation == "no_activity"


def test_a_television_left_on_is_no_sign_of_life():
    watching = home().uses.filter(
        pl.col("start") > at(42, "17:00").astimezone(dt.UTC), appliance="television"
    )
    fall = watching["start"][0] + HOUR / 6
    watts = home(falls_at=fall).watts
    assert watts["television"][-1] > 80
    (alert,) = alerts(assess(watts), "no_activity", since=fall)
    assert alert["raised_at"] < fall + 18 * HOUR
    assert alert["cleared_at"] is None


def test_one_alert_for_each_silence_cleared_by_the_next_sign():
    result = assess(still(home().watts, at(30, "11:00"), at(34, "15:00")))
    (alert,) = [alert for alert in alerts(result, "no_activity", since=at(30)) if alert["raised_at"] < at(35)]
    assert alert["raised_at"] < at(31)
    first_use = result.uses.filter("sign_of_life", pl.col("start") > at(31))["start"][0]
    assert alert["cleared_at"] == first_use + dt.timedelta(seconds=10)


@pytest.mark.parametrize("number", [0, 1, 5])
def test_a_whole_silent_day_alerts_that_day_while_learning(number):
    raised = alerts(assess(still(home(14).watts, at(number), at(number + 1))), "no_activity")[0]["raised_at"]
    assert raised.date() == at(number).date()


def test_the_dial_trades_false_alarms_for_speed():
    watts = home(200, step_s=120).watts
    results = [assess(watts, false_alarms_per_month=dial) for dial in (0.2, 0.7, 5)]
    monthly = [len(alerts(result, "no_activity", since=at(50))) / 5 for result in results]
    hours = [result.standing.typical_hours_to_alert for result in results]
    assert monthly[0] <= monthly[1] <= 1 < monthly[2] <= 6
    assert hours[0] >= hours[1] > hours[2]


def test_the_longest_silence_caps_the_deadline():
    result = assess(home(falls_at=at(42, "23:30")).watts, longest_silence_hours=5)
    assert result.assessment.alerts[-1].raised_at == result.standing.last_sign_at + 5 * 3600
    assert result.standing.worst_hours_to_alert == 5


def test_the_stated_hours_to_alert_hold():
    standing = assess(home().watts).standing
    falls = [at(40) + step * 3.1 * HOUR for step in range(16)]
    waits = [
        (alerts(assess(home(falls_at=fall).watts), "no_activity")[-1]["raised_at"] - fall) / HOUR
        for fall in falls
    ]
    assert sum(waits) / len(waits) == pytest.approx(standing.typical_hours_to_alert, abs=1.5)
    assert max(waits) <= standing.worst_hours_to_alert + 0.5


def test_the_stated_deadline_is_when_the_alert_comes():
    watts = home(falls_at=at(42, "23:30")).watts
    standing = assess(watts.filter(between(at(0), at(43, "02:00")))).standing
    assert standing.situation == "up_and_about"
    assert standing.deadline == assess(watts).assessment.alerts[-1].raised_at


def test_a_carers_kettle_does_not_show_that_the_resident_is_well():
    watts = with_watts(
        home(falls_at=at(42, "23:30")).watts, ["kettle"], 2800.0, at(43, "08:05"), at(43, "08:08")
    )
    assert alerts(assess(watts), "no_activity", since=at(43))[0]["raised_at"] > at(43, "12:00")
    result = assess(watts, visits=(Visit(dt.time(8), dt.time(9), date=at(43).date()),))
    assert alerts(result, "no_activity", since=at(43))[0]["raised_at"] < at(43, "12:00")
    assert day(result, 43)["status"] == "unusual"


def test_a_lamp_on_a_timer_does_not_hide_a_fall():
    watts = with_timer(home(falls_at=at(42, "11:00")).watts, "hall_lamp", 17, 4)
    (alert,) = alerts(assess(watts), "no_activity", since=at(42))
    assert alert["raised_at"] < at(43)
    assert alert["cleared_at"] is None


@pytest.mark.parametrize("name", ["hall_lamp", "plug_7"])
def test_an_appliance_that_carries_on_alone_stops_counting_after_a_day(name):
    watts = home(52, falls_at=at(42, "11:00")).watts.with_columns(pl.lit(0.0).alias(name))
    for number in range(52):
        dusk = at(number, "17:00") + number * HOUR / 25
        watts = with_watts(watts, [name], 40.0, dusk, dusk + 3 * HOUR)
    result = assess(watts)
    alert = alerts(result, "no_activity", since=at(42))[-1]
    assert alert["raised_at"] < at(43, "12:00")
    assert alert["cleared_at"] is None
    assert not result.uses.filter(pl.col("start") > at(43))["sign_of_life"].any()


@pytest.mark.parametrize("plug", ["bedside_lamp", "coffee_machine", "television", "washing_machine"])
def test_one_garbled_reading_does_not_clear_the_alert(plug):
    watts = with_watts(home(falls_at=at(42, "11:00")).watts, [plug], 600.0, at(43, "14:20"), at(43, "14:21"))
    (alert,) = alerts(assess(watts), "no_activity", since=at(42))
    assert alert["cleared_at"] is None


def test_the_first_lamp_after_an_absence_clears_the_alert():
    watts = still(home().watts, at(38), at(41))
    result = assess(with_watts(watts, ["bedside_lamp"], 9.0, at(40, "23:00"), at(40, "23:20")))
    assert alerts(result, "no_activity", since=at(38))[0]["cleared_at"] == at(40, "23:01:10")


def test_an_oven_left_pulsing_slowly_does_not_hide_a_fall():
    pulse = pl.when(pl.int_range(pl.len()) % 40 < 2).then(2000.0).otherwise(0.0)
    watts = home(falls_at=at(42, "11:00")).watts.with_columns(oven=0.0)
    (alert,) = alerts(
        assess(with_watts(watts, ["oven"], pulse, at(42, "11:00"), at(45))), "no_activity", at(42)
    )
    assert alert["raised_at"] < at(43)
    assert alert["cleared_at"] is None


def test_not_coming_back_from_a_trip_alerts():
    result = assess(home(falls_at=at(39, "23:30")).watts, away=(Away(at(40).date(), at(42).date()),))
    (alert,) = alerts(result, "no_activity", since=at(39))
    assert at(43) < alert["raised_at"] < at(43, "18:00")


def test_an_open_alert_outlasts_the_start_of_a_trip():
    result = assess(home(falls_at=at(39, "09:00")).watts, away=(Away(at(41).date(), at(50).date()),))
    assert result.standing.situation == "no_activity"


def test_poor_plugs_get_advice_and_good_ones_none():
    assert assess(home().watts).standing.advice == ()
    advice = assess(home().watts.select("time", "bedside_lamp", "fridge")).standing.advice
    assert "too little to go on" in advice[0]
    assert "kettle" in advice[1]


def test_one_long_outage_does_not_make_the_next_one_a_habit():
    lost = between(at(20, "12:00"), at(23, "12:00")) | between(at(25, "12:00"), at(26, "12:00"))
    first, *_ = alerts(assess(home().watts.filter(~lost)), "cannot_see", since=at(25))
    assert first["raised_at"] < at(25, "15:30")
