"""Plain tables of a meter's readings, as suppliers lay them out."""

import datetime as dt
from itertools import accumulate

import pytest
from readers.reader_samples import at, power

from upandabout.model.settings import Settings
from upandabout.readers.sources import read_path

MIDNIGHT = dt.datetime(2026, 7, 15)
START = at("2026-07-14T23:00Z")
USE = [0.1, 0.25, 0.05, 0.4, 0.15, 0.125] * 16
EXPECTED = {"mains": [(START + 1800 * slot, kwh * 2000) for slot, kwh in enumerate(USE)]}
TOTALS = [round(total, 3) for total in accumulate([0, *USE])]


def table(header, row, slots=96):
    """In `row`, s is the start, e the end, and m and z the last minute and second."""
    lines = [header]
    for n in range(slots):
        s, e, m, z = (MIDNIGHT + dt.timedelta(seconds=1800 * n + more) for more in (0, 1800, 1740, 1799))
        kwh, is_night = USE[n % 96], n % 48 < 14
        night = round(sum(use for slot, use in enumerate(USE[:n]) if slot % 48 < 14), 3)
        lines.append(
            row.format(
                **{"s": s, "e": e, "m": m, "z": z, "kwh": kwh, "kw": kwh * 2, "number": n % 48 + 1},
                e24=f"{e:%H:%M}".replace("00:00", "24:00"),
                rate="Night" if is_night else "Day",
                rates=f",{kwh}" if is_night else f"{kwh},",
                registers=f"{900 + TOTALS[n] - night:.3f},{400 + night:.3f}",
                total=5000 + TOTALS[n],
                once=f"{s:%d/%m/%Y}" if n % 48 == 0 else "",
            )
        )
    return "\n".join(lines) + "\n"


def by_day(headers, days=("2026-07-15", "2026-07-16"), values=USE, first="Date"):
    rows = ([day, *values[n * len(headers) : (n + 1) * len(headers)]] for n, day in enumerate(days))
    return "".join(",".join(map(str, row)) + "\n" for row in [[first, *headers], *rows])


