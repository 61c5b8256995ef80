"""The faults of live data, from a real broker through to the judged home."""

import datetime as dt

import pytest
from monitored import judged, rows, seconds
from mqtt_rig import TASMOTA, ZIGBEE, tasmota
from simulated import ZONE, at

from upandabout.service.store.homes import Block, RaisedAlert

SENSOR, KETTLE = "tele/kettle/SENSOR", "zigbee2mqtt/kettle"
SIX = seconds(at(0, "06:00"))
KETTLE_SURE, TELEVISION_SURE = 10, 180
"""A use is a sign of life once it has lasted so long."""


@pytest.fixture
def follow(rig):
    def follow(*channels):
        home_id, feed_id = rig.add(*channels)
        rig.context.clock.set(SIX)
        rig.serve()
        return home_id, feed_id

    return follow


def clock(minutes):
    return dt.datetime.fromtimestamp(SIX + minutes * 60, ZONE)


def reports(rig, values, every=5, start=0, also=lambda moment: []):
    """Tasmota's, as (watts, kWh). All but the ends come by way of a bridge, which keeps the test short."""
    moments = [clock(start + n * every) for n in range(len(values))]
    said = [
        [*also(when), (SENSOR, tasmota(when, *value))] for when, value in zip(moments, values, strict=True)
    ]
    rig.say(moments[0], *said[0])
    rig.say(moments[-1], *(message for own in said[1:] for message in own))


def seen(rig, home_id):
    """The last sign of life, and when the first channel was last heard."""
    outlook = judged(rig.context, home_id).outlook
    return outlook.last_sign_at, outlook.channels[0].heard_at if outlook.channels else None


def alerts(rig, home_id):
    judged(rig.context, home_id)
    return {alert.kind for alert in rows(rig.context, RaisedAlert, RaisedAlert.home_id == home_id)}


@pytest.mark.parametrize(
    ("totals", "is_boil"),
    [((41.27, 41.37, 41.37), True), ((41.27, 41.27, 41.27), False), ((41.27, 0.0, 41.27), False)],
    ids=["a boil", "none", "a passing zero"],
)
def test_a_boil_between_two_tasmota_reports_is_caught_by_the_counter(rig, follow, totals, is_boil):
    home_id, _ = follow(TASMOTA)
    for n, total in enumerate([41.27] * 3 + [*totals]):
        rig.say(clock(5 * n), (SENSOR, tasmota(clock(5 * n), 0, total)))
    sign, _ = seen(rig, home_id)
    assert (SIX + 15 * 60 < sign < SIX + 20 * 60) if is_boil else sign is None


def test_a_boil_after_a_counter_reset_is_caught_and_the_reset_is_none(rig, follow):
    home_id, _ = follow(TASMOTA)
    reports(rig, [(0, 50.0)] * 4 + [(0, 0.0)] * 4)
    assert seen(rig, home_id)[0] is None
    reports(rig, [(0, 0.1)] * 2, start=40)
    assert SIX + 35 * 60 < seen(rig, home_id)[0] < SIX + 40 * 60


def test_a_first_generation_shelly_counts_watt_minutes(rig, follow):
    home_id, _ = follow({"channel": "kettle", "preset": "shelly", "device": "plug"})
    for n, total in enumerate([60_000] * 4 + [66_000] * 2):
        rig.say(
            clock(5 * n), ("shellies/plug/relay/0/power", "0.00"), ("shellies/plug/relay/0/energy", total)
        )
    assert {report[2] for report in rig.stored(home_id)} == {None, 1000, 1100}
    assert SIX + 15 * 60 < seen(rig, home_id)[0] < SIX + 20 * 60


def test_a_clock_in_1970(rig, follow):
    home_id, feed_id = follow(TASMOTA)
    for minutes, watts in [(89, 0), (90, 2800), (92, 0)]:
        rig.say(clock(minutes), (SENSOR, tasmota(f"1970-01-01T00:0{minutes - 89}:09", watts)))
    assert seen(rig, home_id) == (seconds(at(0, "07:30")) + KETTLE_SURE, seconds(at(0, "07:32")))
    rig.complains(feed_id, "its clock says 1970")
    assert [block.start for block in rows(rig.context, Block)] == [SIX]


@pytest.mark.parametrize("way", ["retained", "start-up", "birth", "unexplained"])
def test_a_dead_plugs_last_word_moves_neither_activity_nor_last_heard(rig, follow, way):
    home_id, _ = follow(ZIGBEE)
    for minutes, watts in [(0, 0), (1, 2750), (2, 2800)]:
        rig.say(clock(minutes), (KETTLE, {"power": watts}))
    rig.context.clock.set(clock(600))
    before = seen(rig, home_id)
    assert before == (SIX + 60 + KETTLE_SURE, SIX + 120)

    rig.stop()
    if way == "retained":
        rig.other.say(KETTLE, {"power": 2810}, retain=True)
    rig.serve()
    replay = (KETTLE, {"power": 2800})
    causes = {"start-up": [("zigbee2mqtt/bridge/state", {"state": "online"}), replay]}
    causes |= {"birth": [("homeassistant/status", "online"), replay], "unexplained": [replay]}
    rig.say(clock(600), *causes.get(way, []))
    rig.context.clock.set(clock(605))
    assert seen(rig, home_id) == before
    rig.context.clock.set(at(2, "07:00"))
    assert judged(rig.context, home_id).outlook.situation == "cannot_see"


