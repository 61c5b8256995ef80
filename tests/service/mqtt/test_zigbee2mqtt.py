"""Its cache must never speak for a dead plug, and a quiet plug must not look lost."""

import pytest
from monitored import seconds
from mqtt_rig import ZIGBEE, Bench
from simulated import at

T, LATER = seconds(at(0, "07:00")), seconds(at(2, "07:00"))
KETTLE, BRIDGE, AVAILABILITY = (
    f"zigbee2mqtt/{end}" for end in ("kettle", "bridge/state", "kettle/availability")
)
ONLINE, OFFLINE = {"state": "online"}, {"state": "offline"}
BOILING, IDLE = {"power": 2800, "energy": 41.27, "state": "ON"}, {"power": 0, "energy": 41.37, "state": "ON"}


@pytest.mark.parametrize("restarted", [False, True])
@pytest.mark.parametrize("cached", [BOILING, IDLE, BOILING | {"last_seen": T * 1000}])
@pytest.mark.parametrize(
    "cause", [(BRIDGE, ONLINE), (BRIDGE, "online", "retained"), ("hass/status", "online"), None]
)
def test_a_republished_cache_is_no_report(cause, cached, restarted):
    bench = Bench(ZIGBEE)
    assert bench.hear(T, KETTLE, cached | {"linkquality": 96})
    if restarted:
        bench.restart()
    if cause:
        bench.hear(LATER, *cause)
        assert bench.hear(LATER + 1, KETTLE, cached) == []
    assert bench.hear(LATER + 30, KETTLE, cached) == []
    assert bench.hear(LATER + 40, KETTLE, {"power": 2750, "energy": 42}) == [(LATER + 40, 2750, 42000, None)]


@pytest.mark.parametrize("cause", [(BRIDGE, ONLINE), ("homeassistant/status", "online")])
def test_nor_is_one_that_changed_while_the_monitor_was_down(cause):
    bench = Bench(ZIGBEE)
    bench.hear(T, KETTLE, IDLE)
    bench.restart()
    bench.hear(LATER, *cause)
    assert bench.hear(LATER + 30, KETTLE, BOILING) == []


def test_a_boil_just_after_home_assistant_starts_counts():
    bench = Bench(ZIGBEE)
    bench.hear(T, KETTLE, IDLE)
    bench.hear(T + 10, "homeassistant/status", "online")
    assert bench.hear(T + 20, KETTLE, BOILING) == [(T + 20, 2800, 41270, 1)]


def test_a_plug_that_comes_back_is_not_still_boiling():
    bench = Bench(ZIGBEE)
    bench.hear(T, KETTLE, BOILING | {"voltage": 230})
    assert [bench.hear(LATER + volts, KETTLE, BOILING | {"voltage": volts}) for volts in (231, 232)] == [
        [],
        [],
    ]
    assert bench.hear(LATER + 300, KETTLE, IDLE) == [(LATER + 300, 0, 41370, 1)]


def test_a_polled_plug_that_never_changes_is_heard():
    bench = Bench(ZIGBEE)
    assert all(bench.hear(T + 60 * n, KETTLE, IDLE) for n in range(30))


def watched(*messages):
    bench = Bench(ZIGBEE, ZIGBEE | {"channel": "tv", "device": "tv"})
    bench.hear(T - 600, BRIDGE, ONLINE, "retained")
    bench.hear(T - 600, AVAILABILITY, ONLINE, "retained")
    for message in messages:
        bench.hear(T, *message)
    return bench


@pytest.mark.parametrize("death", [(AVAILABILITY, OFFLINE), (BRIDGE, OFFLINE)])
def test_a_quiet_plug_is_repeated_only_up_to_when_it_must_have_been_alive(death):
    bench = watched((KETTLE, IDLE))
    assert bench.wait(T, 71) == [(T + 120 * n, 0, 41370, 1) for n in range(1, 30)]
    bench.hear(T + 71 * 60, *death)
    assert bench.wait(T + 71 * 60, 60) == []


def test_what_is_retained_proves_nothing_until_the_bridge_is_heard():
    bench = watched((KETTLE, IDLE, "retained"))
    assert bench.wait(T, 60) == []
    bench.hear(T + 3600, "zigbee2mqtt/tv/availability", OFFLINE)
    assert bench.wait(T + 3600, 12) == [(T + 3600, 0, None, 1)]
    assert watched((KETTLE, BOILING, "retained"), ("zigbee2mqtt/bridge/health", {})).wait(T, 60) == []


@pytest.mark.parametrize(
    ("config", "is_held"),
    [
        ({"availability": {"enabled": True}}, True),
        ({"availability": True}, True),
        ({"availability": {"enabled": False}}, False),
        ({}, False),
        ({"devices": {"0x1": {"friendly_name": "kettle", "availability": {"timeout": 3}}}}, True),
        (
            {"availability": True, "devices": {"0x1": {"friendly_name": "kettle", "availability": False}}},
            False,
        ),
        ({"availability": {"enabled": True, "active": {"timeout": 600}}}, False),
    ],
)
def test_availability_counts_only_while_the_plug_is_pinged_in_time(config, is_held):
    bench = watched(("zigbee2mqtt/bridge/info", {"config": config}, "retained"), (KETTLE, IDLE))
    assert bool(bench.wait(T, 20)) == is_held
