import datetime as dt
import random

import numpy as np
import pytest

import upandabout
from upandabout.model.errors import InputError
from upandabout.report.verdict import verdict_on

HEADER = "entity_id,state,last_changed\n"
START = dt.datetime(2026, 1, 5, tzinfo=dt.UTC)
KETTLE = "sensor.kettle_power"


def lines(entity, *rows):
    """Each row is hours from the start, and a state. Like real ones, the stamps have milliseconds."""
    return "".join(
        f"{entity},{state},{START + dt.timedelta(hours=hours):%Y-%m-%dT%H:%M:%S}.211Z\n"
        for hours, state in rows
    )


def boils(entity=KETTLE, days=range(3), watts=3000):
    rows = [row for day in days for row in ((24 * day + 7, watts), (24 * day + 7 + 1 / 30, 0))]
    return lines(entity, (24 * days[0], 0), *rows)


def uses(path, **settings):
    found = upandabout.assess(path, "Europe/London", **settings).uses
    return [(name, f"{start:%d %H:%M}", (end - start).seconds) for name, start, end, *_ in found.iter_rows()]


THREE_BOILS = [("kettle", f"0{day} 07:00", 120) for day in (5, 6, 7)]


def unseen_hours(path):
    gaps = upandabout.assess(path, "Europe/London").assessment
    return sum((gap.end or gaps.end) - gap.start for gap in gaps.gaps if gap.channel == "kettle") / 3600


def test_a_value_holds_until_the_next_row(write, read):
    rows = [
        f"{KETTLE},{watts},2026-01-05T{at}:00.000Z"
        for at, watts in (("00:00", 0), ("07:00", 3000), ("07:02", 0))
    ]
    path = write(HEADER + "\n".join(rows))
    kettle = read(path).readings.power["kettle"]
    assert np.sum(kettle.watts[:-1] * np.diff(kettle.times)) / 3.6e6 == pytest.approx(0.1)
    assert uses(path) == THREE_BOILS[:1]
    assert unseen_hours(path) == 0


@pytest.mark.parametrize(
    "saved",
    [
        lambda rows: rows[::-1],
        lambda rows: random.Random(1).sample(rows * 2, 2 * len(rows)),
        lambda rows: [
            row.replace(",3000,", ",3000.5,").replace(",", ";").replace("0.5", "0,5") for row in rows
        ],
        lambda rows: [row.replace("T", " ").replace(".211Z", "") for row in rows],
        lambda rows: [row.replace(KETTLE, f' "{KETTLE.upper()}"'.strip()) + "\r" for row in rows],
    ],
    ids=["newest first", "shuffled and twice", "semicolons", "no zone", "quotes and capitals"],
)
def test_saved_again(write, saved):
    rows = saved(boils().splitlines())
    header = HEADER.replace(",", ";") if ";" in rows[0] else HEADER
    assert uses(write(header + "\n".join(rows))) == THREE_BOILS


def test_stamps_that_lost_their_z_are_still_utc(write):
    rows = boils().replace("-01-", "-07-").replace(".211Z", "")
    assert uses(write(HEADER + rows))[0] == ("kettle", "05 08:00", 120)


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_states_in_a_second_the_later_lasts(write, order):
    rows = [
        *boils().splitlines(),
        f"{KETTLE},900,2026-01-05T07:02:00.100Z",
        f"{KETTLE},1,2026-01-08T07:02:00.100Z",
    ]
    assert [use[2] for use in uses(write(HEADER + "\n".join(rows[::order])))] == [121, 120, 120]


