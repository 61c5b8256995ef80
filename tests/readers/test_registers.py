from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from readers.reader_samples import T, power

from upandabout.readers.feeds.registers import register_watts
from upandabout.readers.parts import Feed, Log

USE = [0.1, 0.25, 0.05, 0.4, 0.15, 0.1] * 16
TOTALS = [round(total, 3) for total in accumulate(USE, initial=0)]
WATTS = [(T + 1800 * row, round(2000 * used)) for row, used in enumerate(USE)]


def table(values, header="kwh", step=1800):
    return f"time,{header}\n" + "".join(f"{T + step * row},{value}\n" for row, value in enumerate(values))


def kilowatt_hours(recording):
    (series,) = recording.readings.power.values()
    return round(float(series.watts.sum()) * series.interval_s / 3.6e6, 3)


SAME_USE = {
    "by name": table(TOTALS, "Meter reading (kWh)"),
    "by its values": table(TOTALS),
    "under an interval's name": table(TOTALS, "energy(kWh/hh)"),
    "beyond float32": table([f"{98_765 + total:.3f}" for total in TOTALS]),
    "in watt-hours": table([round(5e6 + 1000 * total) for total in TOTALS], "Import (Wh)"),
    "with no unit": table([f"{5120 + total:.3f}" for total in TOTALS], "Meter reading"),
    "in watt-hours, with no unit": table([round(5e6 + 1000 * total) for total in TOTALS], "Energy"),
    "under a plain name": table([f"{5120 + total:.3f}" for total in TOTALS], "mains"),
    "newest first, twice": "time,kwh\n" + "".join(reversed(table(TOTALS).splitlines(True)[1:])) * 2,
}


@pytest.mark.parametrize("content", SAME_USE.values(), ids=SAME_USE)
def test_a_register_gives_the_use_between_its_readings(read, content):
    recording = read(content)
    assert power(recording) == {"mains": WATTS}
    assert recording.readings.power["mains"].interval_s == 1800


def test_a_reset_loses_no_energy_and_is_noted(read):
    recording = read(table([50.0, 50.1, 0.0, 0.1]))
    assert power(recording) == {"mains": [(T, 200), (T + 3600, 200)]}
    assert "The register of 'mains' was reset 1 time." in recording.notes


def test_a_passing_zero_is_no_reset_and_its_gap_is_unseen(read):
    recording = read(table([49.9, 50.0, "unavailable", 0.0, 50.1, 50.2]))
    assert power(recording) == {"mains": [(T, 200), (T + 7200, 200)]}
    assert "0.1 kWh of 'mains' was used at unknown times" in " ".join(recording.notes)
    assert "reset" not in " ".join(recording.notes)


@pytest.mark.parametrize("glitch", [[0], [0, 0, 0, 0], [4294967.295], [-1]])
def test_a_glitch_makes_no_use(read, glitch):
    totals = [f"{5120 + total:.3f}" for total in TOTALS]
    recording = read(table([*totals[:30], *glitch, *totals[30 + len(glitch) :]]))
    assert power(recording) == {"mains": WATTS[:29] + WATTS[30 + len(glitch) :]}


def test_a_new_meter_that_starts_higher_is_no_use(read):
    recording = read(table([total + 7000 * (row > 30) for row, total in enumerate(TOTALS)]))
    assert power(recording) == {"mains": WATTS[:30] + WATTS[31:]}


def test_a_plugs_counter_for_the_day_shows_each_boil(read):
    day = [0] * 15 + [0.1] * 33
    watts = dict(power(read(table(day * 5, "kettle today (kWh)")))["kettle"])
    assert [time for time, mean in watts.items() if mean] == [T + 14 * 1800 + 86_400 * n for n in range(5)]


def test_a_register_may_run_back_with_solar_panels(read):
    recording = read(table([5120.0, 5120.2, 5119.9, 5120.0]))
    assert power(recording) == {"mains": [(T, 400), (T + 1800, -600), (T + 3600, 200)]}


