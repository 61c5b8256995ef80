"""Any chunking of the readings, with the state saved and loaded in between, gives identical findings."""

import datetime as dt
import gzip
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from changed import DAY as DAY_NUMBER
from changed import HOUR, IN_KITCHEN, life, moved, switch_ons, with_more
from simulated import (
    BY_HAND,
    REAL_HOMES,
    ZONE,
    as_means,
    at,
    between,
    frozen,
    home,
    needs_real_homes,
    still,
    with_timer,
    with_watts,
)

from upandabout import InputError
from upandabout.engine import advance, assess_recording
from upandabout.model.findings import Findings, by_key
from upandabout.model.readings import Readings
from upandabout.model.settings import Away, ChannelSettings, Settings, Visit
from upandabout.readers.sources import read_frame, read_path
from upandabout.state import State, dump_state, load_state
from upandabout.study import machines
from upandabout.study.simulate import whole_house

DAY = 86_400
SETTINGS = Settings(
    ZONE.key,
    false_alarms_per_month=3,
    away=(Away(at(33).date(), at(34).date()), Away(dt.datetime(2026, 3, 12), dt.datetime(2026, 3, 12, 15))),
    visits=(Visit(dt.time(12), dt.time(13), days=("mon", "thu")),),
    channels={"television": ChannelSettings(pause_minutes=20)},
)


def troubled_home():
    watts = with_timer(home(50).watts, "hall_lamp", 23, 1).filter(~between(at(0), at(0, "09:10")))
    watts = still(watts, at(20, "15:00"), at(22, "18:00"))
    watts = watts.with_columns(plug_7=0.0)
    for number in range(50):
        dusk = at(number, "23:40") + dt.timedelta(seconds=170 * (number % 9))
        watts = with_watts(watts, ["plug_7"], 40.0, dusk, dusk + dt.timedelta(hours=2))
    cycling = pl.when(pl.col("time").dt.minute() % 15 < 4).then(2000.0).otherwise(0.0)
    watts = with_watts(watts.with_columns(oven=0.0), ["oven"], cycling, at(7, "20:26"), at(9, "23:50"))
    watts = with_watts(watts, ["oven"], cycling, at(11, "19:00"), at(12, "07:00"))
    watts = frozen(watts, at(25, "07:40"), at(26, "23:50"))
    watts = with_watts(watts, ["kettle"], None, at(36, "21:00"), at(40, "10:00"))
    watts = with_watts(watts, ["kettle"], 2800.0, at(44, "22:30"), at(45, "03:00"))
    watts = with_watts(watts, ["microwave"], 65_526.0, at(17, "23:00"), at(18, "09:00"))
    watts = with_watts(watts, ["washing_machine"], None, at(0), at(9, "17:00"))
    watts = watts.filter(
        ~between(at(29, "22:00"), at(31, "06:00")), ~between(at(42, "06:00"), at(42, "09:00"))
    )
    return still(watts, at(42), at(43, "12:00")).rename({"fridge": "plug_3", "coffee_machine": "plug_4"})


def troubled_mains(*plugs):
    watts = whole_house(still(home(50, step_s=30).watts, at(20, "15:00"), at(22, "18:00")), *plugs)
    watts = machines.added_to(
        machines.added_to(watts, machines.water_heater), machines.storage_heaters, at(38)
    )
    watts = machines.added_to(watts, machines.solar_panels, at(40)).with_columns(pl.col("mains").clip(-200))
    for night in (5, 6, 18, 30):
        watts = with_watts(
            watts, ["mains"], pl.col("mains") + 2800, at(night, "23:58"), at(night + 1, "00:01")
        )
    watts = machines.added_to(watts, machines.hot_water_tank, at(8))
    watts = with_watts(watts, ["mains"], pl.col("mains") + 1100, at(34, "19:00"), at(36, "02:00"))
    watts = frozen(watts, at(25, "07:40"), at(26, "23:50"))
    watts = watts.with_columns(
        frozen(watts.select("time", "mains"), at(13, "15:00"), at(14, "11:00"))["mains"]
    )
    watts = with_watts(watts, ["mains"], 0.0, at(15, "20:10"), at(16, "02:00"))
    watts = with_watts(watts, ["mains"], 65_526.0, at(17, "23:00"), at(18, "09:00"))
    watts = with_watts(
        with_watts(watts, plugs, None, at(0), at(9, "17:00")), plugs, None, at(36), at(38, "09:00")
    )
    return watts.filter(~between(at(0), at(0, "09:10")), ~between(at(29, "22:00"), at(31, "06:00")))


