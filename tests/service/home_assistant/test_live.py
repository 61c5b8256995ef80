"""Changes, as they happen."""

import logging

import pytest
from home_assistant_server import TOKEN, HomeAssistant
from monitored import HandClock
from servers import eventually, free_port

from upandabout.service.feeds.home_assistant import keeper, link
from upandabout.service.store.database import StoreUnavailableError

KETTLE = "sensor.kettle_power"


@pytest.fixture
def idle(rig):
    rig.boot("06:58", 0)
    rig.start("06:59")
    return rig


@pytest.mark.parametrize("store", ["sqlite", "postgresql"], indirect=True)
def test_changes_and_the_beats_between_them(idle):
    idle.live("07:04", 2800)
    idle.live("07:06", 0)
    idle.wait_until("07:15")
    assert idle.said() == {
        **{"06:58": 0, "07:00": 0, "07:04": 2800, "07:05": 2800},
        **{"07:06": 0, "07:10": 0, "07:15": 0},
    }
    assert idle.state().problem is None


def test_a_counter_and_a_relay(rig):
    rig.boot("07:00", 0)
    rig.write("07:00", 8.1, "sensor.kettle_energy", "kWh")
    rig.write("07:00", "on", "switch.kettle", None)
    rig.add({"power": KETTLE, "energy": "sensor.kettle_energy", "switch": "switch.kettle"})
    rig.start("07:01")
    rig.live("07:02", 8200, "sensor.kettle_energy", "Wh")
    rig.live("07:03", "off", "switch.kettle", None)
    rig.wait_until("07:05")
    assert rig.said("counter_wh") == {"07:00": 8100, "07:02": 8200, "07:05": 8200}
    assert rig.said("relay") == {"07:00": 1, "07:03": 0, "07:05": 0}


def test_a_change_of_unit_gives_equal_boils(idle):
    for moment, state, unit in [("07:01", 2800, "W"), ("07:02", 0, "W"), ("07:03", 0, "kW")]:
        idle.live(moment, state, KETTLE, unit)
    idle.live("07:04", 2.8, KETTLE, "kW")
    assert idle.said()["07:01"] == idle.said()["07:04"] == 2800


@pytest.mark.parametrize(
    ("state", "unit", "words"),
    [
        ("unavailable", "W", "is unavailable"),
        ("unknown", None, "is unknown"),
        ("nan", "W", "not a number"),
        (230, "V", "is in 'V', and the units that can be read are mW, W and kW"),
        (5, "kWh", "is in 'kWh'"),
        (5, None, "has no unit"),
    ],
)
def test_what_is_not_a_value_ends_the_beats_and_is_told(idle, state, unit, words):
    idle.live("07:01", state, KETTLE, unit)
    idle.wait_until("07:30")
    assert list(idle.said()) == ["06:58", "07:00"]
    assert idle.says(words).connected


def test_a_removed_entity_that_returns_restored(idle):
    idle.to("07:01")
    idle.server.remove(KETTLE)
    idle.says("has been removed")
    idle.live("07:20", 2800)
    idle.says("may be an old one")
    idle.live("07:31", 0)
    assert idle.said() == {"06:58": 0, "07:00": 0, "07:31": 0}


def test_a_reloaded_integration_restores_no_use(idle):
    idle.live("07:01", "unavailable", restored=True)
    idle.live("07:02", 2800)
    idle.live("07:03", 0)
    assert set(idle.said().values()) == {0}


def test_a_plug_that_comes_back_with_a_boil_is_believed(idle):
    idle.live("07:01", "unavailable")
    idle.live("07:22", 2800)
    assert idle.said()["07:22"] == 2800


def test_a_zero_on_reconnecting_is_no_switching(idle):
    for moment, state in [("07:01", 90), ("07:02", "unavailable"), ("07:03", 0), ("07:12", 88)]:
        idle.live(moment, state)
    assert idle.said() == {"06:58": 0, "07:00": 0, "07:01": 90, "07:12": 88}