def test_a_fast_register_is_read_by_the_quarter_hour(read):
    recording = read(table([f"{70 + 0.01 * minute:.2f}" for minute in range(61)], step=60))
    assert power(recording) == {"mains": [(T + 900 * quarter, 600) for quarter in range(4)]}


def test_monthly_files_lose_nothing_where_they_meet(read, write):
    header, *rows = table(TOTALS).splitlines(True)
    write("".join([header, *rows[:48]]), "ann/1.csv")
    assert power(read(write("".join([header, *rows[48:]]), "ann/2.csv").parent)) == {"mains": WATTS}


@pytest.mark.parametrize(
    ("content", "words"),
    [(table(TOTALS, step=86_400), "read every 1,440 minutes"), (table([5], "Register (kWh)"), "one reading")],
)
def test_a_register_that_cannot_show_a_person(refused, content, words):
    assert words in refused(content)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(20, 900), st.integers(0, 3000)), min_size=200, max_size=260))
def test_uneven_readings_keep_the_energy_of_each_interval(steps):
    seconds, watts = np.array(steps).T
    times, totals = T + np.cumsum([0, *seconds]), 1e6 + np.cumsum([0, *(seconds * watts / 3600)])
    series = register_watts(Feed("mains", "here", times, totals, "register"), True, Log())
    each_second = np.repeat(watts, seconds)
    expected = [each_second[start : start + 900].mean() for start in series.times - T]
    assert len(expected) == len(each_second) // 900
    np.testing.assert_allclose(series.watts, expected, atol=11)


def test_watts_that_are_stuck_beside_a_still_counter_are_unseen(read):
    rows = [(0, 8.0)] * 12 + [(2000, 8.1)] * 72 + [(0, 8.1)] * 12
    recording = read(table([f"{watts},{total}" for watts, total in rows], "oven (W),oven counter (kWh)", 300))
    assert [watts for _, watts in power(recording)["oven"]] == [0] * 12 + [2000] + [0] * 12
    assert "sensor fault" in " ".join(recording.notes)


def test_steady_watts_beside_a_moving_counter_are_believed(read):
    rows = [f"2000,{8 + row / 6:.1f}" for row in range(72)]
    assert len(power(read(table(rows, "heater (W),heater counter (kWh)", 300)))["heater"]) == 72


@pytest.mark.parametrize("slip", [1, -0.3])
def test_one_mistyped_reading_is_no_use(read, slip):
    recording = read(table([f"{5120 + total + slip * (row == 30):.3f}" for row, total in enumerate(TOTALS)]))
    assert power(recording) == {"mains": WATTS[:29] + WATTS[31:]}


def test_a_counter_that_ticks_on_standby_shows_standby(read):
    totals = [f"{7 + row // 16 / 100 + 0.1 * (row > 400):.2f}" for row in range(641)]
    watts = [mean for _, mean in power(read(table(totals, "microwave (kWh)", 900)))["microwave"]]
    assert max(watts) == 400
    assert sorted(watts)[-2] < 3
    assert sum(watts) / 4 == pytest.approx(500, abs=1)


def test_a_meter_in_tenths_is_smoothed_and_one_in_whole_kilowatt_hours_is_refused(read, refused):
    recording = read(table([f"{5120 + row // 2 / 10:.1f}" for row in range(97)], "Meter reading (kWh)"))
    assert {watts for _, watts in power(recording)["mains"]} == {100}
    assert "steps of 0.1 kWh" in " ".join(recording.notes)
    assert "too coarse" in refused(table([5120 + row // 40 for row in range(2000)], "Meter reading", 300))


def test_a_counter_for_the_day_is_known_with_no_unit(read):
    day = [100] * 9 + [200] * 12 + [300] * 11 + [0] * 16
    recording = read(table(day * 9, "kettle"))
    assert {watts for _, watts in power(recording)["kettle"]} == {0, 200}


def test_a_passing_zero_does_not_decide_the_unit(refused):
    assert "0.1 kWh used at an unknown time" in refused(
        table([50.0, "unavailable", 0, 50.1], "Meter reading")
    )
