"""Whole UK-DALE homes through the engine: gaps of each kind, and packing."""

import errno
import pickle
import tempfile

import numpy as np
import polars as pl
import pytest
import simulated
from readers.reader_samples import T, power
from readers.writers.dat_folder import write_uk_dale

from upandabout.engine import assess_recording
from upandabout.model import readings
from upandabout.model.clock import DAY, HOUR
from upandabout.model.readings import Series
from upandabout.model.settings import Settings
from upandabout.readers.feeds import packing, recording
from upandabout.readers.feeds.packing import PackedSeries, Store

LONDON = Settings("Europe/London")
FIRST = int(simulated.at(0).timestamp())


@pytest.fixture
def watts():
    plugs = simulated.home(24).watts
    return plugs.with_columns(mains=pl.sum_horizontal(pl.exclude("time")) + 60)


@pytest.fixture
def low_budget(monkeypatch):
    def low_budget(rows):
        monkeypatch.setattr(recording, "_MOST_PLAIN_ROWS", rows)
        monkeypatch.setattr(packing, "_ROWS_PER_PIECE", 5000)
        monkeypatch.setattr(packing, "_BYTES_IN_MEMORY", 10_000)

    return low_budget


def add_plug(house, number, name, rows):
    (house / f"channel_{number}.dat").write_text("".join(f"{time} {watts}\n" for time, watts in rows))
    with (house / "labels.dat").open("a") as labels:
        labels.write(f"{number} {name}\n")


def test_plugs_that_report_only_while_used_raise_no_stream_of_alerts(read, watts, tmp_path):
    house = write_uk_dale(watts, tmp_path)
    starts = {"hoover": range(FIRST + 11 * HOUR, FIRST + 23 * DAY, 3 * DAY)}
    starts["iron"] = range(FIRST + 16 * HOUR, FIRST + 23 * DAY, 4 * DAY)
    for number, (name, own) in enumerate(starts.items(), 30):  # Both are unplugged while running.
        add_plug(house, number, name, ((start + s, 1500) for start in own for s in range(0, 900, 6)))
    found = assess_recording(read(house), LONDON)
    # After its first use, nothing yet shows that a plug is meant to be silent.
    alerts = [alert for alert in found.alerts if alert.kind in ("cannot_see", "left_on")]
    assert all(alert.kind == "cannot_see" and alert.raised_at < FIRST + DAY for alert in alerts)
    for name, own in starts.items():
        assert [use.start for use in found.uses if use.channel == name] == list(own)


def test_a_kettle_that_shares_its_plug_with_a_radio(read, watts, tmp_path):
    def boils(frame, name):
        found = assess_recording(read(write_uk_dale(frame, tmp_path / name)), LONDON)
        return [use.start for use in found.uses if use.channel == name and use.sign_of_life]

    radio = pl.col("time").dt.hour().is_between(7, 10) * 12 + 2
    shared = watts.with_columns(kettle_radio=pl.col("kettle") + radio).drop("kettle")
    assert boils(shared, "kettle_radio") == boils(watts, "kettle") != []


def test_nothing_on_any_channel_from_seven_to_seven(read, watts, tmp_path):
    lost, back = simulated.at(22, "07:01"), simulated.at(22, "19:00")
    watts = simulated.with_watts(watts, ["kettle"], 2800.0, simulated.at(22, "07:00"), lost)
    found = assess_recording(
        read(write_uk_dale(watts.filter(~simulated.between(lost, back)), tmp_path)), LONDON
    )
    lost, back = lost.timestamp(), back.timestamp()
    assert [alert.kind for alert in found.alerts if lost <= alert.raised_at <= back] == ["cannot_see"]
    assert max(use.end for use in found.uses if use.start < back) < lost + 15 * 60
    assert found.days[22].status not in ("usual", "unusual")


def test_a_packed_home_gives_the_same_findings(read, watts, tmp_path, low_budget, monkeypatch):
    house = write_uk_dale(watts, tmp_path)
    add_plug(house, 30, "iron", [(9, 1), *((FIRST + s, 0) for s in range(0, HOUR, 6)), (4 * 10**9, 1)])
    add_plug(house, 31, "heater", [(FIRST + s, 100) for s in range(0, DAY, 1800)])
    add_plug(house, 32, "lamp", [])
    plain = read(house)
    expected = assess_recording(plain, LONDON)
    assert not any(isinstance(series, PackedSeries) for series in plain.readings.power.values())

    low_budget(3 * len(watts))
    monkeypatch.setattr(readings, "_READINGS_PER_BLOCK", 100_000)
    packed = read(house)
    left = [name for name, series in packed.readings.power.items() if not isinstance(series, PackedSeries)]
    assert left == ["heater", "lamp"]
    with monkeypatch.context() as never_whole:
        never_whole.delattr(PackedSeries, "_whole")
        found = assess_recording(packed, LONDON)
    for field in ("start", "end", "days", "alerts", "uses", "gaps", "channels", "notes", "changes"):
        assert getattr(found, field) == getattr(expected, field)
    assert power(packed) == power(plain)


def test_any_window_of_a_packed_series(monkeypatch):
    monkeypatch.setattr(packing, "_ROWS_PER_PIECE", 3)
    times = np.cumsum([-5, 1, 1, 300, 1, 70_000, 1, 2**33, 1, 1])
    plain = Series(times, np.array([0, 0.1, np.inf, *range(7)], np.float32))
    packed = Store("home").packed(plain)
    edges = np.union1d(times - 1, times + 1).tolist()
    pairs = [(packed.known_within(a, b), plain.known_within(a, b)) for a in edges for b in edges]
    for found, expected in [*pairs, (pickle.loads(pickle.dumps(packed)), plain)]:
        assert (found.times.tolist(), found.watts.tolist()) == (
            expected.times.tolist(),
            expected.watts.tolist(),
        )
    assert (packed.span(), packed.rows) == (plain.span(), 10)


def test_packed_readings_are_in_no_named_file(read, watts, tmp_path, low_budget, monkeypatch):
    house, scratch = write_uk_dale(watts, tmp_path), tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    low_budget(0)
    kept = read(house)
    assert isinstance(kept.readings.power["mains"], PackedSeries)
    assert not list(scratch.iterdir())


def test_a_full_disk_is_named(refused, write, low_budget, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    low_budget(0)
    monkeypatch.setattr(tempfile.SpooledTemporaryFile, "write", full)
    assert "No space left on device); free" in refused(write(f"{T}.3 1 2 3\n", "mains.dat"))
