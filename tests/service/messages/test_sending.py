import re
from contextlib import contextmanager

import pytest
from messaging import alerted, drain, fail_repeatedly, fresh, new_contact, posted, set_options, step_until
from monitored import rows
from servers import eventually
from sqlalchemy import delete

from upandabout.model.clock import DAY, HOUR
from upandabout.service.messages import addresses
from upandabout.service.messages.links import LINK_LASTS, find_link
from upandabout.service.messages.outbox import cancel_waiting
from upandabout.service.messages.sending import Sending
from upandabout.service.store.database import StoreUnavailableError
from upandabout.service.store.incidents import Contact
from upandabout.service.store.messages import Link, Message


def titles(hook):
    return [message["title"] for message in hook.posted()]


@pytest.mark.parametrize("store", ["sqlite", "postgresql"], indirect=True)
def test_an_alert_arrives_by_mail_with_a_link_that_is_stored_as_a_digest_and_expires(context, sending, mail):
    set_options(context, public_url="https://monitor.example.org/care/")
    message = alerted(context, contact := new_contact(context, mail.address("daughter")))
    drain(sending)
    (received,) = mail.to("daughter")
    secret = re.search(r"https://monitor.example.org/care/ack/(\S+)", received.get_content())[1]
    assert (fresh(context, message).delivery, fresh(context, message).sent_at) == ("sent", context.now())
    with context.store.read() as session:
        link = find_link(session, context.now(), secret)
        assert (link.contact_id, link.incident_id) == (contact.id, message.incident_id)
        assert secret not in link.digest + fresh(context, message).body
        assert find_link(session, context.now() + LINK_LASTS, secret) is None
        assert find_link(session, context.now(), link.digest) is None
        assert find_link(session, context.now(), "\0\ud800") is None


def test_each_route_says_how_it_can_be_answered(context, sending, hook, telegram):
    set_options(context, **telegram.options())
    alerted(context, new_contact(context, f"json://{hook.host}/both", telegram_id=7))
    alerted(context, neither := new_contact(context, f"json://{hook.host}/neither"))
    posted(context, neither)
    drain(sending)
    bodies = sorted(message["message"] for message in hook.posted())
    assert bodies[0] == "Body"
    assert "Replies to this message are not read" in bodies[1]
    assert "its copy in Telegram" in bodies[2]
    assert "reply OK." in telegram.texts(7)[0]
    assert not rows(context, Link)


def test_retries_back_off_to_a_minute_with_one_link_until_the_message_expires(context, sending, hook):
    set_options(context, public_url="https://monitor.example.org")
    hook.status, waits = 503, []
    message = alerted(context, new_contact(context, f"json://{hook.host}/?optional=yes&retry=3"))
    for _ in range(7):
        drain(sending)
        waits.append(fresh(context, message).next_attempt_at - context.now())
        context.clock.set(context.now() + waits[-1])
    assert waits == [2, 4, 8, 16, 32, 60, 60]
    assert len(rows(context, Link)) == 1
    context.clock.set(message.created_at + DAY)
    drain(sending)
    message = fresh(context, message)
    assert (message.delivery, message.attempts, len(hook.requests)) == ("failed", 7, 7)
    assert message.problem == "JSON at 127.0.0.1: refused with status 503"


def test_messages_outlast_a_mail_outage_and_a_restart_in_order(context, sending, mail):
    contact = new_contact(context, mail.address("son"))
    mail.stop()
    posted(context, contact, "All clear")
    fail_repeatedly(context, sending)
    context.clock.set(context.now() - 1)
    alert = alerted(context, contact)
    drain(sending)
    assert fresh(context, alert).attempts == 1
    mail.start()
    context.clock.set(context.now() + 2)
    drain(Sending(context))
    assert [received["Subject"] for received in mail.received] == ["All clear", "Alert"]
    assert [message.problem for message in rows(context, Message)] == [None, None]


def test_a_refused_message_neither_blocks_an_alert_nor_arrives_after_it(context, sending, hook):
    hook.answer = lambda request: (400 if b"All clear" in request.body else 200, {})
    contact = new_contact(context, f"json://{hook.host}")
    old, alert = posted(context, contact, "All clear"), alerted(context, contact)
    drain(sending)
    assert (fresh(context, old).delivery, fresh(context, alert).delivery) == ("failed", "sent")


