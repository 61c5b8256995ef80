"""Octopus's and n3rgy's downloads."""

import datetime as dt

import pytest
from readers.reader_samples import T, at, power

from upandabout.model.settings import Settings
from upandabout.readers.sources import read_path

PRICED = "Consumption (kwh), Estimated Cost Inc. Tax (p), Start, End"
OCTOPUS = {
    "Consumption (kWh), Start, End": "",
    PRICED: " 1.52,",
    PRICED.replace("Start", "Standing Charge Inc. Tax (p), Start"): " 1.52, 1.05,",
}
AUTUMN = ["01:00:00+01:00", "01:30:00+01:00", "01:00:00+00:00", "01:30:00Z", "02:00:00Z"]
N3RGY = "timestamp (UTC),energyConsumption (kWh)"


def octopus(kwh, pence=lambda slot: 25, header=PRICED):
    stamps = [dt.datetime.fromtimestamp(T + 1800 * slot, dt.UTC).isoformat() for slot in range(len(kwh) + 1)]
    rows = (f"{use}, {use * pence(n):.2f}, {stamps[n]}, {stamps[n + 1]}\n" for n, use in enumerate(kwh))
    return f"{header}\n{''.join(rows)}"


@pytest.mark.parametrize("header", OCTOPUS)
def test_octopus_through_the_repeated_hour(read, header):
    rows = (
        f"{kwh},{OCTOPUS[header]} 2026-10-25T{AUTUMN[n]}, 2026-10-25T{AUTUMN[n + 1]}\n"
        for n, kwh in enumerate(["0.100000", "0E-20", "0.300000", "0.4"])
    )
    recording = read(f"\ufeff{header}\n{''.join(rows)}")
    start = at("2026-10-25T00:00Z")
    assert power(recording) == {"mains": [(start + 1800 * n, w) for n, w in enumerate([200, 0, 600, 800])]}
    assert recording.account.formats == ("Octopus",)


def test_an_absent_half_hour_is_unknown_and_stretches_no_other(read):
    header, *rows = octopus([0.1, 0.2, 0.3] * 20).splitlines()
    series = read("\n".join([header, *rows[::2]])).readings.power["mains"]
    assert (series.interval_s, series.times[1], series.watts[1]) == (1800, T + 3600, 600)


def test_with_both_ends_given_the_setting_shifts_nothing(write):
    recording = read_path(write(octopus([0.1])), Settings("Europe/London", stamps_mark="end"))
    assert power(recording) == {"mains": [(T, 200)]}


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (octopus([0.1] * 3, header=PRICED.replace("kwh", "m³")), "consumption.csv"),
        (octopus([0.1] * 3), "gas-consumption.csv"),
        (octopus([0.1] * 3), "OctopusGas2026.csv"),
        (octopus([0.9, 0] * 48, lambda slot: 6.3), "consumption.csv"),
        (f"{N3RGY.replace('kWh', 'm3')}\n2026-01-15 07:30,0.1\n", "20260101-20260201.csv"),
        ("Gas consumption\n" + octopus([0.1] * 3), "consumption.csv"),
    ],
    ids=["unit", "name", "name in one word", "price", "n3rgy", "title"],
)
def test_gas_does_not_pass_for_electricity(refused, write, content, name):
    assert "download the electricity meter's" in refused(write(content, name))


@pytest.mark.parametrize("name", ["british_gas.csv", "gascoigne.csv", "electricity not gas.csv"])
def test_cheap_nights_and_a_suppliers_name_are_not_gas(read, write, name):
    content = octopus([0.9, 0.2] * 48, lambda slot: 7 if slot < 60 else 29)
    assert power(read(write(content, name)))["mains"][0] == (T, 1800)


def test_many_zeros_get_a_warning_of_gas(read):
    assert any("gas" in note for note in read(octopus([0.9, 0] * 48)).notes)
    assert not any("gas" in note for note in read(octopus([0.9, 0.1] * 48)).notes)


@pytest.mark.parametrize("cost", ["", ",current cost (p)", ",current £"])
@pytest.mark.parametrize("code", ["4294967.295", "2147483.647", "3276.7", ""])
def test_n3rgy_stamps_ends_in_utc_and_sends_error_codes(read, code, cost):
    rows = [("15 23:30", 0.1), ("16 00:00", 0.3), ("16 00:30", code), ("16 01:00", 0.2)]
    lines = (f"2026-07-{stamp},{kwh}{cost and ',2'}\n" for stamp, kwh in rows)
    start = at("2026-07-15T23:00Z")
    assert power(read(f"{N3RGY}{cost}\n{''.join(lines)}")) == {
        "mains": [(start, 200), (start + 1800, 600), (start + 5400, 400)]
    }


def test_the_setting_overrides_n3rgys_end(write):
    path = write(f"{N3RGY}\n2026-01-15 07:30,0.1\n2026-01-15 08:00,0.3\n2026-01-15 08:30,0.2\n")
    assert power(read_path(path, Settings("Europe/London", stamps_mark="start")))["mains"][0] == (T, 200)