@pytest.mark.parametrize(
    ("entity", "channel"),
    [
        ("kettle_energy_power", "kettle"),
        ("kettle_current_consumption", "kettle"),
        ("kettle_active_power", "kettle"),
        ("kettle_electric_consumption_w", "kettle"),
        ("kettle_power_2", "kettle_2"),
        ("power_kettle", "kettle"),
        ("wasserkocher_leistung", "wasserkocher"),
        ("shellyplusplugs_a1b2_switch_0_power", "shellyplusplugs_a1b2"),
        ("plug_3", "plug_3"),
        ("kettle", "kettle"),
        ("smart_meter_electricity_power", "mains"),
        ("electricity_meter_power_consumption", "mains"),
        ("dsmr_reading_electricity_currently_delivered", "mains"),
        ("p1_meter_active_power", "mains"),
        ("power_consumption", "mains"),
        ("house_power", "mains"),
        ("octopus_energy_electricity_21l_123_current_demand", "mains"),
        ("shellypro3em_abc_total_active_power", "mains"),
        ("tibber_pulse_mum_power", "mains"),
    ],
)
def test_channel_names(read, entity, channel):
    assert list(read(HEADER + boils(f"sensor.{entity}")).readings.power) == [channel]


@pytest.mark.parametrize(
    "entity",
    [
        *(
            "sensor.kettle_voltage",
            "sensor.kettle_energy_current",
            "sensor.hall_illuminance",
            "sensor.kitchen",
        ),
        *("sensor.kettle_energy_apparentpower", "sensor.kettle_reactive_power", "sensor.kettle_power_factor"),
        *("sensor.solar_power", "sensor.envoy_1_current_power_production", "sensor.grid_export_power"),
        *("sensor.anns_phone_battery_power", "sensor.router_tx_power", "sensor.kettle_power_outage_count"),
        *("sensor.kettle_linkquality", "sensor.kettle_max_power", "number.kettle_power", "sensor.gas_energy"),
    ],
)
def test_what_is_not_power_in_use_is_set_aside(read, entity):
    recording = read(HEADER + boils("sensor.toaster_power") + boils(entity))
    assert list(recording.readings.power) == ["toaster"]
    assert entity in [entry.what for entry in recording.account.set_aside]


def test_a_name_alone_does_not_make_a_plug(read):
    others = lines("sensor.smart_kettle", (0, 19), (7, 100), (8, 40)) + lines("sensor.tv_power", (0, "on"))
    assert list(read(HEADER + boils() + others).readings.power) == ["kettle"]


def test_panels_under_another_name_show_nobody(read):
    sun = [(step / 4, round(max(0, -2000 * np.cos(step * np.pi / 48)))) for step in range(5 * 96)]
    desk = [(hour, 80 * (9 <= hour % 24 < 17)) for hour in range(5 * 24)]
    recording = read(HEADER + lines("sensor.roof_power", *sun) + lines("sensor.desk_power", *desk))
    assert list(recording.readings.power) == ["desk"]
    assert "follows the sun" in " ".join(recording.notes)


def test_the_settings_can_name_any_sensor(write, refused):
    path = write(HEADER + boils("sensor.blue"))
    assert "[channels.blue]" in refused(path)
    assert len(uses(path, channels={"blue": {"unit": "W"}})) == 3


def test_climate_columns(write):
    header = (
        HEADER.strip() + ",current_temperature,hvac_action,target_temp_high,target_temp_low,temperature\n"
    )
    climate = "climate.hall,heat,2026-01-05T06:00:00.211Z,19.5,heating,,,21\n"
    assert uses(write(header + boils() + climate)) == THREE_BOILS


def test_phases_are_added_unless_their_total_is_there(read):
    phases = "".join(lines(f"sensor.p1_meter_power_l{n}", (0, 100 * n), (n, 1000), (5, 0)) for n in (1, 2, 3))
    assert set(read(HEADER + phases).readings.power["mains"].watts) == {600, 1500, 2300, 3000, 0}
    total = lines("sensor.p1_meter_power", (0, 700), (5, 700))
    assert set(read(HEADER + phases + total).readings.power["mains"].watts) == {700}


def test_a_meter_in_kilowatts(read):
    recording = read(HEADER + lines("sensor.power_consumption", (0, 0.25), (1, 3.012), (2, 0.2)))
    assert recording.readings.power["mains"].watts.max() == pytest.approx(3012)
    assert "kW for mains" in " ".join(recording.notes)


