"""The live monitor under load: whether it keeps up, how soon alerts leave, and its memory.

    python benchmarks/live.py [--homes 1000] [--minutes 15] [--feed mqtt|http] [--postgresql]

Each home has three plugs that report every 10 seconds, and 30 days of history. A tenth of the homes go still,
with deadlines spread over the run. The broker, the mail server and the plugs run on the same computer.
"""

import argparse
import datetime as dt
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import httpx
import numpy as np
from paho.mqtt import client as mqtt
from sqlalchemy import func, select

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from monitored import judged, rows
from servers import Broker, MailServer, Postgresql, eventually
from serving import SILENCE, Monitor

from upandabout.model.settings import Settings
from upandabout.service.archive import file_reports
from upandabout.service.context import Context
from upandabout.service.homes import add_home
from upandabout.service.intake import Batch, admit
from upandabout.service.reports import LAYOUT, reports_from
from upandabout.service.store.homes import Arrival, Block, Home
from upandabout.service.store.incidents import Contact, Incident
from upandabout.service.tokens import issue_token

DAY, STEP, HISTORY_DAYS = 86_400, 10, 30
PLUGS = {"kettle": 2800, "microwave": 1200, "fridge": 90}


class Household:
    def __init__(self, number, start):
        self.number, self.start, self.random = number, start, np.random.default_rng(number)
        self.uses = {}

    def plan(self, until, last_use, longest_rest):
        for plug in ("kettle", "microwave"):
            starts = self.start + np.cumsum(self.random.integers(1800, longest_rest, 2000))
            self.uses[plug] = starts[starts < min(until, last_use - 600)]
        self.uses["kettle"] = np.append(self.uses["kettle"], last_use)

    def watts(self, plug, times):
        if plug == "fridge":
            running = (times + 97 * self.number) % 3000 < 1200
        else:
            starts = self.uses[plug]
            running = starts.searchsorted(times, "right") > starts.searchsorted(times - 150, "right")
        return np.round(running * PLUGS[plug] * (1 + 0.02 * np.sin(times)), 1)


def file_history(context, household, times):
    batches = [Batch(household.id, plug, reports_from(times, household.watts(plug, times))) for plug in PLUGS]
    with context.store.write() as session:
        admit(session, context.now(), batches)
        by_channel = {batch.channel: batch.reports for batch in batches}
        file_reports(session, context.now(), session.get(Home, household.id), by_channel)


def set_up(monitor, mail, homes, seconds):
    """The learnt weeks first, which takes long; then the last hours, which fix the deadlines."""
    context, began = Context(monitor.store), int(time.time()) // STEP * STEP
    households = [Household(number, began - HISTORY_DAYS * DAY) for number in range(homes)]
    recent = began - 3 * 3600
    for household in households:
        with context.store.write() as session:
            settings = Settings("Europe/London", longest_silence_hours=SILENCE / 3600)
            household.id = add_home(session, began, f"Home {household.number}", settings).id
            address = mail.address(f"home{household.id}")
            session.add(Contact(home_id=household.id, position=1, name="Contact", addresses=(address,)))
            _, household.token = issue_token(session, began, "set-up", "plugs", "feed", household.id)
        household.plan(recent, recent - 200, 10 * 3600)
        weeks, last_day = np.arange(household.start, recent - DAY, 60), np.arange(recent - DAY, recent, STEP)
        file_history(context, household, np.append(weeks, last_day))
        judged(Context(monitor.store, lambda: recent), household.id)
    now = int(time.time()) // STEP * STEP
    first_due = now + 45 + homes // 12
    for household in households:
        is_still = household.number % 10 == 0
        due = first_due + (seconds - 60) * household.number // homes
        household.start = recent
        household.plan(now + DAY, due - SILENCE if is_still else now + DAY, 5400)
        file_history(context, household, np.arange(recent, now, STEP))
        judged(context, household.id)
    return households


def over_mqtt(monitor, households, stack):
    stack.callback((broker := Broker()).remove)
    for household in households:
        plugs = [{"channel": plug, "preset": "tasmota", "device": f"{plug}{household.id}"} for plug in PLUGS]
        monitor.post(f"/homes/{household.id}/feeds", {"kind": "mqtt", "url": broker.url, "channels": plugs})
    eventually(lambda: monitor.is_connected(households[-1].id), 60)
    client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2)
    client.connect("127.0.0.1", broker.port)
    client.loop_start()

    def send(household, at, watts):
        stamp = dt.datetime.fromtimestamp(at, dt.UTC).isoformat()
        for plug, power in watts.items():
            payload = {"Time": stamp, "ENERGY": {"Power": power, "Voltage": 238, "Factor": 1.0}}
            client.publish(f"tele/{plug}{household.id}/SENSOR", json.dumps(payload))

    return send


