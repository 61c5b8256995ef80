import datetime as dt
import gzip
import pickle
import sys
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
from readers.writers.nilmtk import ACTIVE, meter_frame, write_store

from upandabout.model.errors import InputError
from upandabout.model.settings import Settings
from upandabout.readers.finding import find_homes
from upandabout.readers.formats import nilmtk, nilmtk_file
from upandabout.readers.refusals import NotReadingsError
from upandabout.readers.sources import read_found

T = 1_389_771_000
APPARENT = ("power", "apparent")
METER = "building1/elec/meter1"
SITE = {"site_meter": True, "device_model": "clamp"}


def frame(columns, step=6, start=T, unit="ns"):
    columns = columns if isinstance(columns, dict) else {ACTIVE: columns}
    seconds = start + step * np.arange(len(next(iter(columns.values()))))
    return meter_frame(
        pd.to_datetime(seconds, unit="s", utc=True).as_unit(unit).tz_convert("US/Eastern"), columns
    )


@pytest.fixture
def store(tmp_path):
    def store(frames, meters=None, appliances=(), complib="blosc", name="data.h5", **about):
        building = {"elec_meters": meters or {1: SITE}, "appliances": list(appliances)}
        return write_store(
            tmp_path / name,
            {f"/building1/elec/meter{number}": own for number, own in enumerate(frames, 1)},
            {"/": {"timezone": "US/Eastern", "date": dt.date(2015, 1, 5)} | about, "/building1": building},
            complib,
        )

    return store


def watts(recording):
    return {name: series.watts.tolist() for name, series in recording.readings.power.items()}


@pytest.mark.parametrize(
    ("complib", "unit"),
    [("blosc", "ns"), ("zlib", "us"), ("blosc:zstd", "s"), ("blosc2", "ms"), ("bzip2", "ns")],
)
def test_times_and_watts_are_what_pandas_wrote(read, store, monkeypatch, complib, unit):
    monkeypatch.setattr(nilmtk_file, "SLICE_BYTES", 12_000)
    values = np.random.default_rng(1).integers(0, 3000, 7000)
    mains = read(store([frame(values, unit=unit)], complib=complib)).readings.power["mains"]
    assert mains.times.tolist() == list(range(T, T + 42_000, 6))
    assert mains.watts.tolist() == values.tolist()


def test_meters_are_named_after_their_appliances(read, store):
    appliances = [
        {"type": "kettle", "meters": [1], "dominant_appliance": True},
        {"type": "food processor", "meters": [1]},
        {"type": "electric oven", "meters": [2, 3]},
        {"type": "light", "meters": [4]},
        {"type": "light", "meters": [5]},
        {"type": "sockets", "original_name": "kitchen_outlets", "meters": [6]},
        {"type": "toaster", "meters": [7]},
        {"type": "fridge", "original_name": "Firdge", "meters": [7]},
        {"type": "unknown", "original_name": "???", "meters": [8]},
        {"type": "television", "meters": [9]},
    ]
    meters = {4: {"submeter_of": 6}, 9: {"disabled": True}}
    recording = read(store([frame([number]) for number in range(1, 10)], meters, appliances))
    assert watts(recording) == {
        "kettle": [1],
        "electric_oven": [5],
        "light_4": [4],
        "light_5": [5],
        "kitchen_outlets": [6],
        "toaster_and_fridge": [7],
        "submeter_8": [8],
    }
    assert ("meter9", "disabled in the metadata", None) in recording.account.set_aside


def test_active_power_is_preferred_and_nothing_else_passes_for_it(read, store):
    both = frame({("voltage", ""): [240], APPARENT: [260], ACTIVE: [212]}).astype({APPARENT: "float64"})
    recording = read(store([both, frame({APPARENT: [90]}), frame({("power", "reactive"): [40]})]))
    assert watts(recording) == {"mains": [212], "submeter_2": [90]}
    assert "meter3" in " ".join(recording.notes)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({}, {}, 500),
        ({"phase": 1}, {"phase": 2, "device_model": "other"}, 500),
        ({}, {"device_model": "sound card"}, 300),
        ({}, {"submeter_of": 1}, 300),
        ({}, {"disabled": True}, 200),
    ],
)
def test_phases_are_added_but_no_supply_twice(read, store, first, second, expected):
    path = store([frame({APPARENT: [200, 200]}), frame([300, 300])], {1: SITE | first, 2: SITE | second})
    assert watts(read(path)) == {"mains": [expected] * 2}


def test_a_lesser_site_meter_covers_the_time_before_the_best(read, store):
    frames = [frame({APPARENT: [200] * 5}, step=3600), frame([300, 300], step=3600, start=T + 12_600)]
    recording = read(store(frames, {1: SITE, 2: SITE | {"device_model": "sound card"}}))
    assert watts(recording) == {"mains": [200, 200, 200, 200, 300, 200, 300]}


def test_a_very_long_meter_is_thinned_whatever_the_slices(read, store, monkeypatch):
    monkeypatch.setattr(nilmtk, "MOST_ROWS_KEPT_WHOLE", 50)
    monkeypatch.setattr(nilmtk_file, "SLICE_BYTES", 12 * 7)
    assert watts(read(store([frame(range(60), step=1)]))) == {"mains": list(range(0, 60, 6))}


