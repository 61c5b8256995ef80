"""What happened while the feed, or Home Assistant, was away."""

import numpy as np
import polars as pl
import pytest
from monitored import judged, rows, seconds
from servers import eventually
from simulated import BY_HAND, at, home

from upandabout.readers.feeds.held import held
from upandabout.service.feeds.home_assistant import link, watcher
from upandabout.service.judging.job import Judging
from upandabout.service.store.homes import Home, RaisedAlert

KETTLE = "sensor.kettle_power"


def play(rig, *changes):
    for moment, state in changes:
        rig.write(moment, state)


def shine(rig, first, last):
    for moment in range(seconds(at(0, first)), seconds(at(0, last)) + 1, 240):
        rig.write(moment, "above_horizon", "sun.sun", None, elevation=moment)


@pytest.mark.parametrize("seed", range(3))
def test_any_mix_of_live_and_back_fill_gives_what_an_export_does(rig, seed):
    random = np.random.default_rng(seed)
    times = seconds(at(0)) + np.cumsum(random.integers(1, 9000, 30))
    watts = np.arange(30) % 2 * random.integers(1000, 3000, 30).astype(float)
    rig.boot(int(times[0]), 0.0)
    is_running = False
    for moment, value in zip(times[1:].tolist(), watts[1:].tolist(), strict=True):
        (rig.live if is_running else rig.write)(moment, value)
        if random.random() < 0.3:
            (rig.stop if is_running else rig.start)()
            is_running = not is_running
    end = int(times[-1]) // 300 * 300 + 900
    rig.wait_until(end) if is_running else rig.start(end)
    expected_times, expected_watts = held("", times, watts, end)
    assert rig.reports()["at"].tolist() == expected_times.tolist()
    assert rig.reports()["watts"].tolist() == expected_watts.tolist()


def test_rows_that_the_recorder_still_holds_back(rig):
    rig.boot("07:00", 0)
    rig.start()
    rig.stop()
    play(rig, ("07:01", 2800), ("07:03", 0))
    assert len(rig.server.uncommitted) == 2
    rig.start()
    assert rig.said() == {"07:00": 0, "07:01": 2800, "07:03": 0}


def test_it_reconnects_and_fills_the_break(rig):
    rig.boot("07:00", 0)
    rig.start()
    rig.server.is_up = False
    rig.server.hang_up()
    rig.says("HTTP status 502")
    play(rig, ("07:07", 2800), ("07:09", 0))
    rig.server.is_up = True
    rig.caught_up()
    assert rig.said() == {"07:00": 0, "07:05": 0, "07:07": 2800, "07:09": 0}


@pytest.mark.parametrize("unrecorded", [set(), {"zone.home"}])
@pytest.mark.parametrize("restored", [0, 0.3, "unavailable", 2800])
def test_home_assistants_own_downtime_is_unseen_and_its_restart_no_use(rig, restored, unrecorded):
    rig.server.unrecorded = unrecorded
    rig.boot("07:00", 0)
    rig.start()
    rig.wait_until("07:10")
    rig.server.stop()
    rig.says("502")
    rig.boot("11:01", restored)
    rig.caught_up()
    rig.live("11:02", 0.5)
    rig.wait_until("11:05")
    said = rig.said()
    assert [moment for moment in said if moment != "11:01"] == ["07:00", "07:05", "07:10", "11:02", "11:05"]
    assert max(said.values()) == 0.5


def test_downtime_in_old_history_begins_when_the_sun_stands_still(rig):
    rig.boot("05:00", 0)
    rig.write("05:00", 0, "sensor.toaster_power")
    shine(rig, "05:00", "05:32")
    rig.server.stop()
    rig.write("11:00", 2800)  # Restored, and before the zone is set up.
    rig.write("11:01", 0, "zone.home", None)
    shine(rig, "11:01", "11:01")
    rig.write("11:02", 0)
    rig.write("11:02", 0, "sensor.toaster_power")
    rig.server.is_up = True
    rig.add({"power": KETTLE}, {"power": "sensor.toaster_power"})
    rig.start("11:06")
    assert rig.said(channel="toaster") == rig.said()
    assert rig.said() == {**{f"05:{m:02}": 0 for m in range(0, 31, 5)}, "11:02": 0, "11:05": 0}


def test_a_plugs_own_absence_is_no_restart(rig):
    rig.boot("05:00", 0)
    play(rig, ("06:01", "unavailable"), ("06:31", 2800), ("06:33", 0))
    rig.start("06:34")
    assert list(rig.said().items())[-4:] == [("05:55", 0), ("06:00", 0), ("06:31", 2800), ("06:33", 0)]


@pytest.mark.parametrize("lacks", ["history", "recording"])
def test_a_break_that_was_not_recorded_stays_unseen(rig, lacks):
    rig.boot("07:00", 0)
    rig.start()
    rig.stop()
    if lacks == "history":
        rig.server.components = []
    rig.server.unrecorded = {KETTLE}
    play(rig, ("07:30", 2800), ("07:32", 0), ("08:00", 2800))
    rig.start("08:01")
    rig.live("08:02", 0)
    assert rig.said() == {"07:00": 0, "08:02": 0}
    assert (lacks == "history") == ("History integration is off" in (rig.state().problem or ""))


