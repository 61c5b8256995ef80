"""Columns, files and sheets whose names could pass for a plug's, or fail to."""

import datetime as dt

import pytest
from readers.reader_samples import T, power
from readers.test_spreadsheets import workbook

from upandabout.model.settings import Settings
from upandabout.readers.finding import find_homes
from upandabout.readers.sources import read_path
from upandabout.readers.tables.plug_titles import plug_in

HOUSE = [150, 3000, 160, 155, 240, 90] * 2
BOILS = [0, 2800, 0, 0, 2800, 0] * 2


def table(header, *columns, step=60, start=T):
    rows = enumerate(zip(*columns, strict=True))
    return f"time,{header}\n" + "".join(f"{start + n * step},{','.join(map(str, row))}\n" for n, row in rows)


def watts(recording):
    return {name: [value for _, value in rows] for name, rows in power(recording).items()}


def is_noted(recording, words):
    return any(words in note for note in recording.notes)


@pytest.mark.parametrize(
    "header",
    [
        "Day,Night",
        "Day reading,Night reading",
        "Day rate,Night rate",
        "Day units,Night units",
        "Day meter reading,Night meter reading",
        "Normal,Low",
        "Peak,Off-peak",
        "T1,T2",
    ],
)
def test_rates_without_a_unit_are_added_up(read, header):
    day, night = [34567.0, 34567.0, 34567.25, 34567.75], [3000.0, 3000.125, 3000.125, 3000.125]
    assert watts(read(table(header, day, night, step=1800))) == {"mains": [250, 500, 1000]}


@pytest.mark.parametrize("header", ["Day,Low", "T1,T2"])
def test_other_columns_are_no_rates(read, header):
    assert "mains" not in power(read(table(f"kettle,{header}", BOILS, [15] * 12, [4] * 12)))


@pytest.mark.parametrize(
    "header",
    ["Client", "Client number", "Patient ID", "Person", "Tenant", "Account No.", "Address", "Property"],
)
def test_people_and_dwellings_tell_homes_apart(write, header):
    path = write(table(f"{header},kettle", [101, 102], [0, 2800], step=0))
    assert [home.name for home in find_homes(path)] == ["101", "102"]


def test_the_meters_of_one_account_are_homes(write):
    path = write(table("Account number,MPAN,kettle", [7, 7], [101, 102], [0, 2800], step=0))
    assert [home.name for home in find_homes(path)] == ["101", "102"]


@pytest.mark.parametrize("bob", [BOILS, HOUSE])
def test_sheets_named_after_people_are_no_plugs(write, refused, bob):
    def sheet(values):
        return [
            ["time", "Power (W)"],
            *([dt.datetime(2026, 1, 15, 7, n), one] for n, one in enumerate(values)),
        ]

    assert "another home's" in refused(write(workbook({"Ann": sheet(BOILS), "Bob": sheet(bob)}), "a.xlsx"))


@pytest.mark.parametrize(
    ("title", "plug"),
    [
        ("Kettle 2026-01", "kettle"),
        ("2026-02-01_kettle_power (2)", "kettle"),
        ("Copy of KettleMarch", "kettle"),
        ("House2 washing machine", "washing_machine"),
        ("Hairdryer", "hairdryer"),
        ("TV export", "tv"),
        ("Plug 2 2026-01", "plug_2"),
        ("plug 2026-01", "plug"),
        ("lounge lamp", "lounge_lamp"),
        ("Coventry", ""),
        ("Mrs Lampard", ""),
        ("energy monitor", ""),
        ("mains and kettle", ""),
    ],
)
def test_the_plug_in_a_name(title, plug):
    assert plug_in(title) == plug


def test_files_give_their_plugs(write, read):
    write(table("Power (W)", [0, 2800]), "mum/Kettle 2026-01.csv")
    write(table("value", [5, 2700], start=T + 120), "mum/kettle_2026-02.csv")
    folder = write(table("Power (W)", HOUSE), "mum/fridge.csv").parent
    assert watts(read(folder)) == {"kettle": [0, 2800, 5, 2700], "fridge": HOUSE}


@pytest.mark.parametrize("header", ["mains", "Import (W)", "toaster"])
def test_a_header_wins_over_the_files_name(write, read, header):
    assert "kettle" not in power(read(write(table(header, HOUSE), "kettle.csv")))


@pytest.mark.parametrize(
    ("header", "scale"), [("Electricity", 1e-3), ("Units used", 1e-3), ("Units", 1e-3), ("Usage", 1)]
)
def test_a_lone_column_of_use_is_the_houses_energy(read, header, scale):
    recording = read(table(header, [scale * one for one in (38, 20, 250, 40)], step=900))
    assert watts(recording) == {"mains": [152, 80, 1000, 160]}


