"""`upandabout serve` as a process of its own, on the real clock."""

import datetime as dt
import json
import multiprocessing
import os
import pkgutil
import sys
import time
from contextlib import closing

import apprise.plugins
import httpx
import numpy as np
from paho.mqtt import client as mqtt
from servers import eventually, free_port
from sqlalchemy import select

from upandabout.cli.main import main
from upandabout.service.archive import stored_reports
from upandabout.service.reports import LAYOUT
from upandabout.service.store.database import Store, database_url
from upandabout.service.store.homes import Arrival
from upandabout.service.store.schema import bring_up_to_date
from upandabout.service.tokens import issue_token

# Forked from a process that has done the imports, so that a hundred starts take seconds and not minutes.
_FORKS = multiprocessing.get_context("forkserver")
_PLUGINS = [found.name for found in pkgutil.walk_packages(apprise.plugins.__path__, "apprise.plugins.")]
_FORKS.set_forkserver_preload(
    ["upandabout.cli.main", "upandabout.cli.serving", "psycopg", "pytest", *_PLUGINS]
)
SILENCE = 2 * 3600


def _run(arguments, log):
    os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND), 2)
    sys.argv = ["upandabout", *arguments]
    main()


class Monitor:
    def __init__(self, folder, database=None):
        self.data, self.log, self.port, self.process = folder / "data", folder / "log", free_port(), None
        self.arguments = ["serve", "--data", str(self.data), "--port", str(self.port)]
        self.arguments += ["--database", database] if database else []
        self.data.mkdir()
        self.store = Store(database_url(self.data, database))
        bring_up_to_date(self.store)
        with self.store.write() as session:
            _, self.token = issue_token(session, 0, "the test", "Admin", "administrator")
        self.api = self.client()

    def client(self):
        headers = {"Authorization": f"Bearer {self.token}"}
        return httpx.Client(
            base_url=f"http://127.0.0.1:{self.port}", headers=headers, timeout=30, trust_env=False
        )

    def spawn(self):
        self.process = _FORKS.Process(target=_run, args=(self.arguments, self.log), daemon=True)
        self.process.start()

    def start(self):
        self.spawn()
        eventually(lambda: self.health() == 200, 60)

    def health(self):
        try:
            return self.api.get("/health").status_code
        except httpx.TransportError:
            assert self.process is None or self.process.is_alive(), self.log.read_text()

    def kill(self):
        self.process.kill()
        self.process.join()

    def close(self):
        with closing(self.store), closing(self.api):
            if self.process:
                self.kill()

    def get(self, path):
        return self.api.get(f"/api{path}").raise_for_status().json()

    def post(self, path, body=None):
        return self.api.post(f"/api{path}", json=body).raise_for_status().json()

    def add_quiet_home(self, name, due_in, addresses, **care):
        """Its kettle has been unused for so long that its deadline is about `due_in` seconds off."""
        settings = {"timezone": "Europe/London", "longest_silence_hours": SILENCE / 3600}
        home = f"/homes/{self.post('/homes', {'name': name, 'settings': settings, 'care': care})['id']}"
        for number, address in enumerate(addresses):
            self.post(f"{home}/contacts", {"name": f"Contact {number}", "addresses": [address]})
        now = int(time.time())
        boiled = now + due_in - SILENCE - 10
        readings = [
            {"channel": "kettle", "time": at, "watts": 2800 * (boiled <= at < boiled + 120)}
            for at in range(boiled - 3600, now, 60)
        ]
        self.post(f"{home}/readings", {"readings": readings})
        return home

    def is_connected(self, home_id):
        feed = self.get(f"/homes/{home_id}/feeds")["items"][0]
        return feed["connected"] and not feed["catching_up"]

    def add_metered_home(self, broker):
        home_id = self.post("/homes", {"name": "Metered", "settings": {"timezone": "UTC"}})["id"]
        meter = {"channel": "mains", "preset": "glow", "device": "A1B2C3"}
        self.post(f"/homes/{home_id}/feeds", {"kind": "mqtt", "url": broker.url, "channels": [meter]})
        eventually(lambda: self.is_connected(home_id))
        return home_id

    def incidents(self, home):
        return self.get(f"{home}/incidents")["items"]


def stored_times(monitor, home_id, channel):
    with monitor.store.read() as session:
        filed = stored_reports(session, home_id, 0, 2**40).get(channel, np.zeros(0, LAYOUT))
        waiting = select(Arrival.reports).where(Arrival.home_id == home_id, Arrival.channel == channel)
        unfiled = np.frombuffer(b"".join(session.scalars(waiting)), LAYOUT)
    return {*filed["at"].tolist(), *unfiled["at"].tolist()}


class Publisher:
    """The meter of `add_metered_home`, whose messages carry their own time."""

    def __init__(self, broker):
        self.client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2)
        self.client.connect("127.0.0.1", broker.port)
        self.client.loop_start()

    def glow(self, at, watts):
        """Returns once the broker has taken it."""
        stamp = dt.datetime.fromtimestamp(at, dt.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        payload = {"electricitymeter": {"timestamp": stamp, "power": {"value": watts / 1000, "units": "kW"}}}
        self.client.publish(
            "glow/A1B2C3/SENSOR/electricitymeter", json.dumps(payload), qos=1
        ).wait_for_publish(20)

    def close(self):
        self.client.disconnect()
        self.client.loop_stop()
