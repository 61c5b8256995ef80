"""The running monitor, as its broker, its database and its mail server are each taken away."""

import time
from contextlib import closing

import pytest
from outside import WebServer
from servers import eventually
from serving import Monitor, Publisher, stored_times


@pytest.fixture
def monitor(tmp_path, postgresql):
    with closing(Monitor(tmp_path, postgresql.new_database())) as made:
        made.start()
        yield made
        assert "Traceback" not in made.log.read_text()


@pytest.fixture
def watcher(monitor):
    """Of the heartbeat."""
    server = WebServer()
    options = {"heartbeat_url": f"{server.url}/beat", "heartbeat_seconds": 1}
    monitor.api.patch("/api/service/options", json=options).raise_for_status()
    eventually(lambda: server.requests)
    yield server
    server.stop()


def publish(broker):
    with closing(Publisher(broker)) as meter:
        meter.glow(at := int(time.time()), 300)
    return at


def test_without_the_database(monitor, watcher, postgresql, broker, mail):
    metered = monitor.add_metered_home(broker)
    answered = monitor.add_quiet_home("Answered", -60, [mail.address("first")])
    eventually(lambda: mail.to("first"))
    incident = f"{answered}/incidents/{monitor.incidents(answered)[0]['id']}"
    monitor.post(f"{incident}/acknowledge")
    quiet, due = monitor.add_quiet_home("Quiet", 4, [mail.address("second")]), time.time() + 4

    postgresql.stop()
    try:
        published = publish(broker)
        refused = monitor.api.post(
            f"/api{quiet}/readings", json={"readings": [{"channel": "tv", "watts": 1}]}
        )
        assert (refused.status_code, monitor.health()) == (503, 503)
        time.sleep(1)
        beats = len(watcher.requests)
        time.sleep(max(due + 1 - time.time(), 2))
        assert len(watcher.requests) == beats
    finally:
        postgresql.start()

    eventually(lambda: mail.to("second"))
    eventually(lambda: published in stored_times(monitor, metered, "mains"))
    eventually(lambda: len(watcher.requests) > beats)
    assert [own["kind"] for own in monitor.incidents(quiet)] == ["no_activity"]
    assert monitor.get(incident)["acknowledged_at"]


def test_without_the_broker(monitor, broker, mail):
    metered = monitor.add_metered_home(broker)
    broker.stop()
    eventually(lambda: not monitor.is_connected(metered))
    quiet = monitor.add_quiet_home("Quiet", 2, [mail.address("first")])
    plug = {"channel": "tv", "preset": "tasmota", "device": "tv"}
    monitor.post(f"{quiet}/feeds", {"kind": "mqtt", "url": broker.url, "channels": [plug]})
    eventually(lambda: mail.to("first"))

    broker.start()
    published = publish(broker)
    eventually(lambda: published in stored_times(monitor, metered, "mains"))
    eventually(lambda: monitor.is_connected(metered))


def test_without_the_mail_server(monitor, mail):
    mail.stop()
    quiet = monitor.add_quiet_home("Quiet", -60, [mail.address("first"), mail.address("second")])

    def tried():
        messages = [message for incident in monitor.incidents(quiet) for message in incident["messages"]]
        return {message["contact_name"] for message in messages if message["failed_attempts"]}

    eventually(lambda: len(tried()) == 2)
    monitor.kill()
    mail.start()
    monitor.start()
    eventually(lambda: len(mail.received) == 2)
    assert [len(mail.to(name)) for name in ("first", "second")] == [1, 1]
