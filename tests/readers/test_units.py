import pytest
from readers.reader_samples import T, power

import upandabout
from upandabout.model.account import Measure
from upandabout.model.settings import ChannelSettings, Settings
from upandabout.readers.sources import read_path

BOIL = [0, 0, 2.8, 2.8, 0, 0, 0, 0]


def table(header, values, step=60, start=T):
    return f"time,{header}\n" + "".join(f"{start + step * row},{value}\n" for row, value in enumerate(values))


@pytest.mark.parametrize(
    ("header", "values", "step", "unit", "watts"),
    [
        ("mains", [0.2, 3.1, 0.2], 10, "kW", [200, 3100, 200]),
        ("mains", [0.1, 0.3, 0.1], 1800, "kWh", [200, 600, 200]),
        ("value", [0.1, 0.3, 0.1], 1800, "kWh", [200, 600, 200]),
        ("Consumption", [0.1, 0.3, 0.1], 1800, "kWh", [200, 600, 200]),
        ("Consumption", [100, 300, 100], 1800, "Wh", [200, 600, 200]),
    ],
)
def test_a_unit_that_is_inferred_is_said(read, header, values, step, unit, watts):
    recording = read(table(header, values, step))
    assert [value for _, value in power(recording)["mains"]] == watts
    assert f"assumed to be {unit}." in " ".join(recording.notes)


def test_plain_watts_are_listed_as_assumed(read):
    measures = read(f"time,kettle,tv (W)\n{T},2800,60\n").account.measures
    assert measures == {"kettle": (Measure("W", "assumed"),), "tv": (Measure("W", "in the file"),)}


def test_the_settings_fill_in_only_what_the_file_leaves_unsaid(write):
    file = write(f"time,kettle,lamp,tv (W)\n{T},2.8,9,60\n")
    recording = read_path(file, Settings("UTC", unit="kW", channels={"lamp": ChannelSettings(unit="W")}))
    assert power(recording) == {"kettle": [(T, 2800)], "lamp": [(T, 9)], "tv": [(T, 60)]}


@pytest.mark.parametrize(("unit", "watts"), [("kw", 100), ("KWH", 200), ("W", 0.1)])
def test_a_unit_may_be_typed_in_any_case(write, unit, watts):
    readings = upandabout.read(write(table("mains", [0.1, 0.3, 0.1], 1800)), "UTC", unit=unit)
    assert readings["watts"][0] == pytest.approx(watts)


def test_a_kettle_that_may_be_in_kilowatts_is_not_guessed_at(write):
    file = write(table("kettle", BOIL))
    with pytest.raises(upandabout.InputError, match=r"look like kilowatts.*--unit"):
        upandabout.assess(file, "UTC")
    assert len(upandabout.assess(file, "UTC", unit="kW").uses) == 1


def test_a_change_of_unit_in_a_column_of_units_gives_equal_boils(read):
    monday = table("kettle,unit", [f"{1000 * value},W" for value in BOIL])
    tuesday = table("kettle,unit", [f"{value},kW" for value in BOIL], start=T + 86_400)
    watts = [value for _, value in power(read(monday + tuesday))["kettle"]]
    assert watts == [1000 * value for value in BOIL] * 2


def test_a_change_of_unit_that_nothing_marks_gets_a_warning(read):
    recording = read(
        table("kettle", [1000 * value for value in BOIL]) + table("kettle", BOIL, start=T + 86_400)
    )
    assert "The scale of 'kettle' seems to change: it peaks at 2.8 on 2026-01-16" in recording.notes[0]


def test_a_kettle_left_on_standby_is_no_change_of_unit(read):
    assert not read(table("kettle", [0, 2800, 2.8]) + table("kettle", [2.8] * 9, start=T + 86_400)).notes


def test_kilowatts_that_are_set_by_mistake_get_a_note(write):
    recording = read_path(write(table("kettle", [0, 2800, 0])), Settings("UTC", unit="kW"))
    assert "look like watts" in recording.notes[0]


def test_standby_that_wanders_is_no_change_of_unit(read):
    used = table("kettle", [0] * 60 + [2.7] * 38 + [2800] * 2)
    assert not read(used + table("kettle", [0] * 70 + [2.8] * 30, start=T + 86_400)).notes


def test_the_plain_layout_needs_no_note_on_its_watts(read):
    assert not read(table("mains", [200, 600, 200], 1800)).notes