def changing_home():
    """Longer than the diary, with changes that end, that are accepted and that stay open."""
    lost = IN_KITCHEN & (HOUR < 18) & (pl.col("luck") < 0.65)
    uses = life(420).filter(~(lost & (DAY_NUMBER.is_between(50, 80) | (DAY_NUMBER >= 150))))
    uses = with_more(
        with_more(uses, "kettle", range(100, 130), (1, 4), 2), "hob", range(200, 420), (15, 22), 1
    )
    uses = with_more(
        moved(uses, (DAY_NUMBER > 110) & (HOUR > 21), -1.5), "kettle", range(370, 420), (15, 22), 3
    )
    return switch_ons(uses.filter(~DAY_NUMBER.is_between(20, 22), ~DAY_NUMBER.is_between(160, 175)))


CASES = {
    "mains": lambda: (troubled_mains(), replace(SETTINGS, names={"microwave": "oven"})),
    "mains and plugs": lambda: (troubled_mains("kettle", "fridge").gather_every(2), SETTINGS),
    "meter": lambda: (as_means(troubled_mains()), SETTINGS),
    "meter and plugs": lambda: (as_means(troubled_mains("kettle"), "15m"), SETTINGS),
    "threshold": lambda: (troubled_home(), SETTINGS),
    "hmm": lambda: (troubled_home(), replace(SETTINGS, detector="hmm", window_hours=3)),
    "half-hourly": lambda: (
        troubled_home().group_by_dynamic("time", every="30m").agg(pl.all().mean()),
        SETTINGS,
    ),
    "switch-ons": lambda: (
        home(50).uses.select(time="start", appliance="appliance").filter(~between(at(20), at(22))),
        SETTINGS,
    ),
}


def in_chunks(recording, settings, cuts):
    """Also holds each call to never taking back an alert."""
    state, findings, start = State(settings), Findings(), 0
    for until in [*sorted(set(cuts)), recording.end + 1]:
        state, found = advance(
            load_state(dump_state(state)), recording.readings.known_within(start, until), until
        )
        assert all(alert.raised_at >= start or key in findings.alerts for key, alert in found.alerts.items())
        findings, start = findings.updated(found), until
    return state, findings


def random_cuts(recording, count, seed):
    return np.random.default_rng(seed).integers(*recording.readings.span(), count).tolist()


@pytest.mark.parametrize("case", CASES)
def test_any_chunking_gives_identical_findings_and_state(case):
    frame, settings = CASES[case]()
    recording = read_frame(frame, "home", Settings(ZONE.key))
    state, whole = in_chunks(recording, settings, [])
    assert {alert.kind for alert in whole.alerts.values()} >= {"no_activity"}
    assert case == "switch-ons" or any(alert.kind == "left_on" for alert in whole.alerts.values())

    midnights = [int(at(day).timestamp()) + day % 3 for day in range(1, 49)]
    around_alerts = [alert.raised_at + step for alert in whole.alerts.values() for step in (0, 1)]
    for cuts in (midnights, around_alerts, random_cuts(recording, 5, 1), random_cuts(recording, 40, 2)):
        state_in_chunks, findings = in_chunks(recording, settings, cuts)
        assert findings == whole
        assert gzip.decompress(dump_state(state_in_chunks)) == gzip.decompress(dump_state(state))


