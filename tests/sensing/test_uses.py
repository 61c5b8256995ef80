"""Readings to uses, roles and signs of life."""

import numpy as np
import polars as pl
import pytest
from simulated import BY_HAND, alerts, assess, at, home, with_watts

from upandabout.model.settings import ChannelSettings
from upandabout.sensing.kinds import suggested_by


def starts(uses, plug):
    return uses.filter(appliance=plug)["start"].dt.epoch("s").to_numpy()


@pytest.mark.parametrize("detector", ["threshold", "hmm"])
@pytest.mark.parametrize(
    "plug", ["coffee_machine", "washing_machine", "microwave", "television", "bedside_lamp"]
)
def test_each_true_use_is_found_once_with_pulses_and_phases_joined(detector, plug):
    watts, truth = home()
    since = pl.col("start").dt.epoch("s") > at(2).timestamp()
    found = assess(watts, detector=detector).uses.filter(since, "sign_of_life")
    assert starts(found, plug) == pytest.approx(starts(truth.filter(since), plug), rel=0, abs=60)


def test_levels_are_learnt_from_the_channel():
    watts = home().watts.with_columns(pl.col("television") + 45)
    result = assess(watts)
    levels = result.channels.filter(name="television").select("standby_watts", "running_watts").row(0)
    assert levels == pytest.approx((46, 130), rel=0.08)
    assert (
        len(starts(result.uses.filter(pl.col("start") > at(1)), "television"))
        == (starts(home().uses, "television") > at(1).timestamp()).sum()
    )


def test_hysteresis_holds_a_wavering_load_in_one_use():
    wavering = pl.Series(np.resize([30.0] * 10 + [18.0] * 10, len(home().watts)))
    watts = with_watts(home().watts, ["television"], wavering, at(30, "02:00"), at(30, "05:00"))
    night = assess(watts).uses.filter(
        pl.col("start").is_between(at(30), at(30, "06:00")), appliance="television"
    )
    assert len(night) == 1


def test_a_false_zero_does_not_split_a_use():
    watts = with_watts(home().watts, ["bedside_lamp"], 9.0, at(30, "02:00"), at(30, "03:00"))
    watts = with_watts(watts, ["bedside_lamp"], 0.0, at(30, "02:30"), at(30, "02:31"))
    night = assess(watts).uses.filter(pl.col("start").is_between(at(30), at(30, "06:00")), "by_hand")
    assert night.select("start", "end").rows() == [(at(30, "02:00"), at(30, "03:00"))]


def test_roles_follow_from_behaviour_when_names_say_nothing():
    names = {plug: f"plug_{number}" for number, plug in enumerate([*BY_HAND, "fridge"])}
    result = assess(home(falls_at=at(42, "23:30")).watts.rename(names))
    assert result.channels["role"].to_list() == ["hand-operated"] * len(BY_HAND) + ["automatic"]
    assert result.standing.situation == "no_activity"
    signs = result.uses.filter("sign_of_life")
    assert len(starts(signs, names["fridge"])) == 0
    for plug in ("washing_machine", "coffee_machine", "kettle"):
        truth = starts(home(falls_at=at(42, "23:30")).uses, plug)
        assert 0.95 * len(truth) <= len(starts(signs, names[plug])) <= len(truth)


def test_an_unnamed_fridge_does_not_hide_a_silent_first_day():
    watts = home(3, falls_at=at(0, "08:00")).watts.rename({"fridge": "plug_3"})
    (alert,) = alerts(assess(watts), "no_activity")
    assert alert["raised_at"] < at(1, "14:00")
    assert alert["cleared_at"] is None


def test_a_lamp_plug_moved_to_a_freezer_loses_its_trust():
    watts = with_watts(home().watts, ["bedside_lamp"], pl.col("fridge"), at(30), at(45))
    result = assess(watts)
    assert result.channels.filter(name="bedside_lamp")["role"].item() == "automatic"
    assert starts(result.uses.filter("sign_of_life"), "bedside_lamp").max() < at(30, "08:00").timestamp()


def test_settings_override_what_is_learnt():
    channels = {
        "fridge": ChannelSettings(role="ignored"),
        "television": ChannelSettings(role="automatic"),
        "kettle": ChannelSettings(on_watts=3500),
        "coffee_machine": ChannelSettings(pause_minutes=0),
    }
    uses = assess(home().watts, channels=channels).uses
    assert len(starts(uses, "fridge")) == len(starts(uses, "kettle")) == 0
    assert not uses.filter(appliance="television")["sign_of_life"].any()
    assert len(starts(uses, "coffee_machine")) > 3 * len(starts(home().uses, "coffee_machine"))


def test_a_half_hours_mean_is_known_only_at_its_end():
    watts = home(falls_at=at(42, "23:30")).watts.group_by_dynamic("time", every="30m").agg(pl.all().mean())
    result = assess(watts)
    last_use = result.uses.filter("sign_of_life")["start"][-1]
    assert result.standing.last_sign_at == last_use.timestamp() + 1800
    assert result.standing.situation == "no_activity"
    assert result.days["date"][-1] == at(44).date()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("hair_dryer", ("hand-operated", "brief")),
        ("tumble_dryer", ("hand-operated", "programme")),
        ("tv2", ("hand-operated", "screen")),
        ("fridge_freezer", ("automatic", "other")),
        ("porch_light", ("automatic", "other")),
        ("cctv", ("automatic", "other")),
        ("environment", (None, "other")),
    ],
)
def test_what_names_suggest(name, expected):
    assert suggested_by(name) == expected