def test_a_zero_that_lasts_is_told_at_its_own_time(idle):
    for moment, state in [("07:01", 90), ("07:02", "unavailable"), ("07:03", 0)]:
        idle.live(moment, state)
    idle.wait_until("07:35")
    assert list(idle.said().items())[3:] == [(f"07:{m:02}", 0) for m in (3, 5, 10, 15, 20, 25, 30, 35)]


def test_a_change_that_comes_after_a_later_beat_corrects_it(idle):
    idle.live("07:02", 2800)
    idle.wait_until("07:05")
    idle.server.clock = HandClock(idle.context.now() - 60)
    idle.live("07:05", 0)
    idle.wait_until("07:10")
    assert [idle.said()[moment] for moment in ("07:04", "07:05", "07:10")] == [0, 0, 0]


def test_no_beats_without_a_pong(idle, monkeypatch):
    monkeypatch.setattr(link, "PATIENCE_S", 0.1)
    idle.server.is_frozen = True
    idle.to("09:00")
    assert not idle.says("stopped answering").connected
    assert list(idle.said()) == ["06:58"]


@pytest.mark.parametrize("most_held", [1000, 1])
def test_a_database_outage_loses_nothing(idle, monkeypatch, most_held):
    def refuse():
        raise StoreUnavailableError("away")

    monkeypatch.setattr(keeper, "MOST_HELD", most_held)
    with monkeypatch.context() as outage:
        outage.setattr(idle.context.store, "write", refuse)
        idle.write("07:01", 2800)
        eventually(lambda: idle.state().catching_up)
        idle.write("07:03", 0)
    eventually(lambda: "07:03" in idle.said())
    assert idle.said() == {"06:58": 0, "07:00": 0, "07:01": 2800, "07:03": 0}


def test_a_wrong_entity_does_not_stop_the_others(rig):
    rig.boot("07:00", 0)
    rig.add({"power": KETTLE}, {"power": "sensor.toster_power"})
    rig.start("07:06")
    assert rig.state().problem == "Home Assistant has no entity sensor.toster_power; check its id."
    assert list(rig.said()) == ["07:00", "07:05"]


def test_a_wrong_token_is_told_and_never_logged(rig, caplog):
    caplog.set_level(logging.DEBUG)
    rig.add(token="not-the-right-one")
    rig.start(wait=False)
    state = rig.says("refused the token")
    assert (state.connected, state.catching_up) == (False, False)
    assert rig.server.tokens == ["not-the-right-one"]
    ours = [record.getMessage() for record in caplog.records if record.name != "websockets.server"]
    assert "not-the-right-one" not in f"{ours}{state}"


def test_an_unreachable_server_holds_up_no_judging(rig):
    rig.add(url=f"http://127.0.0.1:{free_port()}")
    rig.start(wait=False)
    assert not rig.says("cannot be reached at 127.0.0.1").catching_up


def test_https_to_a_plain_port(rig):
    rig.add(url=rig.server.url.replace("http", "https"))
    rig.start(wait=False)
    assert not rig.says("does not speak https").connected


@pytest.mark.parametrize("scheme", ["http", "ws"])
def test_a_redirect_carries_the_token_nowhere(rig, scheme):
    elsewhere = HomeAssistant(rig.context.clock)
    rig.server.redirect = f"{elsewhere.url.replace('http', scheme)}/api/websocket"
    rig.start(wait=False)
    rig.says("redirects")
    elsewhere.close()
    assert TOKEN not in elsewhere.tokens + rig.server.tokens


@pytest.mark.parametrize(("seconds", "words"), [(3600, "60 minutes ahead of"), (-3600, "60 minutes behind")])
def test_nothing_is_read_by_a_wrong_clock(rig, seconds, words):
    rig.to("07:00")
    rig.server.clock = HandClock(rig.context.now() + seconds)
    rig.boot("07:00", 0)
    rig.start(wait=False)
    rig.says(words)
    assert rig.said() == {}


def test_it_waits_for_home_assistant_to_finish_starting(rig):
    rig.server.run_state = "STARTING"
    rig.start("07:00", wait=False)
    rig.says("is starting")
    rig.boot("07:00", 0)
    rig.server.run_state = "RUNNING"
    rig.caught_up()
    assert rig.said() == {"07:00": 0}
