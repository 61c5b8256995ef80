"""Who may call what. The table is written out, so that a new route fails here until it is entered."""

import re

import pytest
from calling import LONDON, answer, audited, bearer, refusal
from fastapi.routing import iter_route_contexts
from starlette.testclient import TestClient
from throttled import per_hour

from upandabout.web import rates
from upandabout.web.app import create_app

H = "/api/homes/{home_id}"
READ, CARE, FEED, ADMINISTRATOR = {"carer", "viewer"}, {"carer"}, {"feed"}, set()
OTHERS_ALLOWED = {
    "GET /api/openapi.json": READ,
    "GET /api/service": ADMINISTRATOR,
    "PATCH /api/service/options": ADMINISTRATOR,
    "POST /api/service/test-heartbeat": ADMINISTRATOR,
    "GET /api/tokens": ADMINISTRATOR,
    "POST /api/tokens": ADMINISTRATOR,
    "DELETE /api/tokens/{token_id}": ADMINISTRATOR,
    "GET /api/audit": ADMINISTRATOR,
    "GET /api/homes": READ,
    "POST /api/homes": ADMINISTRATOR,
    f"GET {H}": READ,
    f"PATCH {H}": ADMINISTRATOR,
    f"GET {H}/export": ADMINISTRATOR,
    f"GET {H}/days": READ,
    f"GET {H}/alerts": READ,
    f"GET {H}/incidents": READ,
    f"GET {H}/incidents/{{incident_id}}": READ,
    f"POST {H}/incidents/{{incident_id}}/acknowledge": CARE,
    f"POST {H}/incidents/{{incident_id}}/outcome": CARE,
    f"POST {H}/test-message": CARE,
    f"GET {H}/contacts": READ,
    f"POST {H}/contacts": ADMINISTRATOR,
    f"PATCH {H}/contacts/{{contact_id}}": ADMINISTRATOR,
    f"DELETE {H}/contacts/{{contact_id}}": ADMINISTRATOR,
    f"GET {H}/feeds": READ,
    f"POST {H}/feeds": ADMINISTRATOR,
    f"DELETE {H}/feeds/{{feed_id}}": ADMINISTRATOR,
    f"PUT {H}/away": CARE,
    f"DELETE {H}/away": CARE,
    f"GET {H}/visits": READ,
    f"PUT {H}/visits": CARE,
    f"POST {H}/readings": FEED,
    f"POST {H}/history": ADMINISTRATOR,
    f"PUT {H}/history": ADMINISTRATOR,
    f"DELETE {H}": ADMINISTRATOR,
}
NO_BEARER = {"GET /health", "GET /ack/{secret:path}", "HEAD /ack/{secret:path}", "POST /ack/{secret:path}"}


def unread():
    pytest.fail("the body was read")
    yield b""


def called(client, route, headers, home_id=1, content=None):
    method, path = route.replace("{home_id}", str(home_id)).split()
    return client.request(method, re.sub(r"\{\w+\}", "99", path), headers=headers, content=content)


def test_every_route_with_every_role_and_with_none(api, context, home, tmp_path, monkeypatch):
    routes = iter_route_contexts(api.app.routes)
    assert {f"{method} {r.path}" for r in routes for method in r.methods} == OTHERS_ALLOWED.keys() | NO_BEARER
    api.post("/api/homes", json={"name": "Next door", "settings": LONDON})
    monkeypatch.setattr(rates, "FAILURES", per_hour(1000))
    tokens = {role: bearer(context, role, 1) for role in ("carer", "viewer", "feed")}
    with TestClient(create_app(context, tmp_path)) as client:
        for route, allowed in OTHERS_ALLOWED.items():
            for nobody in ({}, {"Authorization": "Bearer upa_wrong"}):
                assert refusal(called(client, route, nobody, content=unread()), 401)
            for role, token in tokens.items():
                if role in allowed:
                    assert called(client, route, token).status_code in (200, 404, 422), (route, role)
                    assert "no such home" not in called(client, route, token).text[:80]
                else:
                    assert refusal(called(client, route, token, content=unread()), 403), (route, role)
                if "{home_id}" in route:
                    other, absent = (called(client, route, token, number, unread()) for number in (2, 3))
                    assert other.status_code == (404 if role in allowed else 403)
                    assert (other.status_code, other.text) == (absent.status_code, absent.text)
            assert called(api, route, {}).status_code in (200, 204, 404, 422), route


