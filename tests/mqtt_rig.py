"""A monitor's MQTT connection to a real broker, and another client that plays the devices."""

import json
import math
import socket

import numpy as np
import pytest
from monitored import new_home, rows, seconds
from paho.mqtt.client import CallbackAPIVersion, Client
from servers import Broker, eventually
from simulated import ZONE

from upandabout.service.feeds.mqtt import announcing, backlog, connection, listening
from upandabout.service.feeds.mqtt.config import MqttFeed
from upandabout.service.feeds.mqtt.payloads import Message
from upandabout.service.feeds.mqtt.routing import Router
from upandabout.service.feeds.mqtt.served import Served
from upandabout.service.reports import LAYOUT
from upandabout.service.store.homes import Arrival, Feed

TASMOTA = {"channel": "kettle", "preset": "tasmota", "device": "kettle"}
ZIGBEE = {"channel": "kettle", "preset": "zigbee2mqtt", "device": "kettle"}
BARE = {"channel": "lamp", "topic": "lamp", "unit": "W"}


def encoded(payload):
    return (
        payload
        if isinstance(payload, bytes)
        else (payload if isinstance(payload, str) else json.dumps(payload)).encode()
    )


def tasmota(moment, watts, kwh=41.27):
    time = moment if isinstance(moment, str) else moment.strftime("%Y-%m-%dT%H:%M:%S")
    return {"Time": time, "ENERGY": {"Total": kwh, "Today": 0.004, "Power": watts, "Voltage": 238}}


def plain(report):
    """As (at, watts, counter_wh, relay), with None for what was not said."""
    return tuple(None if math.isnan(value) else round(value, 1) for value in tuple(report)[:4])


class Other:
    """Hears everything on the broker."""

    def __init__(self, broker, user=None):
        self.heard, subscribed = [], []
        self.client = Client(CallbackAPIVersion.VERSION2)
        self.client.username_pw_set(user, user and "right")
        self.client.on_connect = lambda client, *_: client.subscribe("#")
        self.client.on_subscribe = lambda *_: subscribed.append(True)
        self.client.on_message = lambda _, __, message: self.heard.append(message)
        self.client.connect("127.0.0.1", broker.port)
        self.client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.client.loop_start()
        eventually(lambda: subscribed)

    def say(self, topic, payload, retain=False):
        self.client.publish(topic, encoded(payload), 1, retain).wait_for_publish(20)

    def payloads(self, ending):
        return [message.payload for message in self.heard if message.topic.endswith(ending)]

    def leave(self):
        self.client.disconnect()
        self.client.loop_stop()


class Rig:
    def __init__(self, context, broker, devices_user=None, **access):
        self.context, self.broker, self.access = context, broker, {"url": broker.url} | access
        self.other, self.connection, self._beats = Other(broker, devices_user), None, 0
        self._feed_ids = []
        self._pacer, _ = self.add({"channel": "beat", "topic": "beat", "unit": "W"})

    def add(self, *channels, **options):
        """Gives the new home and its feed."""
        home_id = new_home(self.context)
        config = MqttFeed(**self.access, channels=channels, **options).model_dump(mode="json")
        with self.context.store.write() as session:
            session.add(feed := Feed(home_id=home_id, kind="mqtt", config=config))
        self._feed_ids.append(feed.id)
        return home_id, feed.id

    def serve(self, wait=True):
        feeds = rows(self.context, Feed, Feed.id.in_(self._feed_ids))
        self.connection = self.connection or MqttFeed(**feeds[0].config).connection(self.context)
        self.connection.serve(feeds)
        if wait:
            self.caught_up(feeds)

    def caught_up(self, feeds=None):
        feeds, states = feeds or rows(self.context, Feed), self.context.feed_states
        eventually(
            lambda: all((own := states.get(f.id)) and own.connected and not own.catching_up for f in feeds)
        )

    def stop(self):
        if self.connection:
            self.connection.close()
        self.connection = None

    def say(self, moment, *messages):
        """Each a topic and a payload. Returns once the monitor has stored whatever it makes of them."""
        self.context.clock.set(seconds(moment))
        self._beats += 1
        for topic, payload in [*messages, ("beat", self._beats)]:
            self.other.client.publish(topic, encoded(payload), 1)
        eventually(lambda: self._beats in [watts for _, watts, *_ in self.stored(self._pacer)])

    def stored(self, home_id):
        arrivals = rows(self.context, Arrival, Arrival.home_id == home_id)
        return [plain(own) for row in arrivals for own in np.frombuffer(row.reports, LAYOUT).tolist()]

    def complains(self, feed_id, words):
        """A feed's state follows a moment after its readings are stored."""
        states = self.context.feed_states
        eventually(lambda: feed_id in states and words in (states[feed_id].problem or ""))


@pytest.fixture
def rig_on(context, monkeypatch):
    """Makes rigs, at a quicker pace than the service's."""
    monkeypatch.setattr(connection, "STORE_EVERY_S", 0.01)
    monkeypatch.setattr(listening, "WAIT_S", 0.01)
    monkeypatch.setattr(announcing, "LOOK_EVERY_S", 0.02)
    monkeypatch.setattr(backlog, "QUIET_S", 30)
    made = []
    yield lambda *args, **access: made.append(Rig(context, *args, **access)) or made[-1]
    for own in made:
        own.stop()
        own.other.leave()


@pytest.fixture
def broker_with():
    made = []
    yield lambda *lines: made.append(Broker("set_tcp_nodelay true", *lines)) or made[-1]
    for own in made:
        own.remove()


@pytest.fixture
def rig(broker_with, rig_on):
    return rig_on(broker_with())


class Bench:
    """One feed's routing with no broker and no store, for what devices say."""

    def __init__(self, *channels, zone=ZONE):
        self.config, self.zone = MqttFeed(url="mqtt://127.0.0.1", channels=channels), zone
        self.memory, self.reports = {}, []
        self.restart()

    def restart(self):
        self.router = Router(self)
        self.router.serve({1: Served(1, 1, self.config, self.zone, json.loads(json.dumps(self.memory)))}, 0)
        for source in self.router.all_sources():
            source.device.disconnected()

    def add(self, home_id, channel, report):
        self.reports.append(plain(report))

    def remember(self, feed_id, memory):
        self.memory = memory

    def hear(self, moment, topic, payload, origin="live"):
        """The reports that come of it."""
        self.reports = []
        self.router.deliver(
            self.router.routes[topic], Message(topic, encoded(payload), seconds(moment), origin)
        )
        return self.reports

    def wait(self, start, minutes):
        """The reports that come of silence."""
        self.reports = []
        for now in range(seconds(start), seconds(start) + minutes * 60 + 1, 10):
            self.router.repeat_unchanged(now)
        return self.reports

    def problem(self, now=0):
        return next(self.router.all_sources()).problem(now)