def test_refits_clock_is_put_right_here_too(read, tmp_path):
    summer = 1_430_463_600
    path = write_store(tmp_path / "r.h5", {METER: frame([5], start=summer)}, {"/": {"name": "REFIT"}})
    assert read(path).readings.power["submeter_1"].times.tolist() == [summer - 3600]


def test_each_building_of_each_file_is_a_home(store, tmp_path):
    store([frame([1])], name="redd.h5")
    frames = {METER: frame([2]), "building10/elec/meter1": frame([3])}
    frames["building1/elec/cache/meter1/total_energy"] = pd.DataFrame({"active": [9.0]})
    about = {"elec_meters": {1: SITE}}
    metadata = {
        "/": {"timezone": "Europe/London"},
        "/building1": about,
        "/building10": about | {"timezone": "CET"},
    }
    write_store(tmp_path / "ukdale.h5", frames, metadata)
    homes = {
        home.name: (home.timezone, watts(read_found(home, Settings("UTC")))) for home in find_homes(tmp_path)
    }
    assert homes == {
        "redd": ("US/Eastern", {"mains": [1]}),
        "ukdale-building1": ("Europe/London", {"mains": [2]}),
        "ukdale-building10": ("CET", {"mains": [3]}),
    }


class LeavesAMarker:
    def __init__(self, marker):
        self.marker = marker

    def __reduce__(self):
        return Path.touch, (self.marker,)


def test_no_pickle_is_ever_run(read, store, tmp_path):
    marker, path = tmp_path / "marker", store([frame([210])])
    trap = LeavesAMarker(marker)
    pickles = {
        ("/", "metadata"): {"timezone": trap},
        ("building1", "metadata"): {"elec_meters": {1: SITE | {"room": trap}}, "appliances": [trap]},
        (METER, "info"): {"index": {"tz": trap}},
        (METER, "non_index_axes"): trap,
        (f"{METER}/table", "values_block_0_kind"): [ACTIVE, trap],
    }
    with h5py.File(path, "r+") as root:
        for (key, name), value in pickles.items():
            root[key].attrs[name] = np.bytes_(pickle.dumps(value, 0))
    assert watts(read(path)) == {"mains": [210]}
    assert not marker.exists()
    pickle.loads(pickle.dumps(trap, 0))
    assert marker.exists()


def test_metadata_of_the_wrong_types_does_no_harm(read, store):
    loop = []
    loop.append(loop)
    meters = {1: {"device_model": loop, "site_meter": True, "submeter_of": loop}, 2: loop}
    appliances = [loop, {"type": loop, "meters": [loop, 2]}, {"meters": 2}]
    path = store([frame([1]), frame([2])], meters, appliances, timezone="../nowhere")
    assert find_homes(path)[0].timezone is None
    assert watts(read(path)) == {"mains": [1], "submeter_2": [2]}


ROW = np.dtype([("index", "<i8"), ("values_block_0", "<f4", (1,))])


def _virtual(group, other):
    layout = h5py.VirtualLayout((1,), ROW)
    layout[:] = h5py.VirtualSource(str(other), f"{METER}/table", (1,))
    group.create_virtual_dataset("table", layout)


def _table(**options):
    return lambda group, other: group.create_dataset("table", **{"shape": (1,), "dtype": ROW} | options)


@pytest.mark.parametrize(
    ("make", "problem"),
    [
        (
            lambda group, other: group.update(table=h5py.ExternalLink(str(other), f"{METER}/table")),
            "is a link",
        ),
        (lambda group, other: group.update(table=h5py.SoftLink("/elsewhere")), "is a link"),
        (lambda group, other: _table(external=[(str(other), 0, 12)])(group, other), "in other files"),
        (_virtual, "in other files"),
        (_table(compression=40_000, allow_unknown_filter=True), "filter 40000"),
        (_table(shape=(10**12,), chunks=(100,)), "400,000,000 rows"),
        (_table(shape=(10**8,), chunks=(100,)), "1,000 times"),
        (_table(maxshape=(None,), chunks=(10**8,)), "chunks of over"),
        (_table(shape=(1000,), chunks=(100,)), "never written"),
        (_table(dtype="f4"), "not a pandas table"),
        (lambda group, other: None, "format='table'"),
    ],
)
def test_a_table_that_leads_outside_or_is_too_large_is_refused(refused, store, make, problem):
    path, other = store([frame([1])]), store([frame([2])], name="other.h5")
    with h5py.File(path, "r+") as root:
        del root[f"{METER}/table"]
        make(root[METER], other)
    assert problem in refused(path)


def test_files_that_cannot_be_read(refused, store, write, tmp_path, monkeypatch):
    path = store([frame([1])])
    assert "cut short" in refused(write(path.read_bytes()[:3000], "cut.h5"))
    assert "unpack it" in refused(write(gzip.compress(path.read_bytes()), "data.h5.gz"))
    with h5py.File(tmp_path / "weights.h5", "w") as root:
        root["layer"] = [1.0]
    with pytest.raises(NotReadingsError):
        find_homes(tmp_path / "weights.h5")
    with h5py.File(path, "r+") as root:
        root.attrs["metadata"] = np.bytes_(b"(dp0\nS'cut")
    assert "cannot be decoded" in refused(path)
    monkeypatch.setitem(sys.modules, "hdf5plugin", None)
    with pytest.raises(InputError, match="pip install h5py hdf5plugin"):
        find_homes(path)
