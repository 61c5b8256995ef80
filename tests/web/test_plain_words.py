from calling import answer, refusal


def test_a_morning_time_needs_no_leading_zero(api, home):
    shown = answer(api.patch(home, json={"care": {"morning_message_at": "8:30"}}))
    assert shown["care"]["morning_message_at"] == "08:30:00"


def test_a_list_is_never_called_a_tuple(api, home):
    address = "json://127.0.0.1:9"
    answer(api.post(f"{home}/contacts", json={"name": "Son", "addresses": [address]}), 201)
    for method, path, body in (
        ("POST", f"{home}/contacts", {"name": "Son", "addresses": address}),
        ("PATCH", f"{home}/contacts/1", {"addresses": address}),
        ("PATCH", f"{home}/contacts/1", {"addresses": [address] * 11}),
        ("POST", f"{home}/feeds", {"kind": "mqtt", "url": "mqtt://127.0.0.1:9", "channels": "kettle"}),
    ):
        message = refusal(api.request(method, path, json=body))
        assert "list" in message
        assert "tuple" not in message.lower()
    for settings in ({"away": "x"}, {"visits": [{"start": "8:00", "end": "9:00", "days": 3}]}):
        assert "tuple" not in refusal(api.patch(home, json={"settings": settings})).lower()