def test_one_plug_in_kilowatts_never_looks_unused(write, refused):
    rows = HEADER + boils("sensor.toaster_power", watts=900) + boils(watts=2.875)
    assert 'unit = "kW"' in refused(rows)
    assert len(uses(write(rows), channels={"kettle": {"unit": "kW"}})) == 6
    counter = lines("sensor.kettle_energy", (0, 5), (7.1, 5.1), (31.1, 5.19), (55.03, 5.29))
    assert len(uses(write(rows + counter))) == 6


def test_a_flicker_of_standby_is_not_kilowatts(write):
    assert uses(write(HEADER + boils() + boils("sensor.toaster_power", watts=1))) == THREE_BOILS


def test_a_counter_alone_gives_means(read):
    rows = lines("sensor.kettle_energy", (0, 5), (7.1, 5.1), (12, 5.1))
    assert read(HEADER + rows).readings.power["kettle"].watts.sum() / 4 == pytest.approx(100)


def test_a_counter_shows_stuck_power(read):
    rows = lines("sensor.oven_power", (0, 0), (1, 2000), (7, 0)) + lines("sensor.oven_energy_total", (0, 8.1))
    assert "stuck for 6 hours" in " ".join(read(HEADER + rows).notes)


def test_a_meter_that_is_fetched_daily_shows_nobody(read):
    daily = lines("sensor.electricity_meter_energy", *((24 * day + 6, 100 + 8 * day) for day in range(3)))
    assert list(read(HEADER + boils() + daily).readings.power) == ["kettle"]


def test_unavailable_is_unseen_and_a_restart_is_no_use(write):
    blips = [(10, "unavailable"), (10.01, "unknown"), (10.02, 0), (12, "unavailable"), (18, 0)]
    television = lines("sensor.tv_power", (0, 1), (9, 80), *blips[:2], (10.02, 0), (10.03, 80), (11, 1))
    path = write(HEADER + boils() + lines(KETTLE, *blips) + television)
    assert uses(path) == [THREE_BOILS[0], ("tv", "05 09:00", 7200), *THREE_BOILS[1:]]
    assert unseen_hours(path) == pytest.approx(6, abs=0.25)


def test_the_export_lasts_until_the_last_row_of_anything(write, read):
    rows = HEADER + boils() + lines("sensor.hall_temperature", (0, 19), (100, 20))
    assert read(rows).end == START.timestamp() + 100 * 3600
    assert unseen_hours(write(rows)) == 0
    assert unseen_hours(write(rows + lines(KETTLE, (90, "unavailable")))) == pytest.approx(10, abs=0.25)


def test_a_stray_date_does_not_prolong_the_silence(read):
    assert (
        read(HEADER + boils() + lines("sensor.hall_temperature", (50_000, 20))).end < START.timestamp() + 3e5
    )


def test_when_even_the_voltage_falls_silent_nothing_is_seen(write):
    steps = (step / 12 for step in range(4 * 288) if not 80 * 12 < step < 90 * 12)
    voltage = lines("sensor.kettle_voltage", *((hour, 230 + hour % 2) for hour in steps))
    assert unseen_hours(write(HEADER + boils() + voltage)) == pytest.approx(10, abs=0.5)


def test_a_plug_that_is_switched_off(write, read):
    path = write(HEADER + boils() + lines("switch.kettle", (0, "on"), (32, "off"), (37, "on")))
    assert "'kettle' was switched off at 08:00 on Tuesday 6 January for 5 hours" in " ".join(read(path).notes)
    assert unseen_hours(path) == pytest.approx(5, abs=0.25)


def test_a_relay_that_is_off_every_night_hides_nothing(write):
    nights = [row for day in range(3) for row in ((24 * day, "off"), (24 * day + 6, "on"))]
    assert unseen_hours(write(HEADER + boils() + lines("switch.kettle", *nights))) == 0


