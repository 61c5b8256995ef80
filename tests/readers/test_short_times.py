"""Times that leave out AM and PM, a colon, or the century."""

import pytest
from readers.reader_samples import at, power


def times(recording):
    return [time for time, _ in power(recording)["kettle"]]


def moments(*clocks):
    return [at(f"2026-01-15T{clock}Z") for clock in clocks]


@pytest.mark.parametrize("direction", [1, -1])
def test_a_12_hour_clock_needs_am_and_pm(refused, direction):
    rows = [f"15/01/2026 {hour}:30,0\n" for hour in (7, 9, 12, 1, 6)][::direction]
    assert "12-hour clock" in refused("time,kettle\n" + "".join(rows))


def test_a_morning_is_no_12_hour_clock(read):
    recording = read("time,kettle\n2026-01-15 01:00,0\n2026-01-15 12:30,0\n")
    assert times(recording) == moments("01:00", "12:30")


@pytest.mark.parametrize(("header", "gap"), [("date,time", ","), ("time", " ")])
def test_am_and_pm_in_a_column_of_their_own(read, header, gap):
    rows = "".join(f"15/01/2026{gap}{clock},0\n" for clock in ("12:10,AM", "7:30,AM", "12:10,PM", "7:30,pm"))
    assert times(read(f"{header},AM/PM,kettle\n{rows}")) == moments("00:10", "07:30", "12:10", "19:30")


@pytest.mark.parametrize("clocks", [("0000", "0030", "0730", "2330"), ("0", "30", "730", "2330")])
def test_times_without_a_colon(read, clocks):
    rows = "".join(f"15/01/2026,{clock},0\n" for clock in clocks)
    assert times(read(f"Date,Time,kettle\n{rows}")) == moments("00:00", "00:30", "07:30", "23:30")


@pytest.mark.parametrize("mark", "/-.")
@pytest.mark.parametrize(("header", "gap"), [("date,time", ","), ("time", " ")])
@pytest.mark.parametrize(
    "dates", [("26/01/31", "26/02/01", "26/02/02"), ("31/01/26", "01/02/26", "02/02/26")]
)
def test_the_column_shows_where_a_short_year_stands(read, mark, header, gap, dates):
    rows = "".join(f"{date.replace('/', mark)}{gap}07:30,0\n" for date in dates)
    expected = [at(f"2026-{day}T07:30Z") for day in ("01-31", "02-01", "02-02")]
    assert times(read(f"{header},kettle\n{rows}")) == expected


def test_a_short_year_that_may_be_first_is_refused(refused):
    assert "year first or last" in refused("time,kettle\n26/01/05 07:30,0\n26/01/09 07:30,0\n")
