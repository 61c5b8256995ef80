"""Answering an incident, by the API and by a message's link."""

import pytest
from calling import answer, audited, bearer, refusal
from monitored import judged, rows
from starlette.testclient import TestClient

from upandabout.service.incidents.job import Incidents
from upandabout.service.messages.links import LINK_LASTS, make_link
from upandabout.service.store.access import AuditEntry
from upandabout.service.store.incidents import Incident

SON = "<b>Son</b>"


@pytest.fixture
def incident(api, context, home):
    """The path of one that is open, since no readings have ever come."""
    answer(api.post(f"{home}/contacts", json={"name": SON, "addresses": ["json://127.0.0.1:9"]}), 201)
    context.clock.set(context.now() + 12 * 3600)
    judged(context, 1)
    Incidents(context).step()
    return f"{home}/incidents/1"


@pytest.fixture
def link(context, incident):
    with context.store.write() as session:
        return f"/ack/{make_link(session, context.now(), 1, 1)}"


@pytest.fixture
def phone(api):
    return TestClient(api.app)


def test_a_carer_acknowledges_and_records_an_outcome(api, context, home, incident):
    carer = bearer(context, "carer", 1, "Warden")
    (listed,) = answer(api.get(f"{home}/incidents?open=true", headers=carer))["items"]
    assert [(own["contact_name"], own["delivery"]) for own in listed["messages"]] == [(SON, "waiting")]
    acknowledged = answer(api.post(f"{incident}/acknowledge", headers=carer))["incident"]
    assert (acknowledged["acknowledged_by"], acknowledged["closed_at"]) == ("Warden", None)
    assert refusal(api.post(f"{incident}/outcome", json={"outcome": "well", "note": "\0"}, headers=carer))
    answer(api.post(f"{incident}/outcome", json={"outcome": "well", "note": "Rang her."}, headers=carer))
    closed = answer(api.get(incident))
    assert (closed["closure"], closed["outcome"], closed["note"]) == ("outcome", "well", "Rang her.")
    assert [answer(api.get(f"{home}/incidents?open={wanted}"))["total"] for wanted in ("true", "false")] == [
        0,
        1,
    ]
    assert ("Warden", "acknowledged") in audited(api, 1)


def test_a_preview_changes_nothing_and_learns_nothing(phone, context, link):
    before = len(rows(context, AuditEntry))
    assert phone.head(link).status_code == 200
    page = phone.get(f"{link}?outcome=well").text
    assert page.count("<button") == 1
    assert not any(word in page for word in ("Mum", "Son", "readings", "<script", "http"))
    (untouched,) = rows(context, Incident)
    assert (untouched.acknowledged_at, untouched.closed_at, len(rows(context, AuditEntry))) == (
        None,
        None,
        before,
    )


def test_the_button_acknowledges_and_then_offers_outcomes(phone, context, link):
    assert "?outcome=well" in phone.post(link).text
    assert rows(context, Incident)[0].acknowledged_by == SON
    assert "&lt;b&gt;Son&lt;/b&gt; already answered" in phone.post(link).text
    assert "<button" not in phone.post(f"{link}?outcome=helped").text
    assert rows(context, Incident)[0].outcome == "helped"
    assert "This one is closed" in phone.get(link).text


def test_the_residents_taps_cannot_close_it(phone, api, context, home, link):
    answer(api.patch(f"{home}/contacts/1", json={"is_resident": True}))
    assert "?outcome" not in phone.post(link).text
    phone.post(f"{link}?outcome=well")
    (incident,) = rows(context, Incident)
    assert (incident.acknowledged_by, incident.closed_at) == (SON, None)


def test_links_that_no_longer_work(phone, api, context, link):
    assert refusal(api.get("/api/homes", headers={"Authorization": f"Bearer {link[5:]}"}), 401)
    unknown = phone.get(link[:-1])
    assert (unknown.status_code, "This link does not work" in unknown.text) == (404, True)
    context.clock.set(context.now() + LINK_LASTS)
    assert phone.get(link).text == phone.post(link).text == unknown.text
    assert rows(context, Incident)[0].acknowledged_at is None


def test_correcting_an_address_ends_the_links_that_went_to_it(phone, api, home, link):
    answer(api.patch(f"{home}/contacts/1", json={"name": "Son"}))
    assert phone.get(link).status_code == 200
    answer(api.patch(f"{home}/contacts/1", json={"addresses": ["json://127.0.0.1:9/right"]}))
    assert phone.get(link).status_code == 404


def test_removing_the_contact_who_was_asked_moves_the_chain_on(api, context, home, incident):
    answer(api.post(f"{home}/contacts", json={"name": "Niece", "addresses": ["json://127.0.0.1:9"]}), 201)
    api.delete(f"{home}/contacts/1")
    Incidents(context).step()
    messages = answer(api.get(incident))["messages"]
    assert [(own["contact_name"], own["delivery"]) for own in messages] == [
        (None, "cancelled"),
        ("Niece", "waiting"),
    ]