def test_overlapping_exports_are_joined_and_the_time_between_others_is_unseen(write):
    write(HEADER + boils(days=range(2)), "ann/history.csv")
    folder = write(HEADER + boils(days=range(1, 3)), "ann/history (1).csv").parent
    assert uses(folder) == THREE_BOILS
    assert unseen_hours(folder) == 0
    write(HEADER + boils(days=range(5, 6)), "ann/history (2).csv")
    assert unseen_hours(folder) == pytest.approx(65, abs=0.3)


def test_two_homes_in_a_folder(write, refused):
    write(HEADER + boils(days=range(20)), "both/history.csv")
    assert "different" in refused(
        write(HEADER + boils(days=range(20), watts=2200), "both/history (1).csv").parent
    )


def test_a_bad_cell_is_named(refused):
    assert "line 9" in refused(HEADER + boils() + lines(KETTLE, (60, "boil")))


def test_damaged_files_are_read_or_refused(read):
    whole = (HEADER + boils() + lines("switch.kettle", (0, "on")) + boils("sensor.house_energy")).encode()
    chance, outcomes = random.Random(2), set()
    for _ in range(60):
        damaged = bytearray(whole[: chance.randrange(len(HEADER), 2 * len(whole))])
        damaged[chance.randrange(len(damaged))] = chance.choice(b'0919,"\n-e')
        try:
            outcomes.add(bool(read(bytes(damaged)).readings.power))
        except InputError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_a_file_that_is_cut_short_in_a_stamp(refused):
    for kept in (10, 15, 19):
        assert "cut short" in refused(HEADER + boils()[: kept - 25])


@pytest.mark.parametrize(
    ("mean", "idle"),
    [
        ("9.445.582.124.733.920", "0"),
        ("9.445.582.124.733.920", "0.0"),
        ("9,44558E+15", "0"),
        ("9445582124733920", "0.0"),
    ],
)
def test_means_that_a_spreadsheet_took_for_whole_numbers(refused, mean, idle):
    means = [f"{KETTLE};{state};2026-01-04T0{at}:00:00.000Z\n" for at, state in enumerate([idle, mean, idle])]
    message = refused((HEADER + boils()).replace(",", ";").replace("\n", "\n" + "".join(means), 1))
    assert all(words in message for words in ("line 3", "spreadsheet", "original download"))


def test_a_plug_that_was_never_available(refused):
    assert "only as unavailable" in refused(HEADER + lines(KETTLE, (0, "unavailable")))


@pytest.mark.parametrize(
    ("after", "signs"),
    [
        ([(14, "unavailable"), (14.02, 0), (14.19, 40)], 1),
        ([(14, "unavailable"), (14.4, "unknown"), (14.5, 0), (14.7, 41)], 1),
        ([(14, "unavailable"), (14.02, 0), (16, 40)], 2),
        ([(14.02, 0), (14.19, 40)], 2),
    ],
)
def test_the_zero_of_a_plug_that_reconnects_is_no_switching(write, after, signs):
    lamp = lines("sensor.lamp_power", *((hour + 24, w) for hour, w in [(-24, 0), (9, 40), *after, (20, 0)]))
    found = upandabout.assess(write(HEADER + boils() + lamp), "UTC").uses
    assert len(found.filter(appliance="lamp", sign_of_life=True)) == signs


def test_the_verdict_says_that_a_download_ends_with_the_last_change(write, tmp_path):
    path = write(HEADER + boils())
    upandabout.assess(path, "UTC").write_report(tmp_path / "page.html")
    assert "wrote nothing after 07:02 on Wednesday 7 January" in (tmp_path / "page.html").read_text()
    verdict = verdict_on(upandabout.assess(path, "UTC").assessment, int(START.timestamp()) + 10**6)
    assert "writes only changes" in verdict.cautions[0]
    voltage = lines("sensor.kettle_voltage", *((step / 2, 230 + step % 2) for step in range(120)))
    assert not upandabout.assess(write(HEADER + boils() + voltage), "UTC").assessment.cautions


