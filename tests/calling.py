"""Calling the API in process."""

from contextlib import contextmanager

from starlette.testclient import TestClient

from upandabout.service.tokens import issue_token
from upandabout.web.app import create_app

LONDON = {"timezone": "Europe/London"}


def bearer(context, role, home_id=None, name=None):
    with context.store.write() as session:
        _, secret = issue_token(session, context.now(), "a test", name or role, role, home_id)
    return {"Authorization": f"Bearer {secret}"}


@contextmanager
def administrator(context, data):
    with TestClient(create_app(context, data), headers=bearer(context, "administrator")) as client:
        yield client


def answer(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def refusal(response, status=422):
    """Its message."""
    body = answer(response, status)
    assert body.keys() == {"error", "message"}
    return body["message"]


def audited(api, home_id=None):
    """Oldest first."""
    entries = answer(api.get("/api/audit", params={"home_id": home_id} if home_id else {}))["items"]
    return [(entry["actor"], entry["action"]) for entry in reversed(entries)]