def test_a_break_that_was_purged_stays_unseen(rig):
    rig.boot("07:00", 0)
    rig.start()
    rig.stop()
    play(rig, ("07:30", 2800), ("07:32", 0), ("12:01", 2800), ("12:03", 0))
    rig.server.purge(seconds(at(0, "10:00")))
    rig.start("12:04")
    assert rig.said() == {"07:00": 0, "12:01": 2800, "12:03": 0}


def test_a_plug_that_has_been_idle_for_longer_than_the_history(rig):
    rig.write(at(-30), 0, "sensor.toaster_power")
    rig.boot(at(-30), 0)
    play(rig, ("07:00", 1), ("07:01", 2800), ("07:03", 0))
    rig.server.purge(seconds(at(-10)))
    rig.add({"power": KETTLE}, {"power": "sensor.toaster_power"})
    rig.start("08:00")
    toaster = rig.said(channel="toaster")
    assert "06:00" <= min(toaster) <= "07:00"
    assert max(toaster) == "08:00"
    assert rig.said()["07:01"] == 2800


def test_pieces_shrink_until_they_fit_a_frame(rig, monkeypatch):
    monkeypatch.setattr(link, "LARGEST_MESSAGE", 8000)
    rig.boot(at(0), 0)
    play(rig, *((seconds(at(0)) + 60 * minute, minute) for minute in range(1, 400)))
    rig.start()
    assert rig.reports()["watts"].tolist() == list(range(400))


def test_a_back_fill_that_is_cut_short_goes_on_from_its_bookmark(rig, monkeypatch):
    rig.boot(at(0), 0)
    play(rig, *((seconds(at(0)) + 3600 * hour, hour) for hour in range(1, 24)))
    hand_over, bookmarks = watcher.Watcher._hand_over, []

    def failing_once(self, ledger):
        bookmarks.append(ledger.bookmark)
        if len(bookmarks) == 3:
            raise link.LinkError("cut")
        hand_over(self, ledger)

    monkeypatch.setattr(watcher.Watcher, "_hand_over", failing_once)
    rig.start()
    assert bookmarks[3] > bookmarks[1]
    assert rig.reports()["watts"].tolist() == [beat // 12 for beat in range(23 * 12 + 1)]


@pytest.fixture
def overdue(rig):
    """The monitor stops five minutes before a deadline that it has learnt from back-fill."""
    frame = home().watts.filter(pl.col("time").dt.epoch("s") < seconds(at(20, "04:00")))
    plugs = [plug for plug in BY_HAND if plug in frame.columns]
    rig.boot(at(0), 0)
    changes = frame.unpivot(plugs, index="time").with_columns(pl.col("value") // 100 * 100)
    changes = changes.filter(pl.col("value").diff().over("variable").ne_missing(0)).sort("time")
    for moment, name, watts in changes.rows():
        rig.write(moment, watts, f"sensor.{name}_power")
    rig.add(*({"power": f"sensor.{name}_power"} for name in plugs))
    rig.start(at(20, "04:00"))
    deadline = judged(rig.context, rig.home_id).deadline
    rig.wait_until(deadline // 300 * 300 - 300)
    assert judged(rig.context, rig.home_id).deadline == deadline
    rig.stop()
    return deadline


@pytest.mark.parametrize(("boils", "alerts"), [(True, 0), (False, 1)])
def test_a_deadline_that_passes_while_the_monitor_is_down(rig, overdue, boils, alerts):
    if boils:
        play(rig, (overdue - 200, 2800), (overdue - 60, 0))
    judging = Judging(rig.context)
    with rig.server.lock:  # Home Assistant is slow to answer.
        rig.start(overdue + 300, wait=False)
        judging.step()
        assert rows(rig.context, Home)[0].judged_at < overdue
    rig.caught_up()
    eventually(lambda: judging.step() and rows(rig.context, Home)[0].judged_at > overdue)
    raised = rows(rig.context, RaisedAlert, RaisedAlert.raised_at > seconds(at(20)))
    assert [alert.kind for alert in raised] == ["no_activity"] * alerts


def test_the_same_watts_after_unavailable_are_no_sign_of_life(rig, overdue):
    rig.start()
    rig.live(overdue - 200, 2800)
    rig.wait_until(overdue // 300 * 300 + 300)
    sign_at = judged(rig.context, rig.home_id).outlook.last_sign_at
    for after, state in [(310, "unavailable"), (2400, 2800), (2500, "unknown"), (5000, 0), (5060, 2800)]:
        rig.live(overdue + after, state)
    rig.wait_until(overdue // 300 * 300 + 5400)
    assert overdue - 200 <= sign_at == judged(rig.context, rig.home_id).outlook.last_sign_at
