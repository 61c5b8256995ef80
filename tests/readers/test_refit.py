import datetime as dt
import io
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pytest
from readers.writers.refit import write_refit_clean

import upandabout
from upandabout.model.settings import Settings
from upandabout.readers.finding import find_homes
from upandabout.readers.formats.refit_houses import HOUSES, plug_name
from upandabout.readers.sources import read_found

RAW = "Time,Unix,Aggregate," + ",".join(f"Appliance{n}" for n in range(1, 10))
CLEAN = f"{RAW},Issues"
WINTER = "2014-01-15 07:30:00"
HOUSE_2 = Path(__file__).parents[3] / "shared/data/homes/refit-2.csv.gz"


def at(text):
    return int(dt.datetime.fromisoformat(text).replace(tzinfo=dt.UTC).timestamp())


def row(stamp, mains=210, fridge=80, kettle=0, issues=None):
    """Of house 2."""
    stamp = at(stamp) if isinstance(stamp, str) else stamp
    time = f"{dt.datetime.fromtimestamp(stamp, dt.UTC):%Y-%m-%d %H:%M:%S}"
    cells = [time, stamp, mains, fridge, 0, 0, 0, 0, 0, 0, kettle, 0, issues]
    return ",".join(str(cell) for cell in cells if cell is not None)


def table(*rows):
    return "\n".join([CLEAN if rows[0].count(",") == 12 else RAW, *rows, ""])


def rows_of(recording, name):
    series = recording.readings.power[name]
    return list(zip(series.times.tolist(), series.watts.tolist(), strict=True))


T = at(WINTER)
BOIL = [(T, 210, 0, 0), (T + 8, 215, 2700, 1), (T + 15, 2930, 2695, 0)]
BOIL_TEXT = table(*(row(time, mains, kettle=kettle, issues=flag) for time, mains, kettle, flag in BOIL))
KETTLE = [(time, kettle) for time, _, kettle, _ in BOIL]


@pytest.mark.parametrize("name", ["CLEAN_House2.csv", "House_2.csv", "House2.csv", "clean house 02 (1).csv"])
def test_plugs_are_named_and_a_flagged_switch_on_is_kept(read, write, name):
    recording = read(write(BOIL_TEXT, name))
    assert rows_of(recording, "kettle") == KETTLE
    assert [watts for _, watts in rows_of(recording, "mains")] == [210, 215, 2930]
    assert len(recording.readings.power) == 10
    assert recording.notes == ()


def test_every_house_has_nine_distinct_names_in_the_readmes_order():
    assert sorted(HOUSES) == [*range(1, 14), *range(15, 22)]
    names = {house: [plug_name(house, plug) for plug in range(1, 10)] for house in HOUSES}
    assert all(len(set(own)) == 9 for own in names.values())
    kettles = {house: own.index("kettle") + 1 for house, own in names.items() if "kettle" in own}
    assert kettles == {
        2: 8,
        3: 9,
        4: 9,
        5: 8,
        6: 7,
        7: 9,
        8: 9,
        9: 7,
        11: 7,
        13: 9,
        17: 8,
        19: 5,
        20: 9,
        21: 7,
    }


@pytest.mark.parametrize(
    ("name", "note"),
    [("export.csv", "gives no REFIT house"), ("House14.csv", "gives no"), ("House_15.csv", "do not agree")],
)
def test_a_plug_of_unknown_use_keeps_its_number(read, write, name, note):
    recording = read(write(BOIL_TEXT, name))
    assert rows_of(recording, "appliance_8") == KETTLE
    assert note in " ".join(recording.notes)


def test_a_moved_plug_is_read_only_once_its_name_is_true(read, write):
    text = table(row("2014-06-01 12:00:00", fridge=80), row("2014-07-01 12:00:00", 900, fridge=400))
    recording = read(write(text, "House_10.csv"))
    assert rows_of(recording, "blender") == [(at("2014-07-01 12:00:00"), 400)]
    assert "had been on a fridge" in " ".join(recording.notes)