CLOCKS = [f"{n // 2:02}:{n % 2 * 3}0" for n in range(49)]
US = "Name,A N OTHER\nAccount Number,1\n\nTYPE,DATE,START TIME,END TIME,"
LAYOUTS = {
    "start and end": table("Start,End,kWh", "{s},{e},{kwh}"),
    "from and to": table("From,To,kWh", "{s:%d/%m/%Y %H:%M},{z:%d/%m/%Y %H:%M:%S},{kwh}"),
    "end": table("end,kWh", "{e},{kwh}"),
    "interval end": table("Interval End,kWh", "{e},{kwh}"),
    "period ending 24:00": table("Date,Period ending,kWh", "{s:%d/%m/%Y},{e24},{kwh}"),
    "ending 00:00 of the same date": table("Date,End time,kWh", "{s:%d/%m/%Y},{e:%H:%M},{kwh}"),
    "four columns": table(
        "Start date,Start time,End date,End time,kWh", "{s:%F},{s:%H:%M},{e:%F},{e:%H:%M},{kwh}"
    ),
    "us": table(US + "USAGE,UNITS,COST,NOTES", "Electric usage,{s:%F},{s:%H:%M},{m:%H:%M},{kwh},kWh,$0.02,"),
    "us with export": table(
        US + "IMPORT (kWh),EXPORT (kWh)", "Electric usage,{s:%m/%d/%Y},{s:%I:%M %p},{e:%I:%M %p},{kwh},0.5"
    ),
    "us with gas": table(
        US + "USAGE,UNITS",
        "Electric usage,{s:%F},{s:%H:%M},{m:%H:%M},{kwh},kWh\n"
        "Natural gas usage,{s:%F},{s:%H:%M},{m:%H:%M},2,therms",
    ),
    "kilowatts at the end": table(
        "MPRN,Meter Serial Number,Read Value,Read Type,Read Date and End Time",
        "1,2,{kw},Active Import Interval (kW),{e:%d-%m-%Y %H:%M}\n"
        "1,2,0.7,Active Export Interval (kW),{e:%d-%m-%Y %H:%M}",
    ),
    "norway": table("Fra;Til;KWH 30 Forbruk;Kvalitet", "{s:%d.%m.%Y %H:%M};{e:%d.%m.%Y %H:%M};{kwh};Avlest"),
    "belgium": table(
        "Van datum;Van tijdstip;Tot datum;Tot tijdstip;Meter;Register;Volume;Eenheid",
        "{s:%d-%m-%Y};{s:%T};{e:%d-%m-%Y};{e:%T};1SAG11;Afname {rate};{kwh};kWh\n"
        "{s:%d-%m-%Y};{s:%T};{e:%d-%m-%Y};{e:%T};1SAG11;Injectie {rate};0;kWh",
    ),
    "span": table("Datum;Zeitraum;Verbrauch (kWh)", "{s:%d.%m.%Y};{s:%H:%M} - {e:%H:%M};{kwh}"),
    "numbered": table("Settlement Date,Settlement Period,kWh", "{s:%F},{number},{kwh}"),
    "date once a day": table("Date,Time,kWh", "{once},{s:%H:%M},{kwh}"),
    "unit in a title": table("Electricity used, in kWh\nTotal: 17 kWh\n\ntime,value", "{s},{kwh}"),
    "kilowatts in a title": table("Unit: kW\ntime,mains", "{s},{kw}"),
    "unit under the header": table("time,usage\n,[kWh]", "{s},{kwh}"),
    "unit in the cells": table("time,usage", "{s},{kwh} kWh"),
    "group above": table(",Measurements\ntime,Usage (kWh)", "{s},{kwh}"),
    "summary first": table("From,To,Total kWh\n2026-07-15,2026-07-16,17\n\nTime,kWh", "{s},{kwh}"),
    "rates, one filled": table("time,Day (kWh),Night (kWh)", "{s},{rates}"),
    "rates as rows": table("time,channel,kWh", "{s},{rate},{kwh}"),
    "rate as a remark": table("time,band,kWh", "{s},{rate},{kwh}"),
    "rates beside their total": table("time,Peak kWh,Off-peak kWh,Total kWh", "{s},{rates},{kwh}"),
    "import and export as rows": table("time,channel,kWh", "{s},Import,{kwh}\n{s},Export,0.3"),
    "use beside its register": table("time,Meter reading (kWh),Usage (kWh)", "{s},{total},{kwh}"),
    "two registers": table(
        "time,Import T1 kWh,Import T2 kWh,Export T1 kWh,Export T2 kWh,L1 max W", "{s},{registers},3,4,900", 97
    ),
    "obis registers": table("Zeit,1.8.1 (kWh),1.8.2 (kWh),2.8.0 (kWh)", "{s},{registers},3", 97),
    "days by start": by_day(CLOCKS[:-1]),
    "days by end": by_day(CLOCKS[1:]),
    "days by end, to 00:00": by_day([*CLOCKS[1:-1], "00:00"]),
    "days by span": by_day([f"{CLOCKS[n]}-{CLOCKS[n + 1]}" for n in range(48)]),
    "days by number": "In kWh\n" + by_day([f"HH{n + 1}" for n in range(48)]),
    "days backwards": by_day(CLOCKS[47::-1], values=USE[::-1]),
    "days with a total": by_day([*CLOCKS[:-1], "Total"], values=[*USE[:48], 8.6] * 2),
}


