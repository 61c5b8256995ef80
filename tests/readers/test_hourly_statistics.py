import datetime as dt
import json

import numpy as np
import polars as pl
import pytest
from readers.writers.home_assistant import write_history_csv, write_recorder

import upandabout
from upandabout.patterns.analysis import analyse
from upandabout.patterns.options import Options
from upandabout.readers.feeds.held import Steps
from upandabout.readers.feeds.hour_layout import laid_out
from upandabout.readers.feeds.hours import Hours
from upandabout.report.json_lines import assessment_json, use_json

START = dt.datetime(2026, 1, 5, tzinfo=dt.UTC)
MINUTES_A_DAY = 1440


def home(days, **channels):
    """Each channel is a function of the minute of the day, and of the day."""
    day, minute = np.divmod(np.arange(days * MINUTES_A_DAY), MINUTES_A_DAY)
    times = pl.datetime_range(START, START + dt.timedelta(days=days), "1m", closed="left", eager=True)
    return pl.DataFrame({"time": times, **{name: watts(minute, day) for name, watts in channels.items()}})


def on(watts, minutes, *starts):
    """Some minutes later each day, as people are."""
    return lambda minute, day: (
        watts * sum((minute - day * 7 % 40 - start) // minutes == 0 for start in starts)
    )


KETTLE = on(3000, 2, 7 * 60, 12 * 60, 18 * 60)


def assessed(path):
    return upandabout.assess(path, "Europe/London")


@pytest.mark.parametrize("thinned", [False, True])
@pytest.mark.parametrize("opens_at_midnight", [False, True])
def test_hourly_means_then_boils_are_one_routine(write, thinned, opens_at_midnight):
    hours = (hour for hour in range(18 * 24) if not thinned or hour < 2 or hour % 24 in (7, 8, 9))
    rows = [(60 * hour, 100 * (hour % 24 == 7)) for hour in hours] + [(18 * 1440, 0)] * opens_at_midnight
    rows += [
        (1440 * day + 420 + after, watts) for day in range(18, 28) for after, watts in ((0, 3000), (2, 0))
    ]
    text = "".join(
        f"sensor.kettle_power,{watts},{START + dt.timedelta(minutes=at):%Y-%m-%dT%H:%M:%S}.000Z\n"
        for at, watts in rows
    )
    found = assessed(write("entity_id,state,last_changed\n" + text))
    assert found.days["hourly"].to_list() == [True] * 18 + [False] * 10
    assert found.days["status"].to_list()[14:] == ["usual"] * 14
    assert found.uses["start"].to_list() == [START + dt.timedelta(days=day, hours=7) for day in range(28)]
    assert (found.uses["end"] - found.uses["start"]).dt.total_minutes().to_list() == [60] * 18 + [2] * 10
    assert found.uses["hourly"].to_list() == found.days["hourly"].to_list()
    assert found.uses["sign_of_life"].all()
    # Until it has seen a few of them, the engine takes a day with one boil for a silent one.
    assert found.alerts["raised_at"].max() < START + dt.timedelta(days=2)
    assert "minutes are not exact" in found.alerts["message"][0]
    assert found.gaps.is_empty()


@pytest.mark.parametrize("writer", [write_history_csv, write_recorder])
def test_months_of_statistics_end_the_learning(tmp_path, writer):
    fridge = lambda minute, day: 90 * ((minute + day * MINUTES_A_DAY) % 50 < 17)  # noqa: E731
    watts = home(70, kettle=KETTLE, tv=on(80, 150, 19 * 60), plug_3=fridge)
    found = assessed(writer(watts, tmp_path, raw_days=10))
    assert found.days["status"].to_list()[-10:] == ["usual"] * 10
    assert found.days["hourly"].sum() == 60
    assert found.alerts.is_empty()
    signs = found.uses.filter("sign_of_life")["appliance"].value_counts(sort=True)
    assert signs.rows()[:2] == [("kettle", 210), ("tv", 70)]
    assert found.channels.filter(name="plug_3")["role"].item() == "automatic"


def test_hourly_is_said_everywhere_and_patterns_leave_it_out(tmp_path):
    path = write_history_csv(home(30, kettle=KETTLE, toaster=on(900, 2, 7 * 60 + 15)), tmp_path, raw_days=10)
    found = assessed(path)
    assert [day["hourly"] for day in json.loads(assessment_json(found.assessment))["days"]][19:21] == [
        True,
        False,
    ]
    assert json.loads(use_json(found.assessment.uses[0], dt.UTC))["hourly"]
    found.write_report(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "20 from hourly statistics" in page
    assert "Usual (hourly)" in page
    table = analyse(found.assessment, Options()).table
    assert table.starts[table.on.any(axis=1)].min() >= (START + dt.timedelta(days=20)).timestamp()


def test_rows_in_one_export_beat_means_in_the_next(tmp_path):
    watts = home(20, kettle=KETTLE)
    write_history_csv(watts.head(12 * MINUTES_A_DAY), tmp_path, raw_days=6).rename(tmp_path / "first.csv")
    write_recorder(watts, tmp_path, raw_days=10)
    found = assessed(tmp_path)
    assert found.uses["hourly"].to_list() == [True] * 18 + [False] * 42


def test_missing_hours_are_unseen(tmp_path):
    watts = home(8, kettle=KETTLE)
    lost = pl.col("time").is_between(START + dt.timedelta(hours=32), START + dt.timedelta(hours=40), "left")
    found = assessed(
        write_history_csv(watts.with_columns(pl.when(~lost).then("kettle")), tmp_path, raw_days=2)
    )
    assert (found.gaps["end"] - found.gaps["start"]).dt.total_minutes().to_list() == [
        pytest.approx(480, abs=15)
    ]


@pytest.mark.parametrize(("hours", "with_fridge"), [(6, True), (60, False)])
def test_hours_lost_while_idle_do_not_pass_for_stillness(tmp_path, hours, with_fridge):
    watts = home(10, kettle=KETTLE, fridge=lambda minute, day: with_fridge * (30 + minute % 7))
    since = START + dt.timedelta(hours=39)
    watts = watts.filter(~pl.col("time").is_between(since, since + dt.timedelta(hours=hours), "left"))
    gaps = assessed(write_history_csv(watts, tmp_path, raw_days=2)).gaps.filter(channel="kettle")
    assert hours - 1 <= (gaps["end"] - gaps["start"]).dt.total_hours().item() <= hours + 5


@pytest.mark.parametrize(("raw_days", "interval"), [(10, 3600), (22, 0)])
def test_a_meter_gets_no_made_up_switchings(tmp_path, read, raw_days, interval):
    watts = home(30, mains=lambda minute, day: 100 + minute % 2 + KETTLE(minute, day))
    recording = read(write_history_csv(watts, tmp_path, raw_days))
    mains = recording.readings.power["mains"]
    assert mains.interval_s == interval
    assert set(np.round(mains.watts, -1)) == ({100, 200} if interval else {100, 3100})
    assert ("mains" in recording.hourly) == bool(interval)


def layout(name, means):
    return laid_out(name, Hours.of_values(np.arange(len(means)) * 3600, np.array(means, float)), Steps())


def test_the_layout_keeps_each_hour_s_energy():
    means = [1] * 7 + [101, 1, 1, 250, 60, 1] + [1] * 20
    rows = layout("kettle", means)
    assert rows.at(np.arange(len(means) * 3600)).reshape(-1, 3600).mean(axis=1) == pytest.approx(means, abs=1)
    assert len(rows.spans(rows.values > 1000)) == 3


@pytest.mark.parametrize(
    "means",
    [np.linspace(1, 20, 96), [1] * 30 + [30] * 6 + [1] * 30, 3 + np.random.default_rng(1).random(96) * 2],
    ids=["drift", "a door light", "noise"],
)
def test_standby_is_no_use(means):
    assert np.nanmax(layout("microwave", means).values) == pytest.approx(max(means), abs=0.01)


def download(write, rows, entity="kettle"):
    """Rows of seconds from the start, and watts."""
    stamps = ((START + dt.timedelta(seconds=at)).isoformat(timespec="milliseconds") for at, _ in rows)
    lines = (f"sensor.{entity}_power,{w},{at[:-6]}Z\n" for at, (_, w) in zip(stamps, rows, strict=True))
    return write("entity_id,state,last_changed\n" + "".join(lines))


def boils(days, late=0.0):
    return [(86400 * day + 7 * 3600 + late + on, 3000 * (not on)) for day in days for on in (0, 120)]


@pytest.mark.parametrize("late", [0, 1800.211])
def test_means_with_the_idle_hours_left_out(write, late):
    means = [(86400 * day + 7 * 3600, 100) for day in range(18)]
    found = assessed(download(write, means + boils(range(18, 28), late)))
    assert found.uses["hourly"].to_list() == found.days["hourly"].to_list() == [True] * 18 + [False] * 10
    assert found.days["status"].to_list()[14:] == ["usual"] * 14
    assert found.alerts["raised_at"].max() < START + dt.timedelta(days=2)
    assert found.gaps.is_empty()


def test_idle_hours_are_left_out_before_the_first_mean_too(write):
    path = download(write, [(86400 * day + 7 * 3600, 100) for day in range(4)] + boils([4, 5]))
    write(f"{path.read_text()}sensor.fridge_power,30,2026-01-05T00:00:00.000Z\n")
    assert assessed(path).gaps.filter(channel="kettle").is_empty()


def test_a_lone_mean_speaks_for_its_hour_only(write):
    found = assessed(download(write, [(7 * 3600, 96.41666666666667), *boils([10], 4.211)]))
    assert found.uses["hourly"].to_list() == [True, False]
    assert (found.gaps["end"] - found.gaps["start"]).dt.total_hours().to_list() == [238]


def test_two_equal_means_a_day_apart_do_not_hold(write):
    found = assessed(download(write, [(7 * 3600, 100), (31 * 3600, 100), *boils([10], 4.211)]))
    assert (found.uses["end"] - found.uses["start"]).dt.total_hours().to_list() == [1, 1, 0]


def test_the_hours_before_the_first_state_are_idle(write):
    means = [(3600 * hour, 100 * (hour % 24 == 7)) for hour in range(72)]
    found = assessed(download(write, means + boils([3, 4], 4.211)))
    assert (len(found.uses), len(found.gaps)) == (5, 0)


def test_downloads_pasted_into_one_file(tmp_path, write):
    watts = home(30, kettle=KETTLE, fridge=lambda minute, day: 90 * (minute % 48 < 17))
    first, second = (
        write_history_csv(watts[start * MINUTES_A_DAY : end * MINUTES_A_DAY], tmp_path, 5).read_text()
        for start, end in ((0, 15), (12, 30))
    )
    found = assessed(write(first + second.partition("\n")[2]))
    hourly = found.uses.filter(appliance="kettle")["hourly"].to_list()
    assert hourly == [True] * 30 + [False] * 15 + [True] * 30 + [False] * 15
    assert found.alerts.is_empty()
    assert "recorded nothing" not in " ".join(found.notes)


def test_a_lamp_s_evening_is_one_use(tmp_path):
    lamp = lambda minute, day: on(9 + day % 3 * 0.2, 240, 18 * 60 + 10)(minute, day)  # noqa: E731
    found = assessed(write_history_csv(home(20, kettle=KETTLE, lamp=lamp), tmp_path, raw_days=5))
    assert found.uses.filter(appliance="lamp")["start"].dt.day().to_list() == list(range(6, 25))