def test_usage_is_watts_if_the_settings_say_so(write):
    path = write(table("Usage", HOUSE, step=900))
    assert watts(read_path(path, Settings("Europe/London", unit="W"))) == {"mains": HOUSE}


def test_power_that_never_rests_is_the_houses(read):
    recording = read(table("Power (W)", HOUSE))
    assert watts(recording) == {"mains": HOUSE}
    assert is_noted(recording, "never comes near zero")
    assert watts(read(table("Power (W)", BOILS))) == {"power": BOILS}


@pytest.mark.parametrize(("header", "is_in_doubt"), [("value", True), ("Reading", True), ("watts", False)])
def test_a_meters_bare_values_are_watts_with_a_note(read, header, is_in_doubt):
    recording = read(table(header, HOUSE, step=1800))
    assert watts(recording) == {"mains": HOUSE}
    assert is_noted(recording, "--unit Wh") == is_in_doubt


@pytest.mark.parametrize(
    "header", ["PV", "solar", "Grid export", "PV power (W)", "Solar panels", "Lux", "CO2"]
)
def test_what_is_not_electricity_used_is_set_aside(read, header):
    recording = read(table(f"kettle,{header},solar_thermal_pump", BOILS, HOUSE, BOILS))
    assert watts(recording) == {"kettle": BOILS, "solar_thermal_pump": BOILS}
    assert is_noted(recording, "not electricity used")


@pytest.mark.parametrize("header", ["Gas", "Carbon (g)", "Average (kWh)", "Similar homes (kWh)"])
def test_electricity_is_read_beside_other_figures(write, read, header):
    content = table(f"Electricity (kWh),{header}", [0.1, 0.3, 0.2], [1, 2, 1], step=1800)
    assert watts(read(write(content, f"with {header}.csv"))) == {"mains": [200, 600, 400]}


def test_three_rows_of_n3rgy_are_half_hours(read):
    rows = "2026-01-15 07:30,0.064\n2026-01-15 08:00,4294967.295\n2026-01-15 08:30,0.187\n"
    recording = read("timestamp (UTC),energyConsumption (kWh)\n" + rows)
    assert power(recording) == {"mains": [(T - 1800, 128), (T + 1800, 374)]}


@pytest.mark.parametrize("unit", ["Wmin", "watt-minutes"])
def test_watt_minutes(read, unit):
    header = f"kettle energy ({unit})"
    assert watts(read(table(header, [60000, 66000], step=1800))) == {"kettle": [200]}
    assert watts(read(table(header, BOILS))) == {"kettle": BOILS}


def test_power_beside_energy_is_one_channel(write, read):
    stuck = read(write(table("power,energy", [2000] * 360, [8.1] * 360), "kettle.csv"))
    assert watts(stuck) == {"kettle": [2000]}
    assert is_noted(stuck, "stuck")
    assert watts(read(table("power,energy", BOILS, [one / 60 for one in BOILS]))) == {"power": BOILS}


@pytest.mark.parametrize(
    ("header", "on", "off"), [("state", "ON", "OFF"), ("relay", 1, 0), ("kettle switch", "true", "false")]
)
def test_a_plug_that_is_switched_off_is_unseen(read, header, on, off):
    states = [on] * 2 + [off] * 40 + [on]
    recording = read(table(f"kettle,{header},PV", [2800] + [0] * 42, states, range(43), step=300))
    assert power(recording) == {"kettle": [(T, 2800), (T + 300, 0), (T + 42 * 300, 0)]}
    assert is_noted(recording, "switched off at 07:40")


def test_a_relay_in_a_long_table_is_its_rows_plugs(read):
    recording = read(
        table("channel,watts,state", ["kettle", "lamp"] * 30, [0] * 60, ["ON", "OFF"] * 30, step=300)
    )
    assert {name: len(rows) for name, rows in power(recording).items()} == {"kettle": 30, "lamp": 1}


def test_a_web_page_is_refused_as_one(write, refused):
    assert "web page" in refused(write("<html><table><tr><td>time</td></tr></table></html>", "a.xls"))


def test_lines_in_single_cells_are_refused_as_such(write, refused):
    lines = ["time,kettle", "2026-01-15 07:30,2800"]
    assert "in one cell" in refused("".join(f'"{line}"\n' for line in lines))
    assert "in one cell" in refused(write(workbook([[line] for line in lines]), "a.xlsx"))
