import asyncio

import pytest
from calling import LONDON, answer, refusal
from starlette.requests import Request

from upandabout.web import bodies
from upandabout.web.api import homes
from upandabout.web.errors import RefusedError

JSON = {"Content-Type": "application/json"}


def test_bodies_that_are_not_usable_json(api):
    for body in (b"{", b"\xff\xfe", b"[" * 100_000, b'{"name": "\\ud800"}', b'{"name": NaN}'):
        assert "not JSON" in refusal(api.post("/api/homes", content=body, headers=JSON))
    assert "Content-Type" in refusal(api.post("/api/homes", data={"name": "Mum"}), 415)
    assert "JSON object" in refusal(api.post("/api/homes", json=[1]))
    assert "missing" in refusal(api.post("/api/homes"))


def test_large_bodies_whether_declared_or_chunked(api):
    for body in (b" " * (bodies.MEBIBYTE + 1), iter([b" " * bodies.MEBIBYTE, b" "])):
        assert "1 MiB" in refusal(api.post("/api/homes", content=body, headers=JSON), 413)


def test_a_body_that_stops_arriving(monkeypatch):
    monkeypatch.setattr(bodies, "PATIENCE_S", 0.01)

    async def first_chunk():
        return await anext(
            bodies.chunks_of(Request({"type": "http", "headers": []}, asyncio.Event().wait), 10)
        )

    with pytest.raises(RefusedError, match="408"):
        asyncio.run(first_chunk())


def test_an_error_repeats_no_secret(api, home):
    secret = "hunter2hunter2"
    for method, path, body in (
        ("POST", f"{home}/contacts", {"addresses": [f"json://user:{secret}@127.0.0.1"]}),
        ("POST", f"{home}/contacts", {"name": "Son", "addresses": [f"nonsense://{secret}"]}),
        ("POST", f"{home}/contacts", {"name": "Son", "addresses": secret}),
        (
            "POST",
            f"{home}/feeds",
            {"kind": "home_assistant", "url": f"http://a:{secret}@127.0.0.1", "token": secret},
        ),
        ("POST", f"{home}/feeds", {"kind": "mqtt", "url": f"nonsense://a:{secret}@127.0.0.1"}),
        ("POST", f"{home}/feeds", {"kind": secret}),
        ("PATCH", "/api/service/options", {"telegram_token": secret}),
        ("PATCH", "/api/service/options", {"heartbeat_url": f"ftp://127.0.0.1/{secret}"}),
    ):
        assert secret not in refusal(api.request(method, path, json=body))


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
def test_what_a_database_would_choke_on(api, home):
    assert "control character" in refusal(api.post("/api/homes", json={"name": "a\0b", "settings": LONDON}))
    assert refusal(api.get(f"/api/homes/{2**64}"))
    assert refusal(api.get(f"/api/audit?offset={2**64}"))
    assert refusal(api.post("/api/tokens", json={"name": "Plug", "role": "feed", "home_id": 2**64}))
    assert refusal(api.post(f"{home}/contacts", json={"name": "Son", "telegram_id": 2**64}))
    assert answer(api.patch(home, json={"settings": {"activities": {"tv": "a\0b"}}}))
    assert answer(api.post(f"{home}/readings", json={"readings": [{"channel": "a\0b", "watts": 1}]}))
    assert answer(api.get(f"{home}/days"))["total"] == 0
    assert answer(api.get("/api/service"))["counts"]["waiting_batches"] == 1
    assert api.get("/ack/a%00b").status_code == 404


def test_a_fault_shows_no_traceback(api, home, monkeypatch, caplog):
    monkeypatch.setattr(homes, "status_of", lambda home, now: 1 / 0)
    assert refusal(api.get(home), 500) == "the service has a fault; its log says more"
    assert "ZeroDivisionError" in caplog.text