@pytest.mark.parametrize(
    ("name", "issues", "written", "true"),
    [
        ("RAW_House1_Part1.csv", None, "2013-10-09 14:06:17", "2013-10-09 13:06:17"),
        ("RAW_House1_Part1.csv", None, WINTER, WINTER),
        ("RAW_House1_Part2.csv", None, "2014-08-01 08:00:00", "2014-08-01 07:00:00"),
        ("House_1.csv", None, "2013-10-09 13:06:17", "2013-10-09 13:06:17"),
        ("CLEAN_House1.csv", 0, "2014-09-30 06:15:00", "2014-09-30 06:15:00"),
        ("CLEAN_House1.csv", 0, "2014-10-01 07:15:00", "2014-10-01 06:15:00"),
        ("CLEAN_House1.csv", 0, "2015-01-15 07:15:00", "2015-01-15 07:15:00"),
        ("drawn.csv", None, "2014-08-01 08:00:00", "2014-08-01 08:00:00"),
        ("raw_copy.csv", 0, "2015-07-10 11:56:32", "2015-07-10 10:56:32"),
        ("RAW_House1_Part2.csv", None, "2026-07-01 08:00:00", "2026-07-01 08:00:00"),
    ],
)
def test_each_release_keeps_its_own_clock(read, write, name, issues, written, true):
    assert rows_of(read(write(table(row(written, issues=issues)), name)), "mains") == [(at(true), 210)]


