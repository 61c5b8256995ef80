import gzip
from pathlib import Path

import numpy as np
import pytest
from readers.reader_samples import T, at, power, switch_ons

from upandabout.readers.names import channel_name
from upandabout.readers.paths import home_name

CLEAN = "time,mains,desk_lamp\n2026-01-15T07:30:00Z,210.5,0\n2026-01-15T07:30:30Z,3010.25,\n"
EXPECTED = {"mains": [(T, 210.5), (T + 30, 3010.25)], "desk_lamp": [(T, 0.0)]}
HEADER, FIRST, SECOND = CLEAN.splitlines()

AS_SAVED = {
    "clean": CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "padded": CLEAN.replace(",", " , "),
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "typed header": CLEAN.replace(HEADER, "Date Time, MAINS (W), Desk  Lamp"),
    "titles": f"My plugs\nDate,2026-01-16\n\n{CLEAN}",
    "empty rows": f"{HEADER}\n\n{FIRST}\n,,\n  \n{SECOND}\n\n",
    "comments": f"{HEADER}\n# moved the lamp\n{FIRST}\n{SECOND}",
    "newest first": f"{HEADER}\n{SECOND}\n{FIRST}\n",
    "pasted twice": CLEAN * 2,
    "trailing separator": f"{HEADER}\n{FIRST},\n{SECOND},\n",
    "pandas index": f",{HEADER}\n0,{FIRST}\n1,{SECOND}\n",
    "one home": f"home,{HEADER}\n7,{FIRST}\n7,{SECOND}\n",
    "id and notes": f"id,{HEADER},Notes\n1,{FIRST},tea\n2,{SECOND},\n",
    "thousands commas": CLEAN.replace("3010.25", '"3,010.25"'),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("3010", "3.010"),
    "date, then time": "Date,Time,mains,desk_lamp\n15/01/2026,07:30,210.5,0\n15/01/2026,07:30:30,3010.25,",
    "long": f"time,channel,watts\n{T},Mains,210.5\n{T},desk lamp,0\n{T + 30},mains.,3010.25\n",
}


@pytest.mark.parametrize("content", AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    recording = read(content)
    assert power(recording) == EXPECTED
    assert recording.end == T + 30
    series = recording.readings.power["mains"]
    assert (series.times.dtype, series.watts.dtype) == (np.int64, np.float32)


def test_a_list_of_switch_ons(read):
    recording = read(f"time,appliance\n{T + 9},Kettle\n{T},kettle\n{T},kettle\n{T + 5},Coffee machine\n")
    assert switch_ons(recording) == {"kettle": [T, T + 9], "coffee_machine": [T + 5]}
    assert power(recording) == {}


@pytest.mark.parametrize("absent", ["", "NaN", "null", "NA", "n/a", "Unavailable", "unknown"])
def test_absent_readings_leave_an_empty_channel_and_still_move_the_end(read, absent):
    recording = read(f"time,kettle,lamp\n{T},5,{absent}\n{T + 60},{absent},{absent}\n")
    assert power(recording) == {"kettle": [(T, 5)], "lamp": []}
    assert recording.end == T + 60


def test_impossible_numbers_are_left_for_the_engine(read):
    recording = read(f"time,kettle\n{T},inf\n{T + 1},65526\n{T + 2},-1500\n")
    assert power(recording) == {"kettle": [(T, np.inf), (T + 1, 65526), (T + 2, -1500)]}


@pytest.mark.parametrize(
    "content",
    [
        f"time,kettle (kW)\n{T},2.5\n",
        f"time,Kettle_kW\n{T},2.5\n",
        f"time,kettle [W],kettle voltage\n{T},2500,238\n",
        f"time,channel,power (kW)\n{T},kettle,2.5\n",
        f"time,channel,kW\n{T},kettle (kW),2.5\n",
        f"time,channel,value,unit\n{T},kettle,2500,W\n",
    ],
)
def test_units_become_watts(read, content):
    assert power(read(content)) == {"kettle": [(T, 2500)]}


def test_mains_that_looks_like_kilowatts_gets_a_note(read):
    assert "assumed to be kW" in read(f"time,mains\n{T},0.2\n{T + 9},3.1\n").notes[0]


@pytest.mark.parametrize(
    ("minutes", "interval_s"),
    [
        ([0, 30, 60, 90], 1800),
        ([0, 15, 30, 75, 90], 900),
        ([0, 30, 90, 120, 210, 270, 300, 420], 1800),
        (sorted([*range(0, 1440, 30), 41, 707]), 1800),
        (sorted([*range(0, 1440, 60), 450, 452]), 0),
        ([0, 5, 10, 15], 0),
        ([0, 720], 0),
        ([0, 47, 200, 260, 700], 0),
        ([0, 240, 1440, 1680, 2880], 0),
        ([0, 60, 120, 180, 240, 242, 244], 0),
    ],
)
def test_only_a_regular_grid_of_15_minutes_or_more_means_intervals(read, minutes, interval_s):
    recording = read("time,mains\n" + "".join(f"{T + 60 * minute},100\n" for minute in minutes))
    assert recording.readings.power["mains"].interval_s == interval_s
    assert recording.end == T + 60 * minutes[-1] + interval_s


@pytest.mark.parametrize(
    ("name", "home"),
    [("eco-4.csv.gz", "eco-4"), ("st.marys.csv", "st.marys"), ("A.PARQUET", "A"), ("flat.2", "flat.2")],
)
def test_a_home_is_named_after_its_file(name, home):
    assert home_name(Path(name)) == home


def test_a_home_is_named_after_its_folder(write, monkeypatch):
    monkeypatch.chdir(write("", "st.marys/x.csv").parent)
    assert home_name(Path()) == home_name(Path("../st.marys")) == "st.marys"


def test_channel_names_are_plain():
    assert channel_name("  \x1b[32mDesk \t La\0mp\x1b[0m\n") == "desk_lamp"


def test_glob_characters_in_a_path_are_literal(read, write):
    write(f"time,other\n{T},1\n", "home1.csv")
    assert power(read(write(CLEAN, "home[1].csv"))) == EXPECTED


def test_a_real_home(read):
    path = Path(__file__).parents[3] / "shared/data/homes/ukdale-2.csv.gz"
    if not path.exists():
        pytest.skip("the real homes are not here")
    recording = read(path)
    assert list(recording.readings.power) == ["mains", "kettle", "microwave", "washing_machine", "dishwasher"]
    mains = recording.readings.power["mains"]
    assert (mains.times[0], mains.watts[0]) == (at("2013-05-20T21:28:30Z"), 252.5)
    assert (recording.home, recording.notes) == ("ukdale-2", ())
