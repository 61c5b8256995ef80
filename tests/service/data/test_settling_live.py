"""Settling keeps its contract, so the judge finds the same however the reports were cut up."""

import numpy as np
import pytest
from monitored import hand_in, judged, new_home, rows
from reporting_devices import SETTINGS, START, drawn, during, in_separate_messages, moment, reported

from upandabout.model.clock import DAY, HOUR
from upandabout.model.settings import Settings
from upandabout.service.archive import stored_reports
from upandabout.service.intake import Batch
from upandabout.service.judging.settling import LOOKS_BACK, REACHES_BACK, settled
from upandabout.service.reports import reports_from
from upandabout.service.store.homes import JudgedDay, RaisedAlert


def unruly(random, days=3):
    """A device with every fault, and uses that crowd round midnight, where the judge saves its state."""
    starts = np.append(random.integers(0, days * DAY, 8 * days), np.arange(1, days) * DAY - 200)
    runs = [(START + start, random.choice([90, 130, 9000]), random.choice([60, 2800])) for start in starts]
    watts = drawn(*runs, standby=random.choice([0, 2, 25]), days=days)
    every, tick, counted_every = (random.choice(some) for some in ([60, 300], [1, 10, 100], [1, 1, 3600]))
    reports = reported(watts, every, tick, 200, counted_every)

    def sometimes():
        start = START + random.integers(days * DAY)
        return during(reports, start, start + random.choice([300, 1200, 2 * HOUR, 8 * HOUR]))

    for _ in range(days):
        reports["counter_wh"][sometimes()] = 0
        reports["counter_wh"][sometimes()] = np.nan
        reports["relay"][sometimes()] = 0
        reports["relay"][sometimes()] = 1
        reports["watts"][sometimes()] = np.nan
        reports["watts"][sometimes()] = 2000
        reports = reports[~sometimes()]
    if random.random() < 0.25:
        reports["watts"] = np.nan
    return in_separate_messages(reports, random.choice([-3, 0, 3]))


@pytest.mark.parametrize(
    ("name", "interval"), [("kettle", 0), ("mains", 0), ("kettle", 1800), ("mains", 1800)]
)
def test_a_reading_depends_only_on_the_reports_near_it(name, interval):
    random = np.random.default_rng(interval + len(name))
    for _ in range(15):
        reports = unruly(random)
        if interval:
            reports["spot_watts"], reports["watts"] = reports["watts"], np.nan
        whole = settled(name, reports, interval, START + 4 * DAY, SETTINGS).series
        assert (np.diff(whole.times) > 0).all()
        for start in START + random.integers(3 * DAY, size=8):
            end = start + random.integers(1, 3 * HOUR)
            near = reports[during(reports, start - LOOKS_BACK - interval, end + REACHES_BACK)]
            part = settled(name, near, interval, end + REACHES_BACK, SETTINGS).series.known_within(start, end)
            np.testing.assert_array_equal(part.times, whole.known_within(start, end).times)
            np.testing.assert_array_equal(part.watts, whole.known_within(start, end).watts)


def test_any_chunking_gives_the_same_alerts_and_days(context):
    random, end = np.random.default_rng(0), START + 5 * DAY
    channels = {name: unruly(random, 5) for name in ("kettle", "cooker", "tv")}
    midnights = START + np.arange(1, 5) * DAY
    cuts = np.concatenate([START + random.integers(5 * DAY, size=8), midnights + 1, midnights + 150])

    def findings(stops):
        context.clock.set(since := START - 10)
        home_id = new_home(context)
        for stop in stops:
            context.clock.set(stop)
            parts = {name: own[during(own, since, stop + 1)] for name, own in channels.items()}
            hand_in(context, [Batch(home_id, name, part) for name, part in parts.items()])
            outlook, since = judged(context, home_id).outlook, stop + 1
        alerts = rows(context, RaisedAlert, RaisedAlert.home_id == home_id)
        days = [row.day for row in rows(context, JudgedDay, JudgedDay.home_id == home_id)]
        return [(a.kind, a.channel, a.raised_at, a.cleared_at, a.message) for a in alerts], days, outlook

    at_once = findings([end])
    assert at_once[0]
    assert findings([*sorted(cuts.tolist()), end]) == at_once


def test_a_live_meter_continues_a_suppliers_half_hours(context):
    context.clock.set(moment("12:00"))
    home_id = new_home(context)
    history = reports_from(np.arange(START, moment("06:30"), 1800), 111)
    live = reported(drawn((moment("07:10"), 180, 3200), (moment("10:00"), 900, -500), standby=200), 10)
    live = live[
        during(live, moment("06:00"), moment("10:45")) & ~during(live, moment("08:05"), moment("09:00"))
    ]
    receipts = hand_in(context, [Batch(home_id, "mains", history, 1800), Batch(home_id, "mains", live)])
    assert [receipt.refusal for receipt in receipts] == [None, None]
    judged(context, home_id)
    with context.store.read() as session:
        stored = stored_reports(session, home_id, START, context.now())["mains"]
    means = settled("mains", stored, 1800, context.now(), SETTINGS).series
    expected = {"06:00": 111, "06:30": 200, "07:00": 500, "07:30": 200, "09:00": 200, "09:30": 200}
    expected |= {"10:00": 100, "10:30": 200}
    assert dict(zip(means.times[12:].tolist(), means.watts[12:], strict=True)) == {
        moment(clock): watts for clock, watts in expected.items()
    }


def test_intervals_keep_to_the_homes_clock():
    live = reports_from(START + np.arange(0, 3 * HOUR, 10))
    live["spot_watts"] = 200
    means = settled("mains", live, HOUR, START + DAY, Settings("Asia/Kolkata")).series
    assert (means.times - START).tolist() == [1800, 5400]