def test_unknown_paths_need_a_token_too(api):
    for path in ("/", "/docs", "/redoc", "/openapi.json", "/health/", "/api/nothing", "/ack"):
        response = api.get(path, headers={"Authorization": ""})
        assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert refusal(api.get(path), 404)


def test_a_carer_lists_only_their_home_and_reaches_no_other_homes_rows(api, context, home):
    api.post("/api/homes", json={"name": "Next door", "settings": LONDON})
    api.post("/api/homes/2/contacts", json={"name": "Son", "addresses": ["json://127.0.0.1:9"]})
    incident = answer(api.post("/api/homes/2/test-message"), 202)["id"]
    carer = bearer(context, "carer", 1)
    listed = answer(api.get("/api/homes", headers=carer))
    assert ([own["name"] for own in listed["items"]], listed["total"]) == (["Mum"], 1)
    assert refusal(api.get(f"{home}/incidents/{incident}", headers=carer), 404)
    assert refusal(api.post(f"{home}/incidents/{incident}/acknowledge", headers=carer), 404)
    assert refusal(api.post(f"{home}/test-message", json={"contact_id": 1}, headers=carer))


def test_a_token_is_shown_once_and_ends_when_revoked(api, home):
    issued = answer(api.post("/api/tokens", json={"name": "Daughter", "role": "viewer", "home_id": 1}), 201)
    token = {"Authorization": f"bearer {issued['secret']}"}
    assert answer(api.get(home, headers=token))["name"] == "Mum"
    assert issued["secret"] not in api.get("/api/tokens").text + api.get("/api/audit").text
    assert [own["name"] for own in answer(api.get("/api/tokens?home_id=1"))["items"]] == ["Daughter"]
    assert api.delete(f"/api/tokens/{issued['id']}").status_code == 204
    assert refusal(api.get(home, headers=token), 401)
    assert "last administrator" in refusal(api.delete("/api/tokens/1"))
    assert "one home" in refusal(api.post("/api/tokens", json={"name": "Plug", "role": "feed"}))


def test_strangers_are_slowed_and_lock_nobody_out(context, tmp_path, monkeypatch):
    monkeypatch.setattr(rates, "FAILURES", per_hour(3))
    with TestClient(create_app(context, tmp_path)) as client:
        tries = [client.get("/api/homes", headers={"Authorization": "Bearer upa_x"}) for _ in range(5)]
        assert [response.status_code for response in tries] == [401, 401, 401, 429, 429]
        assert int(tries[-1].headers["Retry-After"]) > 0
        assert answer(client.get("/api/homes", headers=bearer(context, "administrator")))["total"] == 0


def test_each_token_has_a_rate_of_its_own(context, home, tmp_path, monkeypatch):
    monkeypatch.setattr(rates, "OTHER_TOKENS", per_hour(2))
    eager, calm = bearer(context, "viewer", 1), bearer(context, "viewer", 1)
    with TestClient(create_app(context, tmp_path)) as client:
        statuses = [client.get(home, headers=token).status_code for token in (eager, eager, eager, calm)]
    assert statuses == [200, 200, 429, 200]


def test_looks_are_audited_once_an_hour(api, context, home):
    viewer = bearer(context, "viewer", 1, "Daughter")
    for minutes, path in (
        (0, home),
        (1, f"{home}/days"),
        (58, "/api/homes"),
        (1, f"{home}/incidents"),
        (1, home),
    ):
        context.clock.set(context.now() + 60 * minutes)
        answer(api.get(path, headers=viewer))
    assert audited(api, 1).count(("Daughter", "looked")) == 2


def test_every_answer_has_the_protective_headers(api):
    for response in (
        api.get("/health"),
        api.get("/x"),
        api.get("/ack/x"),
        api.get("/x", headers={"Authorization": ""}),
    ):
        assert response.headers["Cache-Control"] == "no-store"
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert response.headers["Referrer-Policy"] == "no-referrer"
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
