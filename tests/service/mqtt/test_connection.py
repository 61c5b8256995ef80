"""Against a real Mosquitto: sharing, refusals, restarts and outages."""

import subprocess
from pathlib import Path

import pytest
import servers
from monitored import HandClock, hand_in, seconds
from mqtt_rig import BARE, TASMOTA, Other, tasmota
from servers import eventually, lacking
from simulated import at

from upandabout.service.feeds.mqtt import backlog, keeping, listening
from upandabout.service.intake import Batch
from upandabout.service.reports import reports_from
from upandabout.service.store.database import StoreUnavailableError

T, SENSOR = seconds(at(0, "07:00")), "tele/kettle/SENSOR"


@pytest.fixture
def outage(monkeypatch):
    """While it is not empty, nothing can be stored."""
    reasons, accept = [], keeping.accept

    def accept_unless_away(*args):
        if reasons:
            raise StoreUnavailableError
        return accept(*args)

    monkeypatch.setattr(keeping, "accept", accept_unless_away)
    return reasons


def guarded(broker_with, tmp_path, *rules):
    passwords, acl = tmp_path / "passwords", tmp_path / "acl"
    passwords.write_text("monitor:right\nplugs:right\n")
    subprocess.run([servers.program("mosquitto_passwd", "mosquitto"), "-U", passwords], check=True)
    acl.write_text("\n".join(["user plugs", "topic #", "user monitor", *rules, ""]))
    return broker_with(f"password_file {passwords}", f"acl_file {acl}")


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
def test_homes_share_a_connection_and_one_homes_faults_stay_its_own(rig, context):
    (sound, sound_feed), (_, garbled) = rig.add(TASMOTA), rig.add(BARE)
    metered, refused = rig.add(TASMOTA)
    hand_in(context, [Batch(metered, "kettle", reports_from([T - 86_400]), None)])
    rig.serve()
    rig.say(T, ("lamp", b"x" * 2_000_000), ("lamp", b"\0\xff"), (SENSOR, tasmota(at(0, "07:00"), 2800)))
    assert rig.stored(sound) == [(T, 2800, 41270, None)]
    rig.complains(garbled, "lamp: a message on lamp was not used")
    rig.complains(refused, "kettle: its readings were refused: 'kettle' holds switch-ons")
    eventually(lambda: context.feed_states[sound_feed].problem is None)


def test_a_backlog_goes_at_its_own_times_or_nowhere(rig):
    (dated, _), (undated, _) = rig.add(TASMOTA), rig.add(BARE)
    rig.serve()
    rig.say(T, (SENSOR, tasmota(at(0, "08:00"), 0)))  # Tasmota's own zone is an hour ahead of London's.
    rig.stop()
    rig.other.say(SENSOR, tasmota(at(0, "08:05"), 2800), retain=True)
    rig.other.say("lamp", "40", retain=True)
    rig.context.clock.set(T + 7200)
    rig.serve()
    assert [report[:2] for report in rig.stored(dated)] == [(T, 0), (T + 300, 2800)]
    rig.say(T + 7210, ("lamp", "0"))
    assert rig.stored(undated) == [(T + 7210, 0, None, None)]


def test_it_returns_with_the_broker(rig, context):
    (home_id, feed_id), broker = rig.add(BARE), rig.broker
    rig.serve()
    broker.stop()
    eventually(lambda: not context.feed_states[feed_id].connected)
    rig.complains(feed_id, "Nothing answers")
    broker.start()
    rig.caught_up()
    gone, rig.other = rig.other, Other(broker)
    gone.client.disconnect()
    rig.say(T, ("lamp", "40"))
    assert rig.stored(home_id) == [(T, 40, None, None)]
    eventually(lambda: context.feed_states[feed_id].problem is None)


def test_reports_wait_for_the_database_with_their_arrival_times(rig, context, outage):
    home_id, feed_id = rig.add(BARE)
    rig.serve()
    outage.append("away")
    for count in range(1, 31):  # More than Mosquitto would leave unacknowledged by itself.
        context.clock.set(T + count)
        rig.other.say("lamp", count)
        eventually(lambda: rig.connection._keeper.added == count)  # noqa: B023
    rig.complains(feed_id, "database is away")
    assert context.feed_states[feed_id].catching_up
    context.clock.set(T + 3600)
    outage.clear()
    rig.caught_up()
    assert rig.stored(home_id) == [(T + count, count, None, None) for count in range(1, 31)]


def test_what_was_never_committed_was_never_acknowledged(rig, context, outage):
    (dated, feed_id), (undated, _) = rig.add(TASMOTA), rig.add(BARE)
    rig.serve()
    outage.append("away")
    context.clock.set(T)
    rig.other.say("lamp", "40")
    rig.other.say(SENSOR, tasmota(at(0, "07:00"), 2800))
    eventually(lambda: rig.connection._keeper.added >= 3 and context.feed_states[feed_id].catching_up)
    rig.stop()
    outage.clear()
    context.clock.set(T + 3600)
    rig.serve()
    assert (rig.stored(dated), rig.stored(undated)) == ([(T, 2800, 41270, None)], [])


