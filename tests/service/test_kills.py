"""SIGKILL at random moments, while readings arrive, deadlines pass and incidents are acknowledged."""

import itertools
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Event

import httpx
import pytest
from servers import eventually
from serving import Monitor, Publisher, stored_times

HOMES, SECONDS_A_LIFE = 12, 0.35


class Witness:
    """Uses the monitor all the while, and remembers only what it was promised."""

    def __init__(self, monitor, broker, mail, homes):
        self.monitor, self.broker, self.mail, self.homes, self.done = monitor, broker, mail, homes, Event()
        self.posted, self.published, self.incidents, self.acknowledged = set(), set(), set(), set()
        self.has_answered = Event()

    def _stamps(self):
        """Each its own second, out of the last hours."""
        stamps = itertools.count(int(time.time()) - 3 * 3600)
        return itertools.takewhile(lambda _: not self.done.wait(0.02), stamps)

    def post_readings(self):
        with self.monitor.client() as api:
            for at in self._stamps():
                with suppress(httpx.TransportError):
                    body = {"readings": [{"channel": "fridge", "time": at, "watts": at % 90}]}
                    api.post(f"/api{self.homes[0]}/readings", json=body).raise_for_status()
                    self.posted.add(at)
                    self.has_answered.set()

    def publish_readings(self):
        with closing(Publisher(self.broker)) as meter:
            for at in self._stamps():
                meter.glow(at, at % 90)
                self.published.add(at)

    def acknowledge(self):
        with self.monitor.client() as api:
            for number, home in itertools.cycle(enumerate(self.homes)):
                if self.done.wait(0.02):
                    return
                with suppress(httpx.TransportError):
                    for incident in api.get(f"/api{home}/incidents").raise_for_status().json()["items"]:
                        self.incidents.add(path := f"{home}/incidents/{incident['id']}")
                        if number % 2 and self.mail.to(f"contact{number}") and path not in self.acknowledged:
                            api.post(f"/api{path}/acknowledge").raise_for_status()
                            self.acknowledged.add(path)


@pytest.mark.parametrize(("database", "kills"), [("sqlite", 100), ("postgresql", 25)])
def test_nothing_that_was_accepted_is_lost(database, kills, request, tmp_path, broker, mail):
    url = request.getfixturevalue("postgresql").new_database() if database == "postgresql" else None
    with closing(Monitor(tmp_path, url)) as monitor:
        monitor.start()
        spread = kills * SECONDS_A_LIFE / HOMES
        homes = [
            monitor.add_quiet_home(f"Home {n}", 3 + round(n * spread), [mail.address(f"contact{n}")])
            for n in range(HOMES)
        ]
        metered = monitor.add_metered_home(broker)

        witness, chance = Witness(monitor, broker, mail, homes), random.Random(kills)
        with ThreadPoolExecutor() as threads:
            tasks = [witness.post_readings, witness.publish_readings, witness.acknowledge]
            running = [threads.submit(task) for task in tasks]
            try:
                for _ in range(kills):
                    monitor.kill()
                    witness.has_answered.clear()
                    monitor.spawn()
                    if chance.random() < 0.8:  # The rest fall while it starts.
                        assert witness.has_answered.wait(60), monitor.log.read_text()
                    time.sleep(chance.uniform(0, SECONDS_A_LIFE))
                monitor.kill()
                acknowledged_between_kills = len(witness.acknowledged)
                monitor.start()
                eventually(lambda: all(mail.to(f"contact{n}") for n in range(HOMES)), 90)
            finally:
                witness.done.set()
        for task in running:
            task.result()

        assert min(len(witness.posted), len(witness.published)) > kills
        assert acknowledged_between_kills
        assert witness.posted <= stored_times(monitor, 1, "fridge")
        eventually(lambda: witness.published <= stored_times(monitor, metered, "mains"))
        assert [[own["kind"] for own in monitor.incidents(home)] for home in homes] == [
            ["no_activity"]
        ] * HOMES
        assert all(monitor.get(path)["closed_at"] is None for path in witness.incidents)
        assert all(monitor.get(path)["acknowledged_by"] == "Admin" for path in witness.acknowledged)
        assert "Traceback" not in monitor.log.read_text()
