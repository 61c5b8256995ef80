import datetime as dt
from collections import Counter
from functools import cache

import numpy as np
import polars as pl
import pytest
from simulated import REAL_HOMES, ZONE, as_means, at, between, frozen, home, needs_real_homes, with_watts

from upandabout import InputError
from upandabout.engine import assess_recording
from upandabout.model.clock import DAY, HOUR
from upandabout.model.readings import Readings, Recording
from upandabout.model.settings import Away, Settings, Visit
from upandabout.readers.sources import read_frame, read_path
from upandabout.study.scenarios import SCENARIOS, apply_scenario
from upandabout.study.simulate import whole_house

SETTINGS = Settings(ZONE.key)
DAYS, START = 70, int(at(35, "09:00").timestamp())
KITCHEN = {"kettle", "coffee_machine", "microwave"}
FORMS = {
    "plugs": lambda made: made.watts,
    "both": lambda made: whole_house(made.watts, *made.watts.drop("time").columns),
    "mains": lambda made: whole_house(made.watts),
    "half_hours": lambda made: as_means(whole_house(made.watts)),
    "list": lambda made: made.uses.select(time="start", appliance="appliance"),
}


def recorded(frame):
    return read_frame(frame, "ann", Settings(ZONE.key))


@cache
def untouched(form, days=DAYS):
    recording = recorded(FORMS[form](home(days, step_s=30)))
    return recording, assess_recording(recording, SETTINGS)


@cache
def altered(name, form, days=DAYS, **options):
    recording, assessment = untouched(form, days)
    return apply_scenario(name, recording, SETTINGS, START, assessment=assessment, **options)


def hours(uses):
    moments = (dt.datetime.fromtimestamp(use.start, ZONE) for use in uses)
    return np.array([moment.hour + moment.minute / 60 for moment in moments])


def found_in(recording, since=START, until=np.inf):
    uses = assess_recording(recording, SETTINGS).uses
    return [use for use in uses if use.by_hand and since <= use.start < until]


def change(name, form, channel="mains"):
    return altered(name, form).recording.readings.power[channel].watts - series(form, channel).watts


def series(form, channel):
    return untouched(form)[0].readings.power[channel]


def same(one, other, before):
    return all(
        np.array_equal(old.times, other.power[name].times)
        and np.array_equal(old.watts[old.times < before], other.power[name].watts[old.times < before])
        for name, old in one.power.items()
    ) and all(
        np.array_equal(old[old < before], other.switch_ons[name][other.switch_ons[name] < before])
        for name, old in one.switch_ons.items()
    )


@pytest.mark.parametrize(
    ("name", "form"),
    [(name, form) for name in SCENARIOS for form in FORMS if (name, form) != ("cooker_left_on", "list")],
)
def test_only_what_follows_the_start_changes(name, form):
    original, result = untouched(form)[0], altered(name, form)
    assert START <= result.start < result.end <= original.end == result.recording.end
    assert same(original.readings, result.recording.readings, before=result.start)
    new_plug = result.recording.readings.power.keys() - original.readings.power.keys()
    assert new_plug == ({"cooker"} if (name, form) == ("cooker_left_on", "plugs") else set())
    assert new_plug or not same(original.readings, result.recording.readings, before=np.inf)
    assert same(original.readings, recorded(FORMS[form](home(DAYS, step_s=30))).readings, before=np.inf)


def test_the_seed_decides():
    recording, _ = untouched("both")
    again = apply_scenario("sundowning", recording, SETTINGS, START)
    assert same(again.recording.readings, altered("sundowning", "both").recording.readings, before=np.inf)
    assert altered("sundowning", "both", seed=1).added != again.added


@pytest.mark.parametrize("form", FORMS)
def test_sundowning_adds_three_kitchen_uses_a_day(form):
    added = altered("sundowning", form).added
    days = Counter(dt.datetime.fromtimestamp(use.start, ZONE).date() for use in added)
    assert list(days.values())[:34] == [3] * 34
    assert 15 <= hours(added).min() < 16 < 21 < hours(added).max() < 22
    assert {use.channel for use in added} <= KITCHEN | {"toaster"}


@pytest.mark.parametrize(("form", "share"), [("plugs", 1), ("list", 1), ("mains", 0.9)])
def test_added_uses_can_be_found_again(form, share):
    result = altered("sundowning", form)
    extra = len(found_in(result.recording)) - len(found_in(untouched(form)[0]))
    assert share * len(result.added) <= extra <= len(result.added)


def test_added_uses_copy_the_homes_own():
    small_kettle = home(DAYS).watts.select("time", pl.col("kettle") * 0.4)
    result = apply_scenario("night_wandering", recorded(small_kettle), SETTINGS, START)
    kettle = result.recording.readings.power["kettle"]
    assert kettle.watts[kettle.times.searchsorted([use.start for use in result.added])] == pytest.approx(
        1120, 0.05
    )


