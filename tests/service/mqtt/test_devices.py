"""Each preset's messages, in the shapes that the devices send."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from monitored import seconds
from mqtt_rig import BARE, TASMOTA, ZIGBEE, Bench, tasmota
from simulated import at

T = seconds(at(0, "07:30"))
SHELLY = {"channel": "kettle", "preset": "shelly", "device": "plug"}
GLOW = {"channel": "mains", "preset": "glow", "device": "A1"}
DSMR = {"channel": "mains", "preset": "dsmr-reader"}
PATHS = {"channel": "oven", "topic": "oven", "path": '$.meters[1]["1.7.0"]', "unit": "kW"}
PATHS |= {"counter_path": "e", "counter_unit": "kWh", "time_path": "t", "relay_path": "on"}
IMPORT, EXPORT = "electricity_currently_delivered", "electricity_currently_returned"


def glow(kilowatts, total):
    meter = {"timestamp": "2026-03-02T07:30:00Z", "energy": {"import": {"cumulative": total}}}
    return {"electricitymeter": meter | {"power": {"value": kilowatts, "units": "kW"}}}


def notified(moment, **parts):
    params = {f"{name}:0": {"id": 0} | part for name, part in parts.items()}
    return moment, "plug/events/rpc", {"method": "NotifyStatus", "params": {"ts": moment + 0.05} | params}


DUAL = tasmota(at(0, "07:30"), [10, 20], [1, 2])
TELEGRAM = {"timestamp": "2026-03-02T07:29:58Z", IMPORT: "0.000", EXPORT: "1.500"}
TELEGRAM |= {"electricity_delivered_1": "3120.114", "electricity_delivered_2": "10.000"}
SAMPLES = [
    (TASMOTA, "tele/kettle/SENSOR", tasmota(at(0, "07:29:58"), 2875), (T - 2, 2875, 41270, None)),
    (TASMOTA, "tele/kettle/SENSOR", DUAL, (T, 30, 3000, None)),
    (TASMOTA | {"index": 1}, "tele/kettle/SENSOR", DUAL, (T, 20, 2000, None)),
    (TASMOTA | {"index": 0}, "tele/kettle/SENSOR", tasmota(at(0, "07:30"), [10, 20]), (T, 10, None, None)),
    (TASMOTA, "tele/kettle/STATE", {"Time": "2026-03-02T07:30:00", "POWER": "OFF"}, (T, None, None, 0)),
    (TASMOTA | {"device": "mum/%prefix%/"}, "mum/stat/POWER", "ON", (T, None, None, 1)),
    (ZIGBEE, "zigbee2mqtt/kettle", {"state": "ON", "power": 2875, "energy": 41.27}, (T, 2875, 41270, 1)),
    (ZIGBEE, "zigbee2mqtt/kettle", {"state": "OFF", "power": None, "energy": None}, (T, None, None, 0)),
    (
        ZIGBEE | {"base_topic": "z"},
        "z/kettle",
        {"power": 0, "last_seen": T * 1000 - 950},
        (T - 1, 0, None, None),
    ),
    (SHELLY, "shellies/plug/relay/0/power", "1875.40", (T, 1875.4, None, None)),
    (SHELLY, "shellies/plug/relay/0/energy", "66000", (T, None, 1100, None)),
    (SHELLY | {"index": 1}, "shellies/plug/emeter/1/power", "-410.5", (T, -410.5, None, None)),
    (SHELLY, "shellies/plug/emeter/0/total", "66000", (T, None, 66000, None)),
    (
        SHELLY,
        "plug/status/switch:0",
        {"output": True, "apower": 9, "aenergy": {"total": 41.5}},
        (T, 9, 41.5, 1),
    ),
    (SHELLY, *notified(T, switch={"aenergy": {"total": 41.5}})[1:], (T, None, 41.5, None)),
    (SHELLY, *notified(T, pm1={"apower": 7})[1:], (T, 7, None, None)),
    (SHELLY, *notified(T, em1={"act_power": -410}, switch={"output": False})[1:], (T, -410, None, None)),
    (SHELLY, *notified(T, em={"total_act_power": 3012}, emdata={"total_act": 5})[1:], (T, 3012, 5, None)),
    (SHELLY, "plug/status/em1data:0", {"total_act_energy": 77}, (T, None, 77, None)),
    (GLOW, "glow/A1/SENSOR/electricitymeter", glow(3.012, 5120.114), (T, 3012, 5120114, None)),
    (GLOW, "glow/A1/SENSOR/electricitymeter", glow(-8388.608, 5120.114), (T, None, 5120114, None)),
    (GLOW, "glow/A1/SENSOR/electricitymeter", glow(-1.5, 0), (T, -1500, None, None)),
    (DSMR, "dsmr/json", TELEGRAM, (T - 2, -1500, 3130114, None)),
    (BARE, "lamp", " 40.5\n", (T, 40.5, None, None)),
    (
        PATHS,
        "oven",
        {"meters": [0, {"1.7.0": "2.8"}], "e": 2, "t": T - 9, "on": True},
        (T - 9, 2800, 2000, 1),
    ),
]


@pytest.mark.parametrize(("channel", "topic", "payload", "report"), SAMPLES)
def test_a_message_is_read_when_live_and_never_when_retained(channel, topic, payload, report):
    assert Bench(channel).hear(T, topic, payload) == [report]
    assert Bench(channel).hear(T, topic, payload, "retained") == []
    # From the backlog, only at a time of its own.
    late = Bench(channel).hear(T + 3600, topic, payload, "backlog")
    is_dated = any(word in str(payload) for word in ("Time", "timestamp", "last_seen", "'ts'", "'t'"))
    assert late == [report] * is_dated


def test_a_first_generation_relay_counts_only_on_a_plug():
    bench = Bench(SHELLY)
    bench.hear(T, "shellies/plug/emeter/0/power", "300")
    assert bench.hear(T, "shellies/plug/relay/0", "off") == []
    bench.hear(T, "shellies/plug/relay/0/power", "0")
    assert bench.hear(T, "shellies/plug/relay/0", "overpower") == [(T, None, None, 0)]


def test_a_shelly_that_leaves_out_its_power_has_not_changed_it_unless_it_was_away():
    bench, minute = Bench(SHELLY), {"aenergy": {"total": 5, "by_minute": [700, 0, 0]}}
    bench.hear(*notified(T, switch={"apower": 40}))
    assert bench.hear(*notified(T + 60, switch=minute)) == [(T + 60, 40, 5, None)]
    assert bench.hear(*notified(T + 70, sys={})) == [(T + 70, 40, None, None)]
    bench.hear(T + 80, "plug/online", "true")
    assert bench.hear(*notified(T + 120, switch=minute)) == [(T + 120, None, 5, None)]
    steady = {"aenergy": {"total": 6, "by_minute": [448.8, 450, 447.1]}}
    assert bench.hear(*notified(T + 180, switch=steady)) == [(T + 180, 27, 6, None)]
    assert bench.hear(*notified(T + 190, switch={"apower": None})) == []
    assert bench.hear(*notified(T + 200, sys={})) == []


def test_a_retained_online_holds_the_power_only_of_a_device_heard_live_and_until_its_will():
    bench = Bench(BARE | {"online_topic": "lamp/up"})
    bench.hear(T, "lamp/up", "online", "retained")
    bench.hear(T, "lamp", "40", "retained")
    assert bench.wait(T, 60) == []
    bench.hear(T + 3600, "lamp", "40")
    assert bench.wait(T + 3600, 60) == [(T + 3600 + 120 * n, 40, None, None) for n in range(1, 25)]
    bench.hear(T + 7200, "lamp/up", "offline")
    assert bench.wait(T + 7200, 60) == []


def test_split_telegrams_are_dated_by_their_time_and_keep_suppressed_fields():
    bench = Bench(DSMR)
    for name, value in {"timestamp": "2026-03-01T07:00:00Z", IMPORT: "2.8", EXPORT: "0.000"}.items():
        assert bench.hear(T, f"dsmr/reading/{name}", value, "retained") == []
    assert bench.wait(T, 30) == []
    assert bench.hear(T, "dsmr/reading/timestamp", "2026-03-02 07:30:00+00:00") == []
    bench.hear(T, f"dsmr/reading/{IMPORT}", "0.000")
    bench.hear(T, f"dsmr/reading/{EXPORT}", "1.5")
    assert bench.hear(T + 10, "dsmr/reading/timestamp", "2026-03-02T07:30:10Z") == [(T, -1500, None, None)]
    assert bench.hear(T + 20, "dsmr/reading/timestamp", "2026-03-02T07:30:20Z") == [
        (T + 10, -1500, None, None)
    ]


@pytest.mark.parametrize(
    ("payload", "words"),
    [
        (b"\xff\xfe", "not JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b" " * 300_000, "over 256 kB"),
        ([1], "not a JSON object"),
        ({"Time": "2026-03-02T07:30:00"}, "no ENERGY"),
        (tasmota("yesterday", 5), "its time is neither"),
        (tasmota(at(0, "07:30"), {"a": 1}), "not a number"),
        (tasmota(at(0, "07:30"), True), "not a number"),
    ],
)
def test_a_bad_payload_is_named_until_a_sound_one_comes(payload, words):
    bench = Bench(TASMOTA)
    assert bench.hear(T, "tele/kettle/SENSOR", payload) == []
    assert bench.problem().startswith("kettle: a message on tele/kettle/SENSOR was not used: ")
    assert words in bench.problem()
    assert bench.hear(T, "tele/kettle/SENSOR", tasmota(at(0, "07:30"), 5))
    assert bench.problem() is None


def test_a_flood_is_cut_off_on_its_own_topic_only():
    bench = Bench(BARE, TASMOTA)
    assert sum(len(bench.hear(T, "lamp", "1")) for _ in range(3000)) == 2000
    assert "over 20 come each second" in bench.problem()
    assert bench.hear(T, "stat/kettle/POWER", "ON")
    assert sum(len(bench.hear(T + 1, "lamp", "1")) for _ in range(100)) == 20


def test_a_wrong_name_or_path_is_pointed_out():
    assert Bench(TASMOTA).problem(now=60) is None
    assert "no reading has come, on tele/kettle/SENSOR" in Bench(TASMOTA).problem(now=900)
    (bench := Bench(PATHS)).hear(T, "oven", {"power": 1})
    assert "no number at $.meters[1]" in bench.problem()


KEYS = (
    "Time ENERGY Power Total power energy state last_seen params ts switch:0 apower aenergy by_minute config "
)
KEYS += f"devices availability friendly_name electricitymeter timestamp value {IMPORT} t e meters"
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.datetimes().map(str),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner),
    max_leaves=8,
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(ANY_JSON)
def test_any_json_is_read_or_refused_in_words(payload):
    for channel in (TASMOTA, ZIGBEE, SHELLY, GLOW, DSMR, PATHS):
        bench = Bench(channel)
        for topic in bench.router.routes:
            assert all(report[0] <= T for report in bench.hear(T, topic, payload))
        assert "not understood" not in str(next(bench.router.all_sources()).faults)
