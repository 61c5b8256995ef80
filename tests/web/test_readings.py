import asyncio
import datetime as dt
import json
import math

import httpx
import pytest
from calling import LONDON, answer, bearer, refusal
from monitored import rows

from upandabout.service.archive import file_arrivals, stored_reports
from upandabout.service.feeds import posted
from upandabout.service.intake import Receipt
from upandabout.service.store.homes import Arrival, Channel, Home
from upandabout.web.api import readings

NOW = int(dt.datetime(2026, 1, 15, 8, tzinfo=dt.UTC).timestamp())


@pytest.fixture
def post(api, context, home):
    context.clock.set(NOW)
    feed = bearer(context, "feed", 1)
    return lambda *each, **rest: api.post(f"{home}/readings", json={"readings": each, **rest}, headers=feed)


def stored(context, *fields, channel="kettle", home_id=1):
    with context.store.write() as session:
        file_arrivals(session, NOW, session.get(Home, home_id))
        reports = stored_reports(session, home_id, 0, 2 * NOW)[channel]
    return [
        tuple(None if math.isnan(own[name]) else own[name] for name in ("at", *fields)) for own in reports
    ]


def test_each_way_to_give_a_time(post, context):
    receipt = post(
        {
            "channel": "Kettle",
            "time": "2026-01-15T07:30:04Z",
            "watts": 2875,
            "energy_kwh": 41.25,
            "relay": True,
        },
        {"channel": "kettle", "time": "2026-01-15T08:40:00.9+01:00", "watts": 1, "energy_kwh": None},
        {"channel": "kettle", "time": NOW - 60.5, "relay": False},
        {"channel": "kettle", "watts": -3},
        {"channel": "kettle", "time": 9, "watts": 2800},
        {"channel": "kettle", "time": NOW + 3600, "watts": 2800},
    )
    assert answer(receipt) == {"accepted": 4, "too_old": 1, "in_the_future": 1}
    assert stored(context, "watts", "counter_wh", "relay") == [
        (NOW - 1796, 2875, 41_250, 1),
        (NOW - 1200, 1, None, None),
        (NOW - 61, None, None, 0),
        (NOW, -3, None, None),
    ]


def test_a_suppliers_half_hours(post, context):
    first, second = {"time": NOW - 3600, "interval_kwh": 0.3}, {"time": NOW - 1800, "watts": 150}
    answer(post(*({"channel": "mains"} | own for own in (first, second)), interval_s=1800))
    assert stored(context, "watts", channel="mains") == [(NOW - 3600, 600), (NOW - 1800, 150)]
    assert [own.interval_s for own in rows(context, Channel)] == [1800]


def test_one_bad_reading_refuses_them_all(post, context):
    good = {"channel": "toaster", "time": NOW, "watts": 1}
    for reading, interval_s, words in (
        (
            {"time": "2026-01-15T07:30:04", "watts": 1},
            0,
            "readings #2.time: has no offset, so it is ambiguous",
        ),
        ({"time": "yesterday", "watts": 1}, 0, "readings #2.time"),
        ({"watts": True}, 0, "number"),
        ({"watts": 1e300}, 0, "less than"),
        ({"power": 1}, 0, "not a known key"),
        ({"watts": None}, 0, "says nothing"),
        ({"interval_kwh": 1}, 0, "needs interval_s"),
        ({"watts": 1}, 1800, "time of its start"),
        ({"time": NOW, "energy_kwh": 0.3}, 1800, "interval_kwh"),
        ({"time": NOW, "watts": 1}, 86_400, "3600"),
        ({"channel": " ", "watts": 1}, 0, "channel's name"),
    ):
        assert words in refusal(post(good, {"channel": "kettle"} | reading, interval_s=interval_s))
    assert "second with no time" in refusal(post(*[{"channel": "kettle", "watts": 1}] * 2))
    assert "200 channels" in refusal(post(*({"channel": str(number), "watts": 1} for number in range(201))))
    assert rows(context, Arrival) == rows(context, Channel) == []


def test_the_largest_batch_and_beyond(api, post, home):
    reading = {"channel": "kettle", "watts": 1, "energy_kwh": 1, "relay": True}
    assert answer(post(*(reading | {"time": NOW - ago} for ago in range(100_000))))["accepted"] == 100_000
    assert "100,000" in refusal(
        api.post(f"{home}/readings", content=b'{"readings": [' + b"0," * 10**6 + b"0]}")
    )
    assert "recursion" in refusal(api.post(f"{home}/readings", content=b"[" * 1000))
    assert refusal(api.post(f"{home}/readings", content=b" " * (readings.MOST_BYTES + 1)), 413)


def test_large_bodies_cannot_pile_up(api, post, home, monkeypatch):
    monkeypatch.setattr(readings, "_MOST_BYTES_HELD_FOR_A_HOME", 150_000)
    body = b'{"readings": []}'.ljust(100_000)

    async def overlapping():
        begun, finish = asyncio.Event(), asyncio.Event()

        async def slowly():
            yield body
            begun.set()
            await finish.wait()

        async with in_process(api) as client:
            first = asyncio.create_task(client.post(f"{home}/readings", content=slowly()))
            await begun.wait()
            second = await client.post(f"{home}/readings", content=body)
            finish.set()
            return await first, second, await client.post(f"{home}/readings", content=body)

    assert [response.status_code for response in asyncio.run(overlapping())] == [200, 429, 200]


def in_process(api):
    return httpx.AsyncClient(
        transport=httpx.ASGITransport(api.app), base_url=api.base_url, headers=api.headers
    )


def test_posts_that_share_a_commit_succeed_or_fail_alone(api, context, post):
    api.post("/api/homes", json={"name": "Next door", "settings": LONDON})

    def batches(home_id, *channels):
        body = json.dumps({"readings": [{"channel": name, "watts": 1} for name in channels]})
        return posted.batches_in(body.encode(), home_id, NOW)

    receipts = posted.accept_posts(context, [batches(1, "tv"), batches(2, "lamp", " "), batches(2, "a", "b")])
    assert (receipts[0], bool(receipts[1].refusal), receipts[2]) == (Receipt(1), True, Receipt(2))
    assert [(own.home_id, own.channel) for own in rows(context, Arrival)] == [(1, "tv"), (2, "a"), (2, "b")]


def test_many_at_once_each_get_their_own_receipt(api, context, post, home):
    def body(count):
        return {
            "readings": [{"channel": f"plug{count}", "time": NOW - ago, "watts": 1} for ago in range(count)]
        }

    async def together():
        async with in_process(api) as client:
            return await asyncio.gather(
                *(client.post(f"{home}/readings", json=body(count)) for count in range(30))
            )

    assert [answer(response)["accepted"] for response in asyncio.run(together())] == list(range(30))
    assert len(rows(context, Arrival)) == 29


def test_a_database_that_cannot_be_written_to(post, context, monkeypatch):
    monkeypatch.setattr("upandabout.service.store.database._PATIENCE_S", 0.01)
    with context.store.write():
        response = post({"channel": "kettle", "watts": 1})
    assert refusal(response, 503)
    assert response.headers["Retry-After"] == "5"
    assert answer(post({"channel": "kettle", "watts": 1}))["accepted"] == 1