def test_the_repeated_hour_is_told_apart_by_order_or_else_set_aside(read, write):
    logged = [("00:50", 1), ("01:10", 2), ("01:50", 3), ("01:20", 4), ("01:55", 5), ("02:05", 6)]

    def minutes(rows):
        text = table(*(row(f"2013-10-27 {clock}", 200 + mark) for clock, mark in rows))
        found = rows_of(read(write(text, "RAW_House2_Part1.csv")), "mains")
        return [((time - at("2013-10-27")) // 60, watts - 200) for time, watts in found]

    assert minutes(logged) == [(-10, 1), (10, 2), (50, 3), (80, 4), (115, 5), (125, 6)]
    assert minutes(sorted(logged)) == [(-10, 1), (125, 6)]


def test_stamps_that_fill_the_skipped_hour_are_already_utc(read, write):
    stamps = range(at("2015-03-29 00:00"), at("2015-03-29 04:00"), 300)
    recording = read(write(table(*map(row, stamps)), "House_2.csv"))
    assert [time for time, _ in rows_of(recording, "mains")] == list(stamps)


def test_zeros_spikes_and_nan_are_unseen(read, write):
    text = table(
        row(T, 0, fridge=0),
        row(T + 8, 0, fridge=80),
        row(T + 16, kettle="NaN"),
        row(T + 16, "NaN", kettle=2700),
        row(T + 24, kettle=8191),
    )
    recording = read(write(text, "RAW_House2_Part1.csv"))
    assert rows_of(recording, "mains") == [(T + 16, 210), (T + 24, 210)]
    assert rows_of(recording, "kettle") == [(T + 8, 0), (T + 16, 2700)]


def test_a_plug_stuck_above_the_whole_house_goes_unseen(read, write):
    rows = [row(T + 60 * n, 200 + n, kettle=2046 * (n < 40), issues=int(n < 40)) for n in range(42)]
    seen = [(time - T) // 60 for time, _ in rows_of(read(write(table(*rows), "CLEAN_House2.csv")), "kettle")]
    assert seen == [*range(11), 40, 41]


def test_a_download_is_assessed_house_by_house(write, tmp_path):
    def house(mains):
        return table(*(row(T + 8 * n, mains + n) for n in range(20)))

    files = {"CLEAN_House1": 100, "CLEAN_House11": 200, "RAW_House1_Part1": 300, "RAW_House1_Part2": 400}
    for name, mains in files.items():
        write(house(mains), f"{name}.csv")
    write("House 1\n0.Aggregate, 1.Fridge\n", "CLEAN_READ_ME_081116.txt")
    book = openpyxl.Workbook()
    book.active.append(["House", "Aggregate", "Appliance1"])
    book.active.append([1, "yes", "Fridge"])
    book.save(tmp_path / "MetaData_Tables.xlsx")
    homes = find_homes(tmp_path)
    firsts = {home.name: rows_of(read_found(home, Settings(home.timezone)), "mains")[0][1] for home in homes}
    assert firsts == {"CLEAN_House1": 100, "CLEAN_House11": 200, "raw_house_1": 400}


def _saved_again(separator, time):
    lines = [line.split(",") for line in BOIL_TEXT.splitlines()]
    lines = [lines[0], *([time, *cells[1:]] for cells in lines[1:]), [""] * 13]
    return "\ufeff" + "".join(separator.join(cells) + "\r\n" for cells in lines)


def _only(*names):
    return pl.read_csv(io.StringIO(BOIL_TEXT)).select(names).write_csv()


@pytest.mark.parametrize(
    "text",
    [
        _saved_again(",", "1/15/14 7:30"),
        _saved_again(";", "15.01.2014 07:30"),
        BOIL_TEXT.lower(),
        "\n".join([CLEAN, *reversed(BOIL_TEXT.splitlines()[1:])]),
        BOIL_TEXT + BOIL_TEXT,
        _only("Unix", "Aggregate", "Appliance8"),
        _only(*CLEAN.replace("Unix,", "").split(",")),
        "".join(line[20:-2] + "\r\n" for line in BOIL_TEXT.splitlines()[1:]),
    ],
    ids=["american", "german", "lower case", "reversed", "twice", "no time", "no unix", "headerless of 2015"],
)
def test_a_file_as_people_save_it(read, write, text):
    assert rows_of(read(write(text, "House2.csv")), "kettle") == KETTLE


def test_a_bad_cell_is_refused_with_its_line(refused, write):
    headerless = f"{T},210,0,0,0,0,0,0,0,0,0\n{T + 8},boil,0,0,0,0,0,0,0,0,0\n"
    assert "line 2, column 'Aggregate': 'boil'" in refused(write(headerless, "House2.csv"))
    assert "'1.39E+09'" in refused(write(BOIL_TEXT.replace(str(T), "1.39E+09"), "House_2.csv"))


@pytest.mark.parametrize("frozen_at", ["03:00", "07:31"], ids=["at night", "in a boil"])
def test_values_filled_forward_are_neither_a_quiet_home_nor_life(tmp_path, frozen_at):
    seconds = np.arange(0, 19 * 86_400, 60)
    kettle = 2800 * ((seconds % 86_400 >= 27_000) & ((seconds - 27_000) % 10_800 < 180))
    fridge = 80 * (seconds % 3_000 < 1_000)
    mains = kettle + fridge + np.random.default_rng(1).integers(100, 130, len(seconds))
    start = at("2014-01-01")
    frozen = at(f"2014-01-17 {frozen_at}")
    source = np.minimum(np.arange(len(seconds)), (frozen - start) // 60)
    watts = pl.DataFrame({"mains": mains[source], "kettle": kettle[source], "fridge": fridge[source]})
    watts = watts.with_columns(
        time=pl.from_epoch(pl.Series(start + seconds)).dt.replace_time_zone("UTC"),
        **dict.fromkeys(["microwave", "toaster", "washing_machine", "television"], 0),
    )
    assessment = upandabout.assess(write_refit_clean(watts, tmp_path))
    assert set(assessment.alerts["kind"]) == {"cannot_see"}
    assert assessment.days["status"][17:19].to_list() == ["no_data"] * 2


@pytest.mark.skipif(not HOUSE_2.exists(), reason="needs the real homes")
def test_real_house_2_gets_up_at_one_time_on_both_sides_of_october_2014(read, write):
    real = pl.scan_csv(HOUSE_2, infer_schema=False).filter(
        pl.col("time").is_between(pl.lit("2014-09-08"), pl.lit("2014-10-25"))
    )
    unix = pl.col("time").str.to_datetime(time_zone="UTC").dt.epoch("s")
    text = real.select(Unix=unix, Aggregate="mains", Appliance8="kettle").collect().write_csv()
    kettle = read(write(text, "CLEAN_House2.csv")).readings.power["kettle"]
    boils = kettle.times[(kettle.watts > 1000) & (kettle.times % 86_400 > 4 * 3600)]
    firsts = boils[np.unique(boils // 86_400, return_index=True)[1]]
    is_october = firsts >= at("2014-10-01")
    assert abs(np.median(firsts[is_october] % 86_400) - np.median(firsts[~is_october] % 86_400)) < 15 * 60
