"""CSV as spreadsheets save it in other countries, and as people type it."""

import pytest
from readers.reader_samples import T, at, power

from upandabout.model.settings import Settings
from upandabout.readers.names import column_heading
from upandabout.readers.sources import read_path

ROWS = "15.01.2026;07:30;0,1\n15.01.2026;08:00;1,25\n15.01.2026;08:30;0,2\n"
PLUG = "time,kettle\n2026-01-15 07:30,2800\n2026-01-15 07:31,0\n2026-01-15 07:33,12.5\n"
BOIL = {"kettle": [(T, 2800), (T + 60, 0), (T + 180, 12.5)]}


@pytest.mark.parametrize(
    "header",
    [
        "Datum;Uhrzeit;Verbrauch (kWh)",
        "sep=;\nDatum;Zeit;Stromverbrauch in kWh",
        "Date;Heure;Consommation",
        "Date de début;Heure de début;Énergie (kWh)",
        "Datum;Tijd;Verbruik (kWh)",
        "Fecha;Hora;Consumo kWh",
        "Data;Ora;Energia attiva prelevata (kWh)",
        "Datum;Klockslag;Förbrukning",
        "Dato;Tid;Forbruk [kWh]",
        "Dato;Klokkeslæt;Forbrug (kWh)",
        "Päivämäärä;Kellonaika;Kulutus (kWh)",
    ],
)
def test_headers_in_other_languages(read, header):
    assert power(read(f"{header}\n{ROWS}")) == {"mains": [(T, 200), (T + 1800, 2500), (T + 3600, 400)]}


@pytest.mark.parametrize(
    "word", ["Leistung", "Puissance", "Vermogen", "Potencia", "Potenza", "Effekt", "Teho"]
)
def test_a_meters_power_in_other_languages(read, word):
    assert power(read(f"Datum;Zeit;{word} (kW)\n{ROWS}"))["mains"][1] == (T + 1800, 1250)


@pytest.mark.parametrize(
    "name", ["toaster", "timer", "counter_lamp", "night_light", "day_room", "gas_boiler", "fan"]
)
def test_an_appliance_is_not_taken_for_a_time_a_rate_or_gas(name):
    assert column_heading(name)[:2] == (name, "watts")
    assert column_heading(f"{name} (kWh)")[:2] == (name, "energy")


TYPED = {
    "total": PLUG + "Total,2812.5\n",
    "german footer": PLUG + "\nSumme:,2812.5\nMittelwert,937.5\nExportiert am 16.01.2026 um 09:00\n",
    "sum with no label": PLUG + ",2812.5\n",
    "subtotal": PLUG.replace(",0\n", ",0\nDaily total,2800\n"),
    "fence": f"```csv\n{PLUG}```\n",
    "groups above": f"When,Plugs\n{PLUG}",
    "units below": PLUG.replace("kettle\n", "kettle\nyyyy-mm-dd,W\n"),
    "units in cells": PLUG.replace("2800", "2.8 kW").replace("12.5", "12.5W"),
    "one unit in cells": PLUG.replace("2800", "2800 W"),
    "a rating in the title": f"Mrs W's kettle, 3 kW\n{PLUG}",
    "no name for the time": PLUG.replace("time", ""),
    "unknown name for the time": PLUG.replace("time", "Czas"),
    "words beside": PLUG.replace("\n", ",kitchen\n").replace("kitchen", "Room", 1),
    "zone in a title": "Time zone: Europe/Berlin\n" + PLUG.replace(" 07:", " 08:"),
    "local beside utc": "local time,time (UTC),kettle\n"
    + "".join(f"2026-01-15 09:00,{row}\n" for row in PLUG.splitlines()[1:]),
    "day numbers and shares of a day": "Date,Time,kettle\n46037,0.3125,2800\n"
    "46037,0.313194444,0\n46037,0.314583333,12.5\n",
    "name above unit": PLUG.replace("time,kettle", ",Kettle\nTime,W"),
    "quantity below": PLUG.replace("kettle\n", "kettle\n,Power (W)\n"),
    "offsets beside": PLUG.replace(" 07:", " 12:")
    .replace(",", ",+05:00,")
    .replace("+05:00", "UTC offset", 1),
    "hours and minutes": PLUG.replace("time", "date,hour,minute").replace(" 07:", ",7,"),
    "times with points": PLUG.replace("time", "pvm,klo").replace("2026-01-15 07:", "15.1.2026,7."),
    "dashes for units": PLUG.replace("kettle\n", "kettle\n,-\n"),
    "grouped seconds": "time;kettle\n1.768.462.200;2800\n1.768.462.260;0\n1.768.462.380;12,5\n",
    "thousands spaces": PLUG.replace(",", ";").replace("2800", "2\N{NO-BREAK SPACE}800").replace(".", ","),
    "thousands points": PLUG.replace(",", ";").replace(".", ",").replace("2800", "2.800"),
}


@pytest.mark.parametrize("content", TYPED.values(), ids=TYPED)
def test_a_table_reads_the_same_however_it_was_typed(read, content):
    assert power(read(content)) == BOIL


def test_a_space_between_thousands_shows_the_decimal_mark(read):
    assert power(read(f"time;tv\n{T};2 800,250\n")) == {"tv": [(T, 2800.25)]}


def test_a_thousands_point_far_below_decimal_commas(read):
    rows = "".join(f"15.01.2026 07:{minute:02};12,5\n" for minute in range(30))
    assert power(read(f"Zeit;tv\n{rows}15.01.2026 07:30;2.800\n"))["tv"][-1] == (T, 2800)


@pytest.mark.parametrize("error", ["#DIV/0!", "#VALUE!", "#NV", "#WERT!", "#¡REF!", "-"])
def test_a_spreadsheets_errors_are_no_readings(read, error):
    assert power(read(PLUG.replace(",0\n", f",{error}\n"))) == {"kettle": BOIL["kettle"][::2]}


@pytest.mark.parametrize(("order", "date"), [("day-first", "2026-02-01"), ("month-first", "2026-01-02")])
def test_the_setting_settles_day_and_month(write, order, date):
    recording = read_path(write("time,tv\n01/02/2026 07:00,1\n"), Settings("Europe/London", date_order=order))
    assert power(recording) == {"tv": [(at(f"{date}T07:00Z"), 1)]}


@pytest.mark.parametrize(
    ("stamp", "date"),
    [
        ("mar, 3 mar 2026", "03-03"),
        ("Mar 4 2026", "03-04"),
        ("3. März 2026", "03-03"),
        ("3. marraskuuta 2026", "11-03"),
    ],
)
def test_words_that_start_alike(read, stamp, date):
    assert power(read(f"time;tv\n{stamp} 07:00;1\n")) == {"tv": [(at(f"2026-{date}T07:00Z"), 1)]}


def test_the_homes_own_abbreviations_settle_the_repeated_hour(write):
    path = write("time,tv\n2026-11-01 01:30 CST,2\n2026-11-01 01:30 CDT,1\n")
    first = at("2026-11-01T06:30Z")
    assert power(read_path(path, Settings("America/Chicago"))) == {"tv": [(first, 1), (first + 3600, 2)]}


def test_a_windows_code_page_is_refused_with_the_cure(refused):
    assert "'CSV UTF-8'" in refused(f"Datum;Zeit;Zähler\n{ROWS}".encode("cp1252"))
