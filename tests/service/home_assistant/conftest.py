import numpy as np
import pytest
from home_assistant_server import TOKEN, HomeAssistant
from monitored import new_home, rows, seconds
from servers import eventually
from simulated import at

from upandabout.service.archive import file_arrivals, stored_reports
from upandabout.service.feeds.home_assistant import connection, watcher
from upandabout.service.feeds.home_assistant import link as link_module
from upandabout.service.feeds.home_assistant.config import HomeAssistantFeed
from upandabout.service.reports import reports_of
from upandabout.service.store.homes import Feed, Home

KETTLE = "sensor.kettle_power"


class Rig:
    """A home with one feed. Times are on day 0 unless they are moments."""

    def __init__(self, context, server):
        self.context, self.server, self.home_id = context, server, new_home(context)
        self.feed_id = self.running = None

    def to(self, moment):
        self.context.clock.set(at(0, moment) if isinstance(moment, str) else moment)

    def write(self, moment, state, entity_id=KETTLE, unit="W", **attributes):
        self.to(moment)
        self.server.set(entity_id, state, unit, **attributes)

    def live(self, moment, *arguments, **attributes):
        """Writes, and waits until the feed has stored that."""
        self.write(moment, *arguments, **attributes)
        stamp = max(state["lu"] for state in self.server.states.values())
        eventually(lambda: stamp in [one["row_at"] for one in self.memory()["trackers"].values()])

    def boot(self, moment, kettle):
        """As Home Assistant does when it starts."""
        self.write(moment, 0, "zone.home", None)
        self.server.set(KETTLE, kettle, "W")
        self.server.is_up = True

    def add(self, *channels, **changes):
        given = {"url": self.server.url, "token": TOKEN, "channels": channels or [{"power": KETTLE}]}
        self.config = HomeAssistantFeed.model_validate(given | changes)
        with self.context.store.write() as session:
            stored = self.config.model_dump(mode="json")
            session.add(feed := Feed(home_id=self.home_id, kind="home_assistant", config=stored))
        self.feed_id = feed.id

    def start(self, moment=None, wait=True):
        if moment:
            self.to(moment)
        if self.feed_id is None:
            self.add()
        self.context.feed_states.clear()
        self.running = self.config.connection(self.context)
        self.running.serve(rows(self.context, Feed))
        if wait:
            self.caught_up()

    def stop(self):
        self.running.close()

    def state(self):
        return self.context.feed_states.get(self.feed_id)

    def caught_up(self):
        eventually(lambda: (state := self.state()) and state.connected and not state.catching_up)

    def says(self, words):
        return eventually(lambda: (state := self.state()) and words in (state.problem or "") and state)

    def memory(self):
        return rows(self.context, Feed)[0].memory

    def wait_until(self, moment):
        """For a moment that is on a beat."""
        self.to(moment)
        eventually(lambda: self.memory()["bookmark"] == self.context.now())

    def reports(self, channel="kettle"):
        with self.context.store.write() as session:
            file_arrivals(session, self.context.now(), session.get(Home, self.home_id))
            return stored_reports(session, self.home_id, 0, 2**40).get(channel, reports_of())

    def said(self, field="watts", channel="kettle"):
        """By the time of day on day 0."""
        own = self.reports(channel)
        own = own[~np.isnan(own[field])]
        minutes = (own["at"] - seconds(at(0))) // 60
        return {f"{m // 60:02}:{m % 60:02}": v for m, v in zip(minutes, own[field].tolist(), strict=True)}


@pytest.fixture
def server(context):
    yield (made := HomeAssistant(context.clock))
    made.close()


@pytest.fixture
def rig(context, server, monkeypatch):
    monkeypatch.setattr(watcher, "FIRST_REST_S", 0.01)
    monkeypatch.setattr(watcher, "_LONGEST_REST_S", 0.05)
    monkeypatch.setattr(connection, "STORE_EVERY_S", 0.01)
    monkeypatch.setattr(link_module, "_LOOK_UP_S", 0.01)
    yield (made := Rig(context, server))
    if made.running:
        made.stop()