def over_http(monitor, households, stack):
    api = stack.enter_context(httpx.Client(base_url=monitor.api.base_url, trust_env=False, timeout=60))
    threads = stack.enter_context(ThreadPoolExecutor(8))

    def send(household, at, watts):
        body = {"readings": [{"channel": plug, "time": at, "watts": power} for plug, power in watts.items()]}
        headers = {"Authorization": f"Bearer {household.token}"}
        threads.submit(api.post, f"/api/homes/{household.id}/readings", json=body, headers=headers)

    return send


def stored_count(monitor):
    with monitor.store.read() as session:
        waiting = session.scalar(select(func.sum(func.length(Arrival.reports)))) or 0
        return int(session.scalar(select(func.sum(Block.rows)))) + int(waiting) // LAYOUT.itemsize


def usage(pid):
    """Resident and peak megabytes, and seconds of processor time."""
    status = dict(line.split(":") for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    ticks = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    return *(int(status[key].split()[0]) // 1024 for key in ("VmRSS", "VmHWM")), sum(map(int, ticks)) / 100


def run(monitor, pid, households, send, seconds):
    """Gives the number of readings sent."""
    began, sent, (_, _, cpu) = time.time(), 0, usage(pid)
    print("minute  resident MB  share of a core  longest since a home was judged, s")
    for round_ in range(seconds // STEP):
        for household in households:
            time.sleep(max(began + STEP * (round_ + household.number / len(households)) - time.time(), 0))
            at = np.array(int(time.time()))
            send(household, int(at), {plug: float(household.watts(plug, at)) for plug in PLUGS})
            sent += len(PLUGS)
        with monitor.store.read() as session:
            oldest = session.scalar(select(func.min(Home.judged_at)))
        if round_ % 6 == 5:
            before, (resident, _, cpu) = cpu, usage(pid)
            print(
                f"{round_ // 6 + 1:6} {resident:12} {(cpu - before) / 60:16.2f} {time.time() - oldest:8.0f}",
                flush=True,
            )
    return sent


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--homes", type=int, default=1000)
    parser.add_argument("--minutes", type=int, default=15)
    parser.add_argument("--feed", choices=["mqtt", "http"], default="mqtt")
    parser.add_argument("--postgresql", action="store_true")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder, url = Path(stack.enter_context(tempfile.TemporaryDirectory())), None
        stack.callback((mail := MailServer()).stop)
        if options.postgresql:
            stack.callback((server := Postgresql()).remove)
            url = server.new_database()
        monitor = stack.enter_context(closing(Monitor(folder, url)))
        households = set_up(monitor, mail, options.homes, 60 * options.minutes - options.homes // 12)
        serving = stack.enter_context(
            subprocess.Popen([sys.executable, "-m", "upandabout", *monitor.arguments])
        )
        stack.callback(serving.terminate)
        eventually(lambda: monitor.health() == 200, 60)
        send = {"mqtt": over_mqtt, "http": over_http}[options.feed](monitor, households, stack)
        before = stored_count(monitor)
        sent = run(monitor, serving.pid, households, send, 60 * options.minutes)
        time.sleep(3)

        deadlines = {own.home_id: own.raised_at for own in rows(Context(monitor.store), Incident)}
        told = {own.id: mails[0] for own in households if (mails := mail.to(f"home{own.id}"))}
        still = {own.id for own in households[::10]}
        late = sorted(told[home_id].received_at - deadlines[home_id] for home_id in still & told.keys())
        print(f"{stored_count(monitor) - before:,} of {sent:,} readings were stored 3 s after the last")
        others = Counter(told[home_id]["Subject"].partition(": ")[2] for home_id in told.keys() - still)
        print(
            f"{len(late)} of {len(still)} still homes alerted; others were sent {dict(others) or 'nothing'}"
        )
        print(f"deadline to mail received: median {statistics.median(late):.1f} s, worst {late[-1]:.1f} s")
        print(f"peak memory: {usage(serving.pid)[1]} MB")
        serving.terminate()
        serving.wait()


if __name__ == "__main__":
    main()