def test_a_download_that_ends_with_the_plug_unavailable(write):
    found = upandabout.assess(write(HEADER + boils() + lines(KETTLE, (57, "unavailable"))), "UTC")
    assert found.standing.situation == "cannot_see"
    assert found.assessment.cautions == ("'kettle' has been unavailable since 09:00 on Wednesday 7 January.",)


@pytest.mark.parametrize(
    ("days", "situation"), [(range(6), "no_activity"), (range(1, 6), "cannot_see"), (range(20), "cannot_see")]
)
def test_downloads_that_begin_together_end_together(write, days, situation):
    write(HEADER + boils(), "ann/history.csv")
    fridge = ((step / 2, step % 2 * 80) for step in range(48 * days.start, 48 * days.stop))
    folder = write(HEADER + lines("sensor.fridge_power", *fridge), "ann/history (1).csv").parent
    assert upandabout.assess(folder, "UTC").standing.situation == situation


@pytest.mark.parametrize(("before", "after"), [(2900, 2.9), (2.9, 2900)])
def test_a_change_of_unit(write, read, before, after):
    path = write(HEADER + boils(watts=before) + boils(days=range(3, 6), watts=after))
    assert [use[1:] for use in uses(path)] == [(f"{day:02} 07:00", 120) for day in range(5, 11)]
    assert "Read 'kettle' as kW" in " ".join(read(path).notes)


@pytest.mark.parametrize(
    "light",
    [
        [(24 * day + 12 + on, 2.9 * (not on)) for day in (3, 4, 5) for on in (0, 1)],
        [(24 * day + 12 + on / 30, 2.9 * (not on)) for day in (1, 3, 4, 5) for on in (0, 1)],
        [(84, 2.9), (84.03, 0)],
    ],
    ids=["for longer than a boil", "among the boils too", "once"],
)
def test_a_standby_light_is_no_change_of_unit(write, read, light):
    path = write(HEADER + boils(watts=2900) + lines(KETTLE, *light))
    assert uses(path) == THREE_BOILS
    assert "give Home Assistant's database" in " ".join(read(path).notes)


def test_a_channel_that_looks_like_the_whole_house(write, read):
    house = lines(
        "sensor.shellyem_channel_1_power", *((at, 3000 if at == 7 else 90 + at) for at in range(30))
    )
    assert 'role = "mains" under [channels.shellyem_channel_1]' in " ".join(read(HEADER + house).notes)
    assert "mains" not in " ".join(read(HEADER + boils("sensor.blue_power")).notes)


def test_inspect_counts_the_file_s_rows(write):
    found = upandabout.inspect(write(HEADER + boils() + lines(KETTLE, (20, "unavailable"), (21, 0))), "UTC")
    assert [(one.readings, one.step_s, one.on_change) for one in found.channels] == [(8, None, True)]
    assert list(found.set_aside) == [(KETTLE, "unavailable or unknown", 1)]


@pytest.mark.parametrize(("swing", "role"), [(6, "hand-operated"), (80, "automatic")])
def test_noisy_standby_is_not_cycling(write, swing, role):
    noise = lines(KETTLE, *((step / 3 + 0.1, 1 + swing * (step % 2)) for step in range(3 * 72)))
    assert upandabout.assess(write(HEADER + boils() + noise), "UTC").channels["role"].item() == role


def test_the_alert_blames_the_relay(write):
    path = write(HEADER + boils() + lines("switch.kettle", (0, "on"), (32, "off"), (40, "on")))
    alerts = upandabout.assess(path, "UTC").alerts.filter(kind="cannot_see")
    assert "the kettle is switched off at the plug" in alerts["message"][0]


def test_a_passing_zero_does_not_make_a_counter_watt_hours(read):
    rows = lines("sensor.kettle_energy", (7, 50), (7.5, "unavailable"), (8, 0), (8.5, 50.1))
    assert "kWh for kettle" in " ".join(read(HEADER + rows).notes)
