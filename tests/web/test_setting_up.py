"""Contacts, feeds, the service's options and its description."""

import re

import pytest
from calling import answer, audited, refusal
from monitored import rows
from outside import WebServer

from upandabout.service import contacts
from upandabout.service.context import FeedState
from upandabout.service.feeds.kinds import config_of
from upandabout.service.health import VITAL_JOBS
from upandabout.service.options import ServiceOptions
from upandabout.service.store.homes import Feed
from upandabout.service.store.incidents import Contact
from upandabout.web.api.service import ShownOptions

SECRET = "hunter2hunter2"
ADDRESS = f"json://user:{SECRET}@127.0.0.1:9/{SECRET}"


def chain(api, home):
    return [(own["position"], own["name"]) for own in answer(api.get(f"{home}/contacts"))["items"]]


def test_the_chain_keeps_its_order(api, context, home):
    for name, position in (("b", None), ("c", 99), ("a", 1)):
        answer(
            api.post(f"{home}/contacts", json={"name": name, "addresses": [ADDRESS], "position": position}),
            201,
        )
    assert chain(api, home) == [(1, "a"), (2, "b"), (3, "c")]
    answer(api.patch(f"{home}/contacts/3", json={"position": 3}))
    answer(api.patch(f"{home}/contacts/1", json={"name": "B"}))
    assert chain(api, home) == [(1, "B"), (2, "c"), (3, "a")]
    assert api.delete(f"{home}/contacts/2").status_code == 204
    assert chain(api, home) == [(1, "B"), (2, "a")]
    assert [own.addresses for own in rows(context, Contact)] == [(ADDRESS,)] * 2
    assert SECRET not in api.get(f"{home}/contacts").text + api.get("/api/audit").text


def test_a_contact_must_be_reachable(api, home, monkeypatch):
    assert "could not be reached" in refusal(api.post(f"{home}/contacts", json={"name": "Son"}))
    answer(api.post(f"{home}/contacts", json={"name": "Son", "telegram_id": 5}), 201)
    assert any("no bot" in caution for caution in answer(api.get(home))["cautions"])
    assert "could not be reached" in refusal(api.patch(f"{home}/contacts/1", json={"telegram_id": None}))
    monkeypatch.setattr(contacts, "MOST_CONTACTS", 1)
    assert "at most 1" in refusal(api.post(f"{home}/contacts", json={"name": "Niece", "telegram_id": 6}))


@pytest.mark.parametrize(
    "config",
    [
        {
            "kind": "home_assistant",
            "url": "http://127.0.0.1:9",
            "token": SECRET,
            "channels": [{"power": "sensor.kettle_power"}],
        },
        {
            "kind": "mqtt",
            "url": "mqtt://127.0.0.1:9",
            "user": "monitor",
            "password": SECRET,
            "discovery": True,
        },
    ],
    ids=lambda config: config["kind"],
)
def test_a_feed_keeps_its_secret(api, context, home, config):
    added = api.post(f"{home}/feeds", json=config)
    assert answer(added, 201)["connected"] is False
    assert SECRET in config_of(rows(context, Feed)[0]).model_dump_json()
    assert "already" in refusal(api.post(f"{home}/feeds", json=config))
    context.feed_states[1] = FeedState(False, "it refused")
    listed = api.get(f"{home}/feeds")
    assert answer(listed)["items"][0]["problem"] == "it refused"
    assert "Feed 1 is not connected." in answer(api.get(home))["cautions"]
    assert SECRET not in added.text + listed.text + api.get("/api/audit").text
    assert api.delete(f"{home}/feeds/1").status_code == 204
    assert rows(context, Feed) == []


def test_health_follows_the_vital_jobs(api, context, home):
    assert answer(api.get("/health", headers={"Authorization": ""}), 503) == {"status": "failing"}
    for job in VITAL_JOBS:
        context.health.worked(job)
    context.health.failed("heartbeat", "no answer")
    assert answer(api.get("/health")) == {"status": "ok"}
    service = answer(api.get("/api/service"))
    assert (service["problems"], service["counts"]["homes"]) == ({"heartbeat": "no answer"}, 1)
    assert re.search("No heartbeat_url.*1 home with no contacts", " ".join(service["cautions"]))
    with context.store.write() as session:
        session.connection().exec_driver_sql("DROP TABLE installation")
    assert answer(api.get("/health"), 503) == {"status": "failing"}


def test_options_are_merged_and_their_secrets_only_written(api):
    assert ShownOptions.model_fields.keys() == ServiceOptions.model_fields.keys()
    assert "heartbeat_url" in refusal(api.post("/api/service/test-heartbeat"))
    watcher = WebServer()
    try:
        secrets = {"heartbeat_url": f"{watcher.url}/{SECRET}", "telegram_token": f"1:{SECRET}"}
        first = api.patch("/api/service/options", json=secrets)
        second = answer(
            api.patch("/api/service/options", json={"keep_readings_days": 30, "telegram_token": None})
        )
        assert (second["keep_readings_days"], second["telegram_token"]) == (30, None)
        assert answer(api.post("/api/service/test-heartbeat")) == {"delivered": True, "problem": None}
        assert [request.path for request in watcher.requests] == [f"/{SECRET}"]
        watcher.status = 500
        failed = api.post("/api/service/test-heartbeat")
    finally:
        watcher.stop()
    assert answer(failed)["delivered"] is False
    assert SECRET not in first.text + failed.text + api.get("/api/service").text + api.get("/api/audit").text
    assert audited(api).count(("administrator", "changed the options")) == 2


def test_the_description_is_whole(api):
    response = api.get("/api/openapi.json")
    document = answer(response)
    assert set(re.findall(r'"\$ref":"#/components/schemas/([^"]+)"', response.text)) <= set(
        document["components"]["schemas"]
    )
    assert "$defs" not in response.text
    assert "HTTPValidationError" not in response.text
    assert document["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    assert "security" not in document["paths"].pop("/health")["get"]
    for path in document["paths"].values():
        for call in path.values():
            assert (call["security"], call["x-roles"][0]) == ([{"token": []}], "administrator")
            assert all(own.get("content") for status, own in call["responses"].items() if status != "204")
