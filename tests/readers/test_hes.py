import gzip
import random
from pathlib import Path

import pytest

from upandabout.model.settings import Settings
from upandabout.readers.finding import find_homes
from upandabout.readers.formats import hes, hes_rows
from upandabout.readers.formats.hes_appliances import appliance_name
from upandabout.readers.sources import read_found

MIDNIGHT = 1_284_508_800  # 2010-09-15
HEADER = "IntervalID,Household,Appliance,DateRecorded,Data,TimeInterval\n"


def rows(code, values, household=209901, interval=1, first=448):
    step, lines = 10 if interval == 3 else 2, []
    for number, value in enumerate(values):
        day, minute = divmod(first + number * step, 1440)
        clock = f"{minute // 60:02}:{minute % 60:02}:00"
        lines.append(f"{interval},{household},{code},2010-09-{15 + day},{value},{clock}\n")
    return "".join(lines)


def by_minute(recording, name):
    series = recording.readings.power[name]
    return dict(zip(((series.times - MIDNIGHT) // 60).tolist(), series.watts.tolist(), strict=True))


def homes_in(path):
    return {home.name: read_found(home, Settings(home.timezone)) for home in find_homes(path)}


BOIL = rows(17, [0, 950]) + rows(252, [195], first=450)


def test_energy_becomes_watts_and_a_temperature_is_kept_apart(read):
    recording = read(BOIL)
    assert list(recording.readings.power) == ["kettle"]
    assert by_minute(recording, "kettle") == {448: 0, 450: 2850}
    assert recording.account.set_aside == (("inside_temperature", "a temperature, 19.5 °C", 1),)


def test_each_thermometer_is_reported_with_its_range(read):
    recording = read(BOIL + rows(251, [-32, 41, ""]) + rows(255, [180, 215]) + rows(2000, [7]))
    assert {entry.what: entry.reason for entry in recording.account.set_aside} == {
        "outside_temperature": "a temperature, -3.2 to 4.1 °C",
        "inside_temperature": "a temperature, 19.5 °C",
        "inside_temperature_4": "a temperature, 18.0 to 21.5 °C",
        "calculated_total": "worked out, not measured",
    }


@pytest.mark.parametrize(
    "text",
    [
        HEADER + BOIL,
        "\ufeff" + BOIL.replace("\n", "\r\n"),
        BOIL.replace("\n", "\r"),
        BOIL.rstrip(),
        "Survey extract,,,,,\n\n" + HEADER + BOIL + ",,,,,\n\n",
        BOIL.replace(",", ";").replace("2010-09-15", "15.09.2010"),
        BOIL.replace("2010-09-15", "9/15/2010")
        .replace(",07:28:00", ",7:28 AM")
        .replace(",07:30:00", ",7:30 AM"),
        BOIL.replace("2010-09-15", "15/09/10").replace(":00\n", "\n"),
        BOIL.replace(",", ", "),
        BOIL.replace("2010-09-15", "15 Sep 2010"),
        BOIL.replace("1,209901,17,", "1.0,209901.0,17.0,"),
        "".join('"' + line.replace(",", '","') + '"\n' for line in BOIL.splitlines()),
        HEADER + BOIL + HEADER + BOIL,
        BOIL + rows(17, ["NULL"], first=452),
        gzip.compress(BOIL.encode()),
    ],
)
def test_a_file_as_people_save_it(read, text):
    assert by_minute(read(text), "kettle") == {448: 0, 450: 2850}


def test_the_order_of_a_date_is_never_guessed(refused):
    assert "day-first or month-first" in refused(BOIL.replace("2010-09-15", "05/09/2010"))


def test_ten_minute_rows_fill_only_what_two_minute_rows_leave(read):
    recording = read(
        rows(17, [0, 950, 0, 0, 0], interval=2, first=450) + rows(17, [100, 950, 500], interval=3, first=440)
    )
    assert by_minute(recording, "kettle") == {440: 60, 450: 0, 452: 2850, 454: 0, 456: 0, 458: 0, 460: 300}


def test_mains_circuits_are_added_only_where_both_were_seen(read):
    assert by_minute(read(rows(240, [100, 200, 300]) + rows(241, [10, "", 30])), "mains") == {
        448: 330,
        452: 990,
    }
    assert by_minute(read(rows(241, [10])), "mains") == {448: 30}


def test_an_appliance_that_warms_up_daily_is_no_register(read):
    day = [0] * 600 + [20, 35] + [40] * 60 + [0] * 58
    assert max(by_minute(read(rows(95, day * 4, first=0)), "television").values()) == 120


def test_names_are_distinct_and_fixed():
    assert len({appliance_name(code) for code in range(256)}) == 256
    assert list(map(appliance_name, (17, 26, 18, 51, 11))) == [
        *("kettle", "kettle_2", "microwave", "washing_machine", "appliance_11")
    ]


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_households_are_kept_apart_across_blocks(write, monkeypatch, is_shuffled):
    monkeypatch.setattr(hes_rows, "BLOCK_BYTES", 500)
    monkeypatch.setattr(hes_rows, "_KEPT_IN_MEMORY", 100)
    lines = "".join(rows(17, range(n, n + 40), 100_000 + n) for n in (1, 2, 3)).splitlines(True)
    if is_shuffled:
        random.Random(1).shuffle(lines)
    path = write("".join(lines))
    homes = find_homes(path)
    path.write_text("")  # It is parsed once, not again for each household.
    for n, home in enumerate(homes, 1):
        watts = by_minute(read_found(home, Settings("Europe/London")), "kettle")
        assert (home.name, watts) == (f"10000{n}", {448 + 2 * row: 3 * (n + row) for row in range(40)})
    assert len(homes) == 3


def test_a_download_joins_each_household_and_passes_over_the_survey_tables(write, tmp_path):
    write(rows(17, [1], 100001) + rows(17, [2], 100002), "agd-1a/appliance_group_data-1a.csv")
    write(rows(17, [3], 100002, first=450), "agd-1b/appliance_group_data-1b.csv")
    write("Code,Name\n17,kettle 1\n", "appliance_codes.csv")
    found = {name: by_minute(recording, "kettle") for name, recording in homes_in(tmp_path).items()}
    assert found == {"100001": {448: 3}, "100002": {448: 6, 450: 9}}


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("1,209901,17,2010-09-15,lots,08:00:00", "'lots' is not a number"),
        ("1,209901,kettle,2010-09-15,0,08:00:00", "'kettle' is no HES appliance"),
        ("1,209901,17,2010-19-45,0,08:00:00", "2010-19-45"),
        ("1,209901,17,2010-09-15,0,28:00:00", "28:00:00"),
        ("1,209901,17,2010-09-15,0,08:00:00,5", "beyond HES's six cells"),
        ("1,209901,17,2010-09-15,9", "an empty cell is no HES time"),
        ('1,209901,17,"', "is no HES date"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(refused, monkeypatch, line, problem):
    monkeypatch.setattr(hes_rows, "BLOCK_BYTES", 100)
    message = refused(HEADER + rows(17, [0] * 8) + line)
    assert "line 10" in message
    assert problem in message


def test_a_bad_first_row_is_neither_a_header_nor_dropped(refused):
    assert "line 1, column 'household'" in refused("1,,17,2010-09-15,0,07:00:00\n" + BOIL)


def test_another_table_of_the_same_shape_is_not_taken_for_hes():
    assert hes.sources(Path("plugs.csv"), f"floor,meter,plug,date,watts,time\n{BOIL}".encode()) is None


@pytest.mark.parametrize(
    ("limit", "problem"), [("MAX_BYTES", "GiB"), ("MAX_HOUSEHOLD_ROWS", "209901 has over 2")]
)
def test_limits(refused, monkeypatch, limit, problem):
    monkeypatch.setattr(hes_rows, limit, 2)
    assert problem in refused(BOIL)