def test_half_hours_gain_the_energy_of_what_is_added():
    watts = {"kettle": 2800, "microwave": 1250, "toaster": 880}
    joules = sum(
        watts[use.channel] * (use.end - use.start) for use in altered("sundowning", "half_hours").added
    )
    assert change("sundowning", "half_hours").sum() * 1800 == pytest.approx(joules, 0.05)


def test_night_wandering_and_the_odd_hour():
    wandering, (odd,) = altered("night_wandering", "plugs").added, altered("odd_hour", "plugs").added
    nights = Counter(use.start // DAY for use in wandering)
    assert set(nights.values()) == {2}
    assert 22 <= len(nights) <= 32
    assert set(hours([*wandering, odd]).astype(int)) == {1, 2, 3}


@pytest.mark.parametrize("form", ["plugs", "list", "mains"])
def test_impairment_drops_daytime_kitchen_uses(form):
    def daytime(recording):
        uses = [use for use in found_in(recording) if use.channel in KITCHEN]
        return int(((hours(uses) >= 6) & (hours(uses) < 18)).sum())

    result, before = altered("mild_cognitive_impairment", form), daytime(untouched(form)[0])
    assert len(result.removed) / before == pytest.approx(0.6, abs=0.1)
    assert before - daytime(result.recording) == pytest.approx(len(result.removed), rel=0.03)
    assert 6 <= hours(result.removed).min() <= hours(result.removed).max() < 18


def test_half_hours_lose_no_more_than_a_meal_and_keep_their_base():
    less = -change("mild_cognitive_impairment", "half_hours")
    assert (less > 0).sum() == len(altered("mild_cognitive_impairment", "half_hours").removed)
    assert 100 <= less[less != 0].min() <= less.max() <= 500
    assert (series("half_hours", "mains").watts - less).min() >= 44


@pytest.mark.parametrize("name", ["sundowning", "mild_cognitive_impairment", "decline", "fall"])
def test_plugs_and_mains_change_together(name):
    power = altered(name, "both").recording.readings.power
    unplugged = power["mains"].watts - sum(plug.watts for key, plug in power.items() if key != "mains")
    assert np.mean(abs(unplugged - 45) < 10) > 0.99
    assert unplugged.mean() == pytest.approx(45, abs=1)


def test_a_meter_out_of_step_with_its_plug_keeps_no_sliver():
    watts = home(DAYS, step_s=30).watts.select("time", "kettle")
    late = whole_house(watts, "kettle").with_columns(pl.col("mains").shift(1).backward_fill() * 1.08)
    result = apply_scenario("mild_cognitive_impairment", recorded(late), SETTINGS, START)
    mains = result.recording.readings.power["mains"]
    assert max(mains.known_within(use.start - 60, use.end + 60).watts.max() for use in result.removed) < 60


def test_a_decline_grows_evenly():
    starts = np.array([use.start for use in found_in(untouched("list", 280)[0])])
    dropped = np.array([use.start for use in altered("decline", "list", 280).removed])
    edges = START + np.array([0, 61, 122, 183, 244]) * DAY
    shares = np.histogram(dropped, edges)[0] / np.histogram(starts, edges)[0]
    assert shares == pytest.approx([0.1, 0.3, 0.5, 0.6], abs=0.06)


@pytest.mark.parametrize("form", ["plugs", "mains", "list"])
@pytest.mark.parametrize(("name", "length"), [("midday_inactivity", 6), ("half_day_inactivity", 12)])
def test_inactivity_empties_its_hours_and_no_others(name, length, form):
    result, original = altered(name, form), untouched(form)[0]
    assert (result.start, result.end) == (START + 3 * HOUR, START + (3 + length) * HOUR)
    assert len(result.removed) == len(found_in(original, result.start, result.end)) > 0
    assert not found_in(result.recording, result.start, result.end)
    assert len(found_in(result.recording, result.end)) == len(found_in(original, result.end))


@pytest.mark.parametrize("form", FORMS)
def test_a_fall_is_a_silence_and_not_a_blind_spot(form):
    after = assess_recording(altered("fall", form).recording, SETTINGS)
    (alert,) = [alert for alert in after.alerts if alert.kind == "no_activity" and alert.cleared_at is None]
    assert alert.raised_at < START + DAY
    assert not after.gaps


def test_after_a_fall_the_television_stays_on_and_the_fridge_runs():
    show = next(use for use in found_in(untouched("plugs")[0]) if use.channel == "television")
    fall = show.end - 60
    result = apply_scenario("fall", untouched("plugs")[0], SETTINGS, fall)
    power = result.recording.readings.power
    assert power["television"].known_within(fall, result.end).watts == pytest.approx(85, 0.1)
    assert [use.channel for use in result.left_on] == ["television"]
    assert np.array_equal(power["fridge"].watts, series("plugs", "fridge").watts)


def test_after_a_fall_a_meter_goes_on_with_its_own_background():
    watts = (
        altered("fall", "mains").recording.readings.power["mains"].known_within(START, START + 9 * DAY).watts
    )
    assert watts.max() < 160
    assert np.mean(watts > 100) == pytest.approx(1 / 3, abs=0.05)


def test_a_feed_that_freezes_after_a_fall_shows_no_life():
    watts = with_watts(whole_house(home(DAYS, step_s=30).watts), ["mains"], 2900.0, at(38, "12:00"), at(39))
    after = assess_recording(apply_scenario("fall", recorded(watts), SETTINGS, START).recording, SETTINGS)
    assert [gap.cause for gap in after.gaps] == ["frozen"]
    assert after.meters[0].signs.times.max() < START + HOUR


def test_a_new_cooker_has_an_ordinary_history_and_then_stays_on():
    result = altered("cooker_left_on", "plugs")
    lengths = {
        use.start: use.end - use.start for use in found_in(result.recording, 0) if use.channel == "cooker"
    }
    assert lengths.pop(max(lengths, key=lengths.get)) == pytest.approx(9 * HOUR, abs=600)
    assert len(lengths) == len(result.added) - 1 > 30
    assert max(lengths.values()) < 1.3 * HOUR


def test_the_homes_own_oven_is_left_on_at_its_own_power():
    watts = home(DAYS).watts.rename({"coffee_machine": "oven"})
    result = apply_scenario("cooker_left_on", recorded(watts), SETTINGS, START)
    oven = result.recording.readings.power["oven"].known_within(result.start, result.end).watts
    assert "cooker" not in result.recording.readings.power
    assert oven.max() == pytest.approx(1100, 0.05)
    assert 0.25 < np.mean(oven > 1000) < 0.5


@pytest.mark.parametrize("name", ["sundowning", "night_wandering", "mild_cognitive_impairment"])
def test_nothing_is_written_into_gaps(name):
    watts = frozen(FORMS["both"](home(DAYS, step_s=30)), at(40), at(43)).filter(~between(at(50), at(53)))
    original = recorded(with_watts(watts, ["kettle", "mains"], 65526.0, at(60), at(62)))
    result = apply_scenario(name, original, SETTINGS, START)
    for first, last in ((40, 43), (50, 53), (60, 62)):
        span = (int(at(first).timestamp()), int(at(last).timestamp()))
        old, new = (home.readings.power["mains"].known_within(*span) for home in (original, result.recording))
        assert np.array_equal(old.watts, new.watts)
    assert not [use for use in result.added if at(50).timestamp() <= use.start < at(53).timestamp()]


def test_nothing_is_added_on_a_holiday_or_taken_from_a_carer():
    settings = Settings(ZONE.key, away=(Away(at(40), at(50)),), visits=(Visit(dt.time(6), dt.time(12)),))
    recording, _ = untouched("plugs")
    added = apply_scenario("sundowning", recording, settings, START).added
    assert {int((use.start - at(0).timestamp()) // DAY) for use in added} == {*range(35, 40), *range(50, 70)}
    assert hours(apply_scenario("decline", recording, settings, START).removed).min() > 12


def test_plugs_with_no_telling_names_stand_in_for_the_kitchen():
    watts = home(DAYS).watts.select("time", plug_1="kettle", plug_2="fridge")
    result = apply_scenario("sundowning", recorded(watts), SETTINGS, START, lasts=5 * DAY)
    assert [use.channel for use in result.added] == ["plug_1"] * 15


@pytest.mark.parametrize(
    ("name", "frame", "start", "complaint"),
    [
        ("nap", FORMS["plugs"], START, "no scenario 'nap'; give one of midday_inactivity"),
        ("fall", FORMS["plugs"], 0, "outside the readings"),
        ("cooker_left_on", FORMS["list"], START, "does not say how long"),
        ("cooker_left_on", FORMS["plugs"], at(69, "19:00").timestamp(), "no meal time"),
        ("sundowning", FORMS["plugs"], at(69, "23:00").timestamp(), "no such hours"),
        ("sundowning", lambda made: made.watts.select("time", "fridge"), START, "no hand-operated channel"),
        ("fall", lambda made: made.watts.select("time", "fridge"), START, "no hand-operated channel"),
        (
            "fall",
            lambda made: whole_house(made.watts).head(600),
            at(0, "05:00").timestamp(),
            "less than a day",
        ),
    ],
)
def test_what_cannot_apply_is_refused(name, frame, start, complaint):
    with pytest.raises(InputError, match=complaint):
        apply_scenario(name, recorded(frame(home(DAYS))), SETTINGS, int(start))


@needs_real_homes
@pytest.mark.parametrize("name", ["sundowning", "mild_cognitive_impairment", "fall"])
def test_a_real_meter_shows_what_the_truth_says(name):
    whole = read_path(REAL_HOMES / "ukdale-2.csv.gz", Settings(ZONE.key))
    meter = Recording(whole.home, Readings({"mains": whole.readings.power["mains"]}), whole.end)
    start = whole.end - 25 * DAY
    result = apply_scenario(name, meter, SETTINGS, start)
    gained = len(found_in(result.recording, start)) - len(found_in(meter, start))
    assert gained == pytest.approx(len(result.added) - len(result.removed), rel=0.2)
    assert abs(gained) > 20
