import numpy as np
import pytest
from readers.reader_samples import T, at, power

from upandabout.model.settings import Settings
from upandabout.readers.sources import read_path

USE = [0.1, 0.25, 0.05, 0.4, 0.15, 0.1] * 16
"""Two days of half hours, in kWh."""


def table(values=USE, header="kwh", step=1800, start=T):
    return f"time,{header}\n" + rows(values, step, start)


def rows(values, step, start):
    return "".join(f"{start + step * index},{value}\n" for index, value in enumerate(values))


def expected(per_unit=2000, step=1800):
    return [(T + step * index, float(np.float32(value * per_unit))) for index, value in enumerate(USE)]


@pytest.mark.parametrize(
    ("header", "channel", "per_unit"),
    [
        ("kwh", "mains", 2000),
        ("mains (kWh)", "mains", 2000),
        ("Consumption (kWh)", "mains", 2000),
        ("Consumption (k Wh)", "mains", 2000),
        ("energyConsumption (kWh)", "mains", 2000),
        ("energy(kWh/hh)", "mains", 2000),
        ("KWH/hh (per half hour) ", "mains", 2000),
        ("Electricity used [kilowatt-hours]", "mains", 2000),
        ("Import (Wh)", "mains", 2),
        ("kettle_energy_kwh", "kettle", 2000),
        ("Electric heater (Wh)", "electric_heater", 2),
    ],
)
def test_the_header_gives_the_channel_and_the_unit(read, header, channel, per_unit):
    assert power(read(table(header=header))) == {channel: expected(per_unit)}


@pytest.mark.parametrize(("step", "per_unit"), [(900, 4000), (1800, 2000), (3600, 1000)])
def test_energy_becomes_the_mean_watts_of_its_interval(read, step, per_unit):
    recording = read(table(step=step))
    assert power(recording) == {"mains": expected(per_unit, step)}
    assert recording.readings.power["mains"].interval_s == step
    assert recording.end == T + step * len(USE)


@pytest.mark.parametrize(
    "content",
    [
        table() + rows(USE, 1800, T),
        table() + f"{T + 672},Null\n",
        table() + f"{T + 672},0.9\n",
        table() + f"{T},0.05\n",
        table().replace(str(T + 1800), str(T + 1797)),
        table([f" {value} " for value in USE]),
        table().replace(",", ";").replace(".", ","),
        "time,kwh\n" + "\n".join(reversed(table().splitlines()[1:])),
        table([f"{value},3,25" for value in USE], "kwh,gas (kWh),price (p/kWh)"),
        table([f"mains,{value}" for value in USE], "channel,kWh"),
        table([f"mains (kWh),{value}" for value in USE], "channel,value"),
    ],
    ids=range(11),
)
def test_untidy_and_long_tables_read_the_same(read, content):
    assert power(read(content)) == {"mains": expected()}


def test_what_is_set_aside_gets_a_note(read):
    notes = " ".join(read(table() + f"{T + 672},0.9\n{T},0.05\n").notes)
    assert "Set aside 1 reading" in notes
    assert "1 repeated time" in notes


def test_a_hole_does_not_stretch_an_interval_and_export_stays(read):
    recording = read(table([0.219, -0.4, "Null", "", 0.1, 0]))
    assert power(recording) == {"mains": [(T, 438), (T + 1800, -800), (T + 7200, 200), (T + 9000, 0)]}


def test_the_repeated_autumn_hour_keeps_its_energy(read):
    stamps = ["01:00,0.1", "01:30,0.2", "01:00,0.3", "01:30,0.4"]
    recording = read("time,kwh\n" + "".join(f"2026-10-25 {stamp}\n" for stamp in stamps))
    start = at("2026-10-25T00:00Z")
    assert power(recording) == {"mains": [(start + 1800 * n, 200 * (n + 1)) for n in range(4)]}


def test_named_energy_may_stand_beside_watts(read):
    recording = read(table([f"{value},5" for value in USE], "mains (kWh),lamp"))
    assert power(recording)["mains"] == expected()
    assert power(recording)["lamp"][0] == (T, 5)


def test_a_folder_of_exports_is_joined(read, write):
    write(table(USE[:60]), "ann/first.csv")
    recording = read(write(table(USE[48:], start=T + 86_400), "ann/second.csv").parent)
    assert power(recording) == {"mains": expected()}
    assert recording.readings.power["mains"].interval_s == 1800


def test_a_folder_of_different_intervals_takes_the_longest(read, write):
    write(table([0.1, 0.3, 0.2, "Null", 0.4, 0.4], start=T + 1800), "ann/first.csv")
    recording = read(write(table([0.5, 0.1, 0.2], step=3600, start=T + 12_600), "ann/second.csv").parent)
    hours = [
        (T + 1800 + 3600 * hour, watts) for hour, watts in [(0, 400), (2, 800), (3, 500), (4, 100), (5, 200)]
    ]
    assert power(recording) == {"mains": hours}
    assert recording.readings.power["mains"].interval_s == 3600


@pytest.mark.parametrize("step", [10, 60, 120, 300, 600])
def test_short_intervals_are_watts_that_hold_from_their_start(read, step):
    recording = read(table(header="kettle (Wh)", step=step))
    assert power(recording) == {"kettle": expected(3600 / step, step)}
    assert recording.readings.power["kettle"].interval_s == 0


@pytest.mark.parametrize(("header", "value"), [("kWh", 0.3), ("mains (W)", 600)])
def test_a_stamp_at_the_end_belongs_to_the_day_before(write, header, value):
    file = write(f"time,{header}\n2026-01-15 23:00,0\n2026-01-15 23:30,0\n2026-01-16 00:00,{value}\n")
    recording = read_path(file, Settings("Europe/London", stamps_mark="end"))
    assert power(recording)["mains"][-1] == (at("2026-01-15T23:30Z"), 600)
    assert recording.end == at("2026-01-16T00:00Z")


def test_an_error_code_is_no_register(read):
    recording = read(table([*USE[:40], 4294967.295, *USE[41:]]))
    assert power(recording)["mains"][:40] == expected()[:40]


UNSETTLED = {
    "milli or mega": (table(header="mains (MWh)"), "no known unit"),
    "export": (table(header="Export (kWh)"), "sent out"),
    "two rows": (table(USE[:2]), "too few readings"),
    "daily": (table(step=86_400), "steps of 1,440 minutes"),
    "against the header": (table(header="kWh/hh", step=3600), "its name says 30"),
    "change of step": (table() + rows(USE[:24], 3600, T + 172_800), "60 minutes from 2026-01-17, but of 30"),
    "uneven": (table() + rows(USE[:30], 1800, T + 200_000), "uneven steps"),
    "whose": (table([f"{value},5" for value in USE], "kwh,kettle"), "names no appliance"),
    "two meters": (table() + rows(USE[1:], 1800, T), "several homes or meters"),
}


@pytest.mark.parametrize(("content", "words"), UNSETTLED.values(), ids=UNSETTLED)
def test_what_cannot_be_settled_is_refused(refused, content, words):
    assert words in refused(content)
