import pytest
from calling import LONDON, administrator, answer
from messaging import drain

HOME = "/api/homes/1"


@pytest.fixture
def api(context, tmp_path):
    with administrator(context, tmp_path) as client:
        answer(client.post("/api/homes", json={"name": "Mum", "settings": LONDON}), 201)
        yield client


def cautioned(api):
    home, service = (" ".join(answer(api.get(path))["cautions"]) for path in (HOME, "/api/service"))
    assert ("latest message to Son" in home) == ("1 home with a contact whose latest message" in service)
    return home if "latest message to Son" in home else ""


def try_out(api, sending):
    assert api.post(f"{HOME}/test-message").is_success
    drain(sending)


@pytest.mark.parametrize("store", ["sqlite", "postgresql"], indirect=True)
def test_a_failing_contact_is_named_until_their_addresses_change(api, sending, mail):
    refused = mail.address("son").replace("://", "://son:hunter2@")
    answer(api.post(f"{HOME}/contacts", json={"name": "Son", "addresses": [refused]}), 201)
    assert not cautioned(api)
    try_out(api, sending)
    answer(api.patch(f"{HOME}/contacts/1", json={"morning_message": False}))
    assert "did not get through" in cautioned(api)
    assert "hunter2" not in cautioned(api)
    answer(api.patch(f"{HOME}/contacts/1", json={"addresses": [mail.address("son")]}))
    assert not cautioned(api)
    drain(sending)
    assert mail.to("son")


def test_one_failing_address_is_named_until_a_message_gets_through(api, sending, mail, hook):
    addresses, hook.status = [mail.address("son"), f"json://{hook.host}"], 404
    answer(api.post(f"{HOME}/contacts", json={"name": "Son", "addresses": addresses}), 201)
    try_out(api, sending)
    assert "only some of their addresses (JSON at 127.0.0.1: refused" in cautioned(api)
    hook.status = 200
    try_out(api, sending)
    assert not cautioned(api)
