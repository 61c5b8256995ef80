"""What is published for Home Assistant, as another client of a real broker hears it."""

import datetime as dt
import json
import socket

from monitored import judged, rows
from mqtt_rig import BARE, TASMOTA, ZIGBEE, Other, tasmota
from servers import eventually
from simulated import at
from sqlalchemy import delete, update

from upandabout.service.judging.outlook import ChannelOutlook, Outlook
from upandabout.service.store.database import Store, StoreUnavailableError
from upandabout.service.store.homes import Feed, Home


def retained(rig):
    late = Other(rig.broker)
    late.say("end", "of what is retained")
    eventually(lambda: late.payloads("end"))
    late.leave()
    return {message.topic: message.payload for message in late.heard if message.retain}


def says(rig, word):
    return eventually(lambda: rig.other.payloads("/availability")[-1:] == [word])


def states(rig):
    return [json.loads(payload) for payload in rig.other.payloads("/state")]


def erase(context, home_id):
    with context.store.write() as session:
        session.execute(delete(Home).where(Home.id == home_id))


def test_a_home_with_no_channels_gets_three_sensors_that_follow_its_status(rig, context):
    home_id, _ = rig.add(discovery=True)
    rig.serve()
    says(rig, b"online")
    assert states(rig)[0]["status"] == "cannot_see"

    now = context.now()
    channels = (ChannelOutlook("kettle", None, "", now),)
    outlook = Outlook(now + 1, "up_and_about", now - 600, "kettle", now + 3600, channels=channels)
    with context.store.write() as session:
        session.execute(update(Home).where(Home.id == home_id).values(outlook=outlook, judged_at=now))
    eventually(lambda: states(rig)[-1]["status"] == "up_and_about")
    assert dt.datetime.fromisoformat(states(rig)[-1]["last_sign"]).timestamp() == now - 600
    assert dt.datetime.fromisoformat(states(rig)[-1]["deadline"]).timestamp() == now + 3600

    kept = retained(rig)
    configs = [json.loads(payload) for topic, payload in kept.items() if topic.endswith("/config")]
    assert sorted(config["name"] for config in configs) == ["Deadline", "Last sign of life", "Status"]
    for config in configs:
        assert config["expire_after"] == 120
        assert kept[config["availability_topic"]] == b"online"
        assert config["state_topic"] not in kept
        assert config["state_topic"] in {message.topic for message in rig.other.heard}

    rig.other.say("homeassistant/status", "online")
    eventually(lambda: len(rig.other.payloads("/config")) == 6)
    rig.stop()
    says(rig, b"offline")
    assert len(retained(rig)) == 4


def test_good_news_goes_when_the_database_or_the_monitor_does(rig, monkeypatch):
    rig.serve()
    rig.add(discovery=True)
    rig.serve()
    says(rig, b"online")

    def away(_):
        raise StoreUnavailableError

    with monkeypatch.context() as outage:
        outage.setattr(Store, "read", away)
        says(rig, b"offline")
    says(rig, b"online")

    rig.other.heard.clear()
    rig.connection._listener.link._wire.socket().shutdown(socket.SHUT_RDWR)
    eventually(lambda: b"offline" in rig.other.payloads("/availability"))


def test_sensors_go_with_their_home_even_while_the_monitor_is_down(rig, context):
    (first, _), (second, _), (third, _) = (rig.add(discovery=True) for _ in range(3))
    rig.serve()
    eventually(lambda: len(rig.other.payloads("/config")) == 9)
    erase(context, first)
    rig.serve()
    eventually(lambda: len(retained(rig)) == 7)

    rig.stop()
    erase(context, second)
    rig.serve()
    eventually(lambda: len(retained(rig)) == 4)
    assert sum(f"/{third}_" in topic for topic in retained(rig)) == 3

    rig.connection.serve([])
    rig.stop()
    eventually(lambda: not retained(rig))


def test_it_publishes_nothing_but_its_own_topics_and_no_status_unless_asked(rig, context):
    shelly = {"channel": "toaster", "preset": "shelly", "device": "shellyplug-s-1"}
    home_id, _ = rig.add(TASMOTA, ZIGBEE | {"channel": "tv"}, shelly, BARE)
    rig.serve()
    said = [("tele/kettle/SENSOR", tasmota(at(0, "07:00"), 2800)), ("homeassistant/status", "online")]
    rig.say(at(0, "07:00"), *said, ("zigbee2mqtt/kettle", {"power": 5, "state": "OFF"}))
    judged(context, home_id)
    rig.stop()
    rig.serve()
    client = rows(context, Feed)[0].memory["client"]

    def published():
        rig.other.say("beat", "0")
        return {message.topic for message in rig.other.heard} - {*dict(said), "zigbee2mqtt/kettle", "beat"}

    assert eventually(published) == {f"upandabout/{client}/marker"}
    asked, _ = rig.add(discovery=True)
    rig.serve()
    says(rig, b"online")
    assert published() == {
        *(f"upandabout/{client}/{end}" for end in ("marker", "availability", f"{asked}/state")),
        *(
            f"homeassistant/sensor/{client}/{asked}_{own}/config"
            for own in ("status", "last_sign", "deadline")
        ),
    }
