import datetime as dt

import polars as pl
import pytest
from readers.reader_samples import at, power
from readers.writers.synd import write_synd

from upandabout.readers.sources import one_home

MORNING = at("2019-10-02T07:30+02:00")
ROWS = "2019-10-02 07:30:00.000\t0.0\n2019-10-02 07:30:00.200\t9.0\n2019-10-02 07:30:06.000\t1910.5\n"
KETTLE = {"kettle": [(MORNING, 0), (MORNING + 6, 1910.5)]}


@pytest.fixture
def synd(write):
    def synd(rows=ROWS, labels="watercooker: 22\n"):
        if labels is not None:
            write(labels, "SynD/appliance_labels.yml")
        return write(rows, "SynD/22.csv").parent

    return synd


def test_five_readings_a_second_come_back_as_one_in_six_seconds(read, tmp_path):
    times = [dt.datetime.fromtimestamp(MORNING + seconds, dt.UTC) for seconds in (0, 6, 12)]
    watts = pl.DataFrame({"time": times, "mains": [90, 2000, 95], "washing_machine": [0, 1910, 0]})
    home = write_synd(watts, tmp_path, hertz=5)
    recording = read(home)
    assert power(recording) == {
        name: list(zip(range(MORNING, MORNING + 13, 6), watts[name], strict=True))
        for name in ("mains", "washing_machine")
    }
    assert ("1.csv", "one reading is kept every 6 seconds", 58) in recording.account.set_aside
    assert (recording.account.formats, one_home(home).timezone) == (("SynD",), "Europe/Vienna")


@pytest.mark.parametrize(
    "labels",
    [
        "22: watercooker\n",
        "---\n# 22: fridge\nlabels:\r\n  'watercooker': 22  # kettle\r\n",
        '- 22.csv: "Watercooker"',
        'appliances = {"watercooker": 22, "hot air gun": 10}',
    ],
)
def test_labels_either_way_round(read, synd, labels):
    assert power(read(synd(labels=labels))) == KETTLE


@pytest.mark.parametrize(
    "rows",
    [
        "\ufeff" + ROWS.replace("\n", "\r\n\r\n"),
        ROWS.replace(".000", ""),
        ROWS.replace("00\t", "00000\t"),
        ROWS.replace(".000", "").replace(".200", ".2"),
        "".join(reversed(ROWS.splitlines(keepends=True))) * 2,
        ROWS + "2019-10-02 07:30:06.200\t\n",
    ],
)
def test_untidy_rows(read, synd, rows):
    assert power(read(synd(rows))) == KETTLE


def test_the_routine_keeps_to_the_stamps_through_both_changes_of_the_clocks(read, synd):
    stamps = [f"{day} 0{hour}:30" for day in ("2019-10-27", "2020-03-29") for hour in (1, 2, 3)]
    recording = read(synd("".join(f"{stamp}:00.000\t{n}\n" for n, stamp in enumerate(stamps))))
    offsets = {0: "+02:00", 1: "+02:00", 2: "+01:00", 3: "+01:00", 5: "+02:00"}
    assert power(recording) == {"kettle": [(at(stamps[n] + offset), n) for n, offset in offsets.items()]}
    assert "skip in spring" in recording.notes[0]


def test_one_file_is_named_by_the_labels_beside_it(read, synd):
    recording = read(synd(labels="aggregate: 1\nwatercooker: 22\n") / "22.csv")
    assert (power(recording), recording.notes) == (KETTLE, ())


def test_numbered_tables_with_headers_are_not_synd(read, write):
    assert power(read(write(f"time\ttv\n{MORNING}\t60\n", "ann/1.csv").parent)) == {"tv": [(MORNING, 60)]}


@pytest.mark.parametrize(
    ("rows", "labels", "words"),
    [
        (ROWS, None, "appliance_labels.yml: is missing"),
        (ROWS, "- fridge\n", "names no file"),
        (ROWS, "fridge: 22\nkettle: 22\n", "two names"),
        (ROWS + "2019-10-02 07:3", "a: 22", "22.csv, line 4"),
        (ROWS + "2019-13-02 07:30:06.200\t1\n", "a: 22", "22.csv, line 4"),
        (ROWS + "2019-10-02 07:30:06.200\ton\n", "a: 22", "line 4, column 'watts'"),
        ("", "a: 22", "has no readings"),
    ],
)
def test_refusals(refused, synd, rows, labels, words):
    assert words in refused(synd(rows, labels))