def test_a_gap_is_neither_off_nor_still_on(rig, follow):
    home_id, _ = follow(TASMOTA)
    reports(rig, [(0, 8.1), (2800, 8.1)], every=1, start=59)
    reports(rig, [(0, 8.2), (0, 8.2)], start=13 * 60)
    assert alerts(rig, home_id) == {"cannot_see"}


@pytest.mark.parametrize(("kwh_a_report", "is_left_on"), [(0, False), (1 / 6, True)])
def test_stuck_power_is_a_fault_and_not_a_cooker_left_on(rig, follow, kwh_a_report, is_left_on):
    home_id, _ = follow(TASMOTA | {"channel": "cooker"})
    reports(rig, [(0, 8.1)] * 3 + [(2000, round(8.1 + n * kwh_a_report, 3)) for n in range(72)])
    assert ("left_on" in alerts(rig, home_id)) == is_left_on
    assert bool(judged(rig.context, home_id).outlook.channels[0].unseen_because) != is_left_on


def test_false_zeros_do_not_make_new_uses(rig, follow):
    home_id, _ = follow(TASMOTA | {"channel": "television"})
    watts = [(0, 0), (5, 90)] + [
        (minutes + late, 90 * bool(late)) for minutes in range(10, 65, 5) for late in (0, 1 / 60)
    ]
    said = [
        (SENSOR, {"Time": tasmota(clock(when), 0)["Time"], "ENERGY": {"Power": own}}) for when, own in watts
    ]
    rig.say(clock(0), said[0])
    rig.say(clock(61), *said[1:])
    assert seen(rig, home_id) == (SIX + 300 + TELEVISION_SURE, SIX + 3601)


def test_a_relay_that_is_off_is_reported_as_such(rig, follow):
    home_id, _ = follow(TASMOTA)

    def state(moment):
        return [("tele/kettle/STATE", {"Time": tasmota(moment, 0)["Time"], "POWER": "OFF"})]

    reports(rig, [(0, 8.1)] * 60, also=state)
    assert judged(rig.context, home_id).outlook.channels[0].unseen_because == "switched off at the plug"


def test_export_keeps_its_step_and_a_meter_error_makes_none(rig, follow):
    dsmr, _ = follow({"channel": "mains", "preset": "dsmr-reader"})
    glow, _ = follow({"channel": "mains", "preset": "glow", "device": "A1"})
    said = []
    for n in range(90):
        stamp, boils = clock(n / 6).isoformat(), 48 <= n < 60
        telegram = {"electricity_currently_delivered": "1.300" if boils else "0.000"}
        telegram |= {"electricity_currently_returned": "0.000" if boils else "1.500", "timestamp": stamp}
        meter = {"timestamp": stamp, "power": {"value": -8388.608 if boils else 0.2 + n % 2 / 100}}
        said += [("dsmr/json", telegram), ("glow/A1/SENSOR/electricitymeter", {"electricitymeter": meter})]
    rig.say(clock(15), *said)
    assert {report[1] for report in rig.stored(dsmr)} == {-1500, 1300}
    assert seen(rig, dsmr)[0] >= SIX + 480
    assert seen(rig, glow) == (None, SIX + 890)


def test_kilowatts_and_watts_make_equal_boils(rig, follow):
    homes = [follow({"channel": "kettle", "topic": unit, "unit": unit})[0] for unit in ("W", "kW")]
    for minutes, watts in [(0, 0), (1, 2800), (3, 0)]:
        rig.say(clock(minutes), ("W", watts), ("kW", watts / 1000))
    assert rig.stored(homes[0]) == rig.stored(homes[1])
    assert seen(rig, homes[0]) == seen(rig, homes[1]) == (SIX + 60 + KETTLE_SURE, SIX + 180)


def test_a_plug_that_reports_on_change_is_seen_while_it_is_available(rig, follow):
    home_id, _ = follow(ZIGBEE)
    online = [(f"zigbee2mqtt/{end}", {"state": "online"}) for end in ("bridge/state", "kettle/availability")]
    rig.say(clock(0), *online, (KETTLE, {"power": 0}))
    for minutes in range(2, 32, 2):
        rig.say(clock(minutes))
    rig.say(clock(30))
    assert judged(rig.context, home_id).outlook.channels[0].unseen_because is None
    rig.say(clock(30), (f"{KETTLE}/availability", {"state": "offline"}))
    rig.say(clock(180))
    assert seen(rig, home_id) == (None, SIX + 18 * 60)
    assert judged(rig.context, home_id).outlook.situation == "cannot_see"


def test_a_boil_while_the_monitor_was_down_counts_at_its_own_time(rig, follow):
    home_id, _ = follow(TASMOTA)
    rig.say(clock(0), (SENSOR, tasmota(clock(0), 0)))
    rig.stop()
    for minutes, watts in [(4, 2800), (6, 0)]:
        rig.other.say(SENSOR, tasmota(clock(minutes), watts))
    rig.context.clock.set(clock(10))
    rig.serve()
    assert seen(rig, home_id) == (SIX + 240 + KETTLE_SURE, SIX + 360)