def test_changes_over_many_months_are_the_same_in_any_chunks():
    settings = replace(SETTINGS, routine_accepted=(at(345).date(),))
    recording = read_frame(changing_home(), "home", Settings(ZONE.key))
    state, whole = in_chunks(recording, settings, [])
    assert {alert.kind for alert in whole.alerts.values()} >= {"routine_change", "night_activity"}
    endings = {(change.kind, change.ended_at is None, change.accepted) for change in whole.changes.values()}
    assert {("deviation", True, False), ("deviation", False, False), ("variation", False, True)} <= endings

    moments = {change.ended_at or change.found_at for change in whole.changes.values()}
    moments |= {change.found_at for change in whole.changes.values()}
    for cuts in ([moment + step for moment in moments for step in (0, 1)], random_cuts(recording, 60, 4)):
        state_in_chunks, findings = in_chunks(recording, settings, cuts)
        assert findings == whole
        assert gzip.decompress(dump_state(state_in_chunks)) == gzip.decompress(dump_state(state))


@needs_real_homes
@pytest.mark.parametrize(
    ("name", "timezone"),
    [("refit-2", "Europe/London"), ("eco-4", "Europe/Zurich"), ("eco-6", "Europe/Zurich")],
)
def test_real_homes_in_chunks_match_assess(name, timezone):
    settings = Settings(timezone)
    recording = read_path(REAL_HOMES / f"{name}.csv.gz", settings)
    assessment = assess_recording(recording, settings)
    _, findings = in_chunks(recording, settings, random_cuts(recording, 25, 3))
    assert by_key(findings.changes) == assessment.changes
    assert findings.in_order() == (assessment.days, assessment.alerts, assessment.uses, assessment.gaps)


def test_the_deadline_needs_no_reading_to_pass():
    recording = read_frame(home(20).watts, "home", Settings(ZONE.key))
    state, _ = advance(State(Settings(ZONE.key)), recording.readings, recording.end + 1)
    _, findings = advance(state, Readings(), recording.end + DAY)
    assert [alert.kind for alert in findings.alerts.values()] == ["cannot_see"]


def test_a_late_reading_revises_its_own_day():
    recording = read_frame(home(20).watts.filter(between(at(0), at(19, "18:00"))), "home", Settings(ZONE.key))
    until, missing = recording.end + 1, [int(at(19, clock).timestamp()) for clock in ("07:00", "08:30")]
    early, late = recording.readings.known_within(0, missing[0]), recording.readings.known_within(*missing)
    state, _ = advance(
        State(Settings(ZONE.key)), early.joined(recording.readings.known_within(missing[1], until)), until
    )
    _, revised = advance(state, late, until)
    _, whole = advance(State(Settings(ZONE.key)), recording.readings, until)
    assert revised.days == {at(19).date(): whole.days[at(19).date()]}


def test_readings_for_a_closed_day_are_refused_not_dropped():
    recording = read_frame(home(20).watts, "home", Settings(ZONE.key))
    state, _ = advance(State(Settings(ZONE.key)), recording.readings, recording.end + 1)
    with pytest.raises(ValueError, match="closed day"):
        advance(state, recording.readings.known_within(0, recording.end - 3 * DAY), recording.end + 2)


def test_the_state_stops_growing():
    recording = read_frame(
        home(900, step_s=120).watts.select("time", *BY_HAND[:3], "fridge"), "home", Settings(ZONE.key)
    )
    state, start, sizes = State(Settings(ZONE.key)), 0, []
    for day in (420, 880):
        until = int(at(day, "12:00").timestamp())
        state, _ = advance(state, recording.readings.known_within(start, until), until)
        start = until
        sizes.append(len(dump_state(state)))
    assert sizes[1] < 1.05 * sizes[0] < 80_000


@pytest.mark.parametrize(
    "damage",
    [
        lambda stored: stored[:-9],
        lambda stored: gzip.compress(gzip.decompress(stored).replace(b'"version":1', b'"version":2')),
    ],
)
def test_a_damaged_or_later_state_is_refused(damage):
    with pytest.raises(InputError, match="replay"):
        load_state(damage(dump_state(State(SETTINGS))))


def test_settings_survive_storage():
    assert load_state(dump_state(State(SETTINGS))).settings == SETTINGS
