import gzip

import pytest
from readers.reader_samples import T, power, switch_ons


@pytest.fixture
def folder(write):
    def folder(files):
        paths = [write(content, f"house[1]/{name}") for name, content in files.items()]
        return paths[0].parent

    return folder


def test_plain_files_are_joined_by_channel(read, folder):
    files = {
        "a.csv": f"time,kettle\n{T},0\n{T + 9},2800\n",
        "b.CSV.gz": gzip.compress(f"time,Kettle,tv\n{T + 9},2800,1\n{T + 20},0,2\n{T + 30},,\n".encode()),
        "c.csv": f"time,appliance\n{T + 5},toaster\n",
        "d.xml": "<settings/>",
        "home.toml": "",
        "._a.csv": b"\0\5",
    }
    recording = read(folder(files))
    assert power(recording) == {
        "kettle": [(T, 0), (T + 9, 2800), (T + 20, 0)],
        "tv": [(T + 9, 1), (T + 20, 2)],
    }
    assert switch_ons(recording) == {"toaster": [T + 5]}
    assert recording.end == T + 30
    unread, joined = recording.notes
    assert unread.startswith("Not read: 'd.xml'")
    assert "'a.csv' (kettle), 'b.CSV.gz' (kettle, tv) and 'c.csv' (toaster)" in joined


@pytest.mark.parametrize(
    ("one", "other", "words"),
    [
        (f"time,tv\n{T},0\n{T + 1},90\n", f"time,tv\n{T},60\n{T + 1},0\n", "separate paths"),
        (f"meter_id,time,tv\n1,{T},0\n", f"meter_id,time,tv\n2,{T + 1},0\n", "separate paths"),
        (f"time,tv\n{T},0\n", f"time,appliance\n{T},tv\n", "both as watts and as switch-ons"),
        (f"time,tv\n{T},0\n", "", "b.csv: is empty"),
    ],
)
def test_files_that_cannot_be_one_home(refused, folder, one, other, words):
    assert words in refused(folder({"a.csv": one, "b.csv": other}))


def test_a_folder_with_nothing_to_read(refused, folder):
    assert "holds no readings" in refused(folder({"readme.txt": "hello"}))


def kettle(boils, watts=2800):
    return "time,kettle\n" + "".join(f"{T + 60 * n},{watts * (n in boils)}\n" for n in range(500))


def test_two_kettles_that_mostly_agree_in_resting_are_not_one(refused, folder):
    assert "separate paths" in refused(folder({"a.csv": kettle({5, 6}), "b.csv": kettle({90, 91})}))


def test_an_export_that_revises_a_few_readings_is_the_same_home(read, folder):
    boils = set(range(0, 500, 25))
    recording = read(folder({"a.csv": kettle(boils), "b.csv": kettle(boils | {7, 8, 9})}))
    assert sum(watts > 0 for _, watts in power(recording)["kettle"]) == 23
    assert recording.notes == ("Kept the higher value of 'kettle' at 3 repeated times.",)


def test_gas_beside_electricity_is_passed_over(read, refused, folder):
    rows = "".join(f"{T + 1800 * n},0.{n + 1}\n" for n in range(3))
    assert "is gas" in refused(folder({"gas.csv": f"time,kWh\n{rows.replace('0.', '2.')}"}))
    recording = read(folder({"electricity.csv": f"time,kWh\n{rows}"}))
    assert [watts for _, watts in power(recording)["mains"]] == [200, 400, 600]
    assert "'gas.csv'" in " ".join(recording.notes)


JANUARY, FEBRUARY = f"time,tv\n{T},1\n", f"time,tv\n{T + 31 * 86_400},2\n"


@pytest.mark.parametrize(
    "names",
    [
        ("jan.csv", "feb.txt"),
        ("jan.csv", "2026/feb.csv"),
        ("2026-01/a.csv", "2026-02/a.csv"),
        ("January/a.csv", "Feb 2026/a.csv"),
        ("2026/01/a.csv", "2026/02/a.csv"),
        ("Mums house 01.csv", "Mums house 02.csv"),
    ],
    ids=lambda names: names[1],
)
def test_months_are_one_home_however_they_are_filed(read, write, tmp_path, names):
    for name, content in zip((*names, "README.txt"), (JANUARY, FEBRUARY, "Hello"), strict=True):
        write(content, f"ann/{name}")
    recording = read(tmp_path / "ann")
    assert ([watts for _, watts in power(recording)["tv"]], recording.notes) == ([1, 2], ())


@pytest.mark.parametrize(
    ("name", "content"),
    [("newer/a.csv", FEBRUARY), ("contacts.csv", "name,phone\nAnn,1\n"), ("b.csv", "time,tv\n")],
)
def test_what_is_passed_over_is_named(read, folder, name, content):
    recording = read(folder({"a.csv": JANUARY, name: content}))
    assert recording.notes[0].startswith(f"Not read: '{name.split('/')[0]}'")


def test_readings_that_lack_their_header_are_not_passed_over(refused, folder):
    assert "b.csv" in refused(folder({"a.csv": JANUARY, "b.csv": f"{T + 60},5\n{T + 120},6\n"}))


def test_one_file_settles_the_dates_of_another(read, refused, folder):
    assert "day-first" in refused(folder({"feb.csv": "time,tv\n01/02/2026 07:30,2\n"}))
    recording = read(folder({"jan.csv": "time,tv\n15/01/2026 07:30,1\n"}))
    assert power(recording) == {"tv": [(T, 1), (T + 17 * 86_400, 2)]}


def test_exports_that_round_differently_agree(read, folder):
    files = {
        f"{places}.csv": "time,kWh\n"
        + "".join(f"{T + 1800 * n},{0.034 + n % 3 / 10:.{places}f}\n" for n in range(40))
        for places in (2, 3)
    }
    assert len(power(read(folder(files)))["mains"]) == 40


def test_two_peoples_rows_in_one_file_are_not_merged(refused, read):
    assert "several homes or meters" in refused(kettle({5, 6}) + kettle({90, 91}))
    assert not read(kettle({5, 6}) * 2).notes