def test_past_the_limit_the_broker_keeps_the_rest(rig, context, outage, monkeypatch):
    monkeypatch.setattr(keeping, "MOST_HELD", 2)
    home_id, feed_id = rig.add(TASMOTA)
    rig.serve()
    outage.append("away")
    context.clock.set(T)
    rig.other.say(SENSOR, tasmota(at(0, "07:00"), 2800))
    rig.complains(feed_id, "left with the broker")
    rig.other.say(SENSOR, tasmota(at(0, "07:05"), 0))
    context.clock.set(T + 3600)
    outage.clear()
    rig.caught_up()
    assert {report[:2] for report in rig.stored(home_id)} == {(T, 2800), (T + 300, 0)}


def test_a_wrong_password_is_named_and_not_logged(broker_with, rig_on, tmp_path, caplog):
    rig = rig_on(guarded(broker_with, tmp_path), "plugs", user="monitor", password="hunter2")
    _, feed_id = rig.add(BARE)
    rig.serve(wait=False)
    rig.complains(feed_id, "The broker refused the user or the password.")
    assert not rig.context.feed_states[feed_id].connected
    assert "refused" in caplog.text
    assert "hunter2" not in caplog.text


def test_a_user_who_may_only_read_still_tells_the_backlog(broker_with, rig_on, tmp_path, monkeypatch):
    monkeypatch.setattr(backlog, "QUIET_S", 0.5)
    broker = guarded(broker_with, tmp_path, "topic read lamp", "topic read beat")
    rig = rig_on(broker, "plugs", user="monitor", password="right")
    home_id, feed_id = rig.add(BARE, discovery=True)
    rig.serve()
    rig.complains(feed_id, "does not let this user publish to")
    rig.stop()
    rig.other.say("lamp", "40")
    rig.serve()
    rig.say(T, ("lamp", "0"))
    assert rig.stored(home_id) == [(T, 0, None, None)]


@pytest.mark.parametrize(("is_forbidden", "seconds_allowed"), [(True, 30), (False, 300)])
def test_on_a_busy_broker_a_backlog_whose_marker_never_comes_ends_in_time(is_forbidden, seconds_allowed):
    kept = backlog.Backlog(clock := HandClock(0))
    clock.set(seconds_allowed)
    assert not kept.has_ended_unmarked(True, 0, is_forbidden)
    clock.set(seconds_allowed + 1)
    assert not kept.has_ended_unmarked(True, 5, is_forbidden)
    assert kept.has_ended_unmarked(True, 0, is_forbidden)


def test_what_waited_while_the_computer_slept_is_not_stamped_now(rig, monkeypatch, caplog):
    home_id, _ = rig.add(BARE)
    rig.serve()
    with monkeypatch.context() as sleep:
        sleep.setattr(listening, "_LONGEST_PAUSE_S", -1)
        rig.other.say("lamp", "40")
        eventually(lambda: "was paused" in caplog.text)
    eventually(lambda: rig.connection._problem is None)
    rig.caught_up()
    rig.say(T, ("lamp", "0"))
    assert rig.stored(home_id) == [(T, 0, None, None)]


def test_a_refused_subscription_is_named(broker_with, rig_on, tmp_path):
    """Mosquitto's ACL file grants any subscription and then delivers nothing; its plugin refuses."""
    plugins = [*Path("/usr/lib").glob("*/mosquitto_dynamic_security.so")]
    if not plugins:
        lacking("Mosquitto's dynamic security plugin")
    (rules := tmp_path / "rules.json").write_text(
        '{"defaultACLAccess": {"publishClientSend": true, "publishClientReceive": true, "subscribe": false}}'
    )
    rig = rig_on(broker_with(f"plugin {plugins[0]}", f"plugin_opt_config_file {rules}"))
    _, feed_id = rig.add(TASMOTA)
    rig.serve()
    rig.complains(feed_id, "kettle: the broker refused the subscription to tele/kettle/SENSOR.")


def test_tls_is_verified(broker_with, rig_on, tmp_path):
    key, certificate, port = tmp_path / "key", tmp_path / "certificate", servers.free_port()
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=broker"
    subprocess.run(
        [
            servers.program("openssl", "openssl"),
            *request.split(),
            "-addext",
            "subjectAltName=IP:127.0.0.1",
            "-keyout",
            key,
            "-out",
            certificate,
        ],
        check=True,
        capture_output=True,
    )
    broker = broker_with(f"listener {port} 127.0.0.1", f"certfile {certificate}", f"keyfile {key}")
    ca = certificate.read_text()
    for access, words in [
        ({"url": f"mqtts://127.0.0.1:{port}"}, "cannot be trusted (self"),
        ({"url": f"mqtts://localhost:{port}", "ca": ca}, "cannot be trusted (Hostname mismatch"),
        ({"url": f"mqtt://127.0.0.1:{port}"}, "mqtt:// or mqtts://"),
    ]:
        rig = rig_on(broker, **access)
        _, feed_id = rig.add(BARE)
        rig.serve(wait=False)
        rig.complains(feed_id, words)
        rig.stop()
    rig = rig_on(broker, url=f"mqtts://127.0.0.1:{port}", ca=ca)
    home_id, _ = rig.add(BARE)
    rig.serve()
    rig.say(T, ("lamp", " " * 100_000 + "40"))
    assert rig.stored(home_id) == [(T, 40, None, None)]