@pytest.mark.parametrize("content", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_half_hours(read, content):
    recording = read(content)
    assert power(recording) == EXPECTED
    assert recording.readings.power["mains"].interval_s == 1800


@pytest.mark.parametrize(
    ("header", "usual", "marked"),
    [
        ("Estimated", "No", "Yes"),
        ("estimated", "0", "1"),
        ("Quality", "A", "E"),
        ("Metodo_obtencion", "R", "E"),
        ("Read type", "Actual", "Estimated"),
        ("NOTES", "", "* This data was estimated"),
        ("Status", "not estimated", "Ersatzwert"),
    ],
)
def test_an_estimate_is_unseen(read, header, usual, marked):
    lines = table(f"time,kWh,{header}", "{s},{kwh},").splitlines()
    recording = read(
        "\n".join([lines[0], *(row + (marked if n == 5 else usual) for n, row in enumerate(lines[1:]))])
    )
    assert power(recording) == {"mains": EXPECTED["mains"][:5] + EXPECTED["mains"][6:]}
    assert any("1 row marked as estimated" in note for note in recording.notes)


def test_a_hole_in_one_register_is_not_a_fall_in_their_sum(read):
    lines = LAYOUTS["obis registers"].splitlines()
    cells = lines[30].split(",")
    lines[30] = ",".join([cells[0], "", *cells[2:]])
    assert power(read("\n".join(lines))) == {"mains": EXPECTED["mains"][:28] + EXPECTED["mains"][30:]}


@pytest.mark.parametrize(
    ("date", "ends"),
    [
        ("2026-10-25", "00:30 01:00 01:30 01:00 01:30 02:00 02:30"),
        ("2026-10-25", "00:30 01:00 01:30 02:00 01:30 02:00 02:30"),
        ("2026-03-29", "00:30 02:00 02:30 03:00"),
        ("2026-03-29", "00:30 01:00 02:30 03:00"),
    ],
)
def test_an_end_at_a_change_of_the_clocks_may_be_stamped_by_either_clock(read, date, ends):
    kwh = USE[: len(ends.split())]
    recording = read("end,kWh\n" + "".join(f"{date} {end},{kwh[n]}\n" for n, end in enumerate(ends.split())))
    start = at(f"{date}T00:00{'+01:00' if '-10-' in date else 'Z'}")
    assert power(recording) == {"mains": [(start + 1800 * n, use * 2000) for n, use in enumerate(kwh)]}


def test_starts_and_ends_on_the_wall_clock_through_the_repeated_hour(read):
    clocks = ["00:30", "01:00", "01:30", "01:00", "01:30", "02:00"]
    rows = (f"2026-10-25,{clocks[n]},{clocks[n + 1]},{USE[n]}\n" for n in range(5))
    start = at("2026-10-24T23:30Z")
    assert power(read("date,from,to,kWh\n" + "".join(rows))) == {
        "mains": [(start + 1800 * n, USE[n] * 2000) for n in range(5)]
    }


@pytest.mark.parametrize(
    ("date", "hours", "midnight"), [("25/10", 25, "10-24T22"), ("29/03", 23, "03-28T23")]
)
def test_numbered_hours_count_from_midnight_on_a_long_or_short_day(write, date, hours, midnight):
    rows = [f"ES1;{date}/2026;{n + 1};{USE[n]}" for n in range(hours)]
    rows += [f"ES1;30/10/2026;{n + 1};{USE[n]}" for n in range(24)]
    path = write("CUPS;Fecha;Hora;Consumo_kWh\n" + "\n".join(rows).replace(".", ","))
    start = at(f"2026-{midnight}:00Z")
    found = power(read_path(path, Settings("Europe/Madrid")))["mains"]
    assert found[:hours] == [(start + 3600 * n, USE[n] * 1000) for n in range(hours)]


def test_a_row_for_the_day_that_the_clocks_go_forward(read, refused):
    values = [0.1, 0.2, "", "", *USE[:44]]
    found = power(read(by_day(CLOCKS[:-1], ["2026-03-29"], values)))["mains"]
    assert [time for time, _ in found] == [at("2026-03-29T00:00Z") + 1800 * n for n in range(46)]
    assert "name the column 'date (UTC)'" in refused(by_day(CLOCKS[:-1], ["2026-03-29"]))
    assert len(power(read(by_day(CLOCKS[:-1], ["2026-03-29"], first="date (UTC)")))["mains"]) == 48


def test_one_column_cannot_tell_the_repeated_hour(read):
    found = power(read(by_day([f"{hour}:00" for hour in range(24)], ["2026-10-25"])))["mains"]
    assert found[:2] == [(at("2026-10-24T23:00Z"), 100), (at("2026-10-25T02:00Z"), 50)]


def test_a_change_of_interval_scales_each_row_by_its_own(read):
    hourly = "".join(
        f"2026-07-17 {hour:02}:00,2026-07-17 {hour + 1:02}:00,{USE[hour]}\n" for hour in range(20)
    )
    found = dict(power(read(LAYOUTS["start and end"] + hourly))["mains"])
    assert (found[START], found[START + 2 * 86_400]) == (350, 100)


def test_daily_totals_are_refused(refused):
    assert "no time of day" in refused("Date,kWh\n2026-07-15,8\n2026-07-16,9\n2026-07-17,7\n")