def test_a_refused_message_holds_back_the_next_only_for_a_few_tries(context, sending, hook):
    hook.answer = lambda request: (400 if b"First" in request.body else 200, {})
    contact = new_contact(context, f"json://{hook.host}")
    posted(context, contact, "First"), posted(context, contact, "Second")
    fail_repeatedly(context, sending)
    drain(sending)
    assert titles(hook) == ["First"] * 4 + ["Second"]


def test_one_working_address_is_enough_and_the_other_shows(context, sending, mail):
    message = alerted(context, new_contact(context, mail.address("nobody"), mail.address("son")))
    drain(sending)
    message = fresh(context, message)
    assert (message.delivery, message.attempts) == ("sent", 0)
    assert message.problem == "e-mail to nobody@example.org: refused"


def test_a_hanging_server_holds_up_no_other_route_or_contact(context, sending, hook, mail):
    hook.answering.clear()
    home_id = new_contact(context).home_id
    for _ in range(40):
        alerted(context, new_contact(context, f"json://{hook.host}", home_id=home_id))
    last = alerted(context, new_contact(context, f"json://{hook.host}", mail.address("son")))
    step_until(sending, lambda: fresh(context, last).delivery == "sent")
    assert len(hook.requests) <= 6


def test_once_a_server_times_out_its_queue_fails_without_waiting(context, sending, hook, monkeypatch):
    monkeypatch.setattr(addresses, "_IMPOSED", addresses._IMPOSED | {"cto": 0.2, "rto": 0.2})
    hook.answering.clear()
    for _ in range(12):
        posted(context, new_contact(context, f"json://{hook.host}"))
    drain(sending)
    assert [message.attempts for message in rows(context, Message)] == [1] * 12
    assert len(hook.requests) <= 3


def test_an_alert_passes_other_contacts_greetings(context, sending, hook):
    hook.answering.clear()
    contacts = [new_contact(context, f"json://{hook.host}") for _ in range(8)]
    for contact in contacts:
        posted(context, contact, "Morning")
    step_until(sending, lambda: len(hook.requests) == 3)
    alerted(context, new_contact(context, f"json://{hook.host}"))
    step_until(sending, lambda: len(hook.requests) == 4)
    assert titles(hook)[-1] == "Alert"


def test_cancelled_in_flight_is_sent_and_cancelled_in_the_queue_is_not(context, sending, hook):
    hook.answering.clear()
    contact = new_contact(context, f"json://{hook.host}")
    messages = [alerted(context, contact, "First"), alerted(context, contact, "Second")]
    step_until(sending, lambda: hook.requests)
    with context.store.write() as session:
        for message in messages:
            cancel_waiting(session, message.incident_id)
    hook.answering.set()
    drain(sending)
    assert [fresh(context, message).delivery for message in messages] == ["sent", "cancelled"]
    assert titles(hook) == ["First"]


def test_a_send_that_cannot_be_recorded_is_not_repeated(context, sending, hook, monkeypatch):
    @contextmanager
    def away():
        raise StoreUnavailableError("away")
        yield

    message = alerted(context, new_contact(context, f"json://{hook.host}"))
    sending.step()
    eventually(lambda: hook.requests)
    with monkeypatch.context() as outage:
        outage.setattr(context.store, "write", away)
        for _ in range(3):
            with pytest.raises(StoreUnavailableError):
                step_until(sending, lambda: False)
    drain(sending)
    assert (fresh(context, message).delivery, len(hook.requests)) == ("sent", 1)


def test_a_send_that_a_crash_left_unrecorded_is_repeated(context, hook):
    message = alerted(context, new_contact(context, f"json://{hook.host}"))
    Sending(context).step()
    eventually(lambda: hook.requests)
    drain(Sending(context))
    assert (fresh(context, message).delivery, len(hook.requests)) == ("sent", 2)


def test_a_held_message_waits_for_its_time_and_holds_up_no_other(context, sending, hook):
    contact = new_contact(context, f"json://{hook.host}")
    posted(context, contact, "Later", not_before=context.now() + HOUR), posted(context, contact, "Now")
    drain(sending)
    assert titles(hook) == ["Now"]
    context.clock.set(context.now() + HOUR)
    drain(sending)
    assert titles(hook) == ["Now", "Later"]


def test_contacts_that_are_gone_or_have_no_address(context, sending):
    gone, bare = new_contact(context), new_contact(context)
    alerted(context, gone), alerted(context, bare)
    with context.store.write() as session:
        session.execute(delete(Contact).where(Contact.id == gone.id))
    drain(sending)
    assert [(row.delivery, row.attempts, row.problem) for row in rows(context, Message)] == [
        ("cancelled", 0, None),
        ("waiting", 1, "the contact has no address"),
    ]
