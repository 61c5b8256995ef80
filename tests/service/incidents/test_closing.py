"""All-clears, outcomes and tests."""

import pytest
from cared_for import Family, said, who
from monitored import rows
from pydantic import ValidationError
from simulated import at

from upandabout.model.errors import InputError
from upandabout.service.incidents.actions import acknowledge, record_outcome, send_test
from upandabout.service.options import Care
from upandabout.service.store.homes import Home
from upandabout.service.store.messages import Message


def sent_test(family, contact_id=None):
    with family.context.store.write() as session:
        send_test(session, family.context.now(), session.get(Home, family.home_id), "first", contact_id)


def test_whoever_never_heard_of_it_hears_nothing(context):
    family = Family(context)
    family.unreachable = {"first"}
    family.alarm()
    family.unreachable, family.alerts = set(), []
    assert who(family.after(0) + family.through(1)) == ["second"]
    assert "already closed" in family.do(acknowledge, "first")
    assert family.incidents[0].follow_up_at is None


def test_a_message_that_was_in_flight_is_followed_by_the_news(context):
    family = Family(context)
    family.unreachable = {"first", "second", "third"}
    family.alarm()
    family.unreachable, family.alerts = set(), []
    assert family.after(0) == []
    with context.store.write() as session:
        session.get(Message, 1).delivery = "sent"
    assert who(family.after(0.1) + family.after(0.1)) == ["first"]


def test_a_held_up_all_clear_does_not_arrive_after_the_next_alarm(context):
    family = Family(context, names=["first"])
    family.alarm()
    family.unreachable, family.alerts = {"first"}, []
    family.after(1), family.after(1), family.alarm()
    family.unreachable = set()
    assert [message.asks_for_answer for message in family.after(1)] == [True]


def test_an_alert_that_comes_back_undoes_its_all_clear(context):
    family = Family(context)
    family.alarm()
    alerts, family.alerts = family.alerts, []
    family.after(1)
    family.alerts = alerts
    assert [(own.to, own.asks_for_answer) for own in family.after(1)] == [("first", True)]
    assert [incident.closed_at for incident in family.incidents] == [None]


def test_an_outcome_reaches_the_others_but_its_note_not_the_resident(context):
    family = Family(context, names=["resident", "first", "second"], care={"ask_resident_first": True})
    family.alarm(), family.through(0.5)
    family.do(record_outcome, "second", "helped", "She seems confused")
    to_resident, to_first = family.settle()
    assert "She seems confused" in to_first.body
    assert "confused" not in to_resident.body
    assert "Its outcome stands" in family.do(record_outcome, "first", "well")
    assert family.incidents[0].outcome == "helped"


@pytest.mark.parametrize(
    ("kind", "hours"), [("left_on", 3), ("cannot_see", 24), ("no_activity", 24), ("routine_change", None)]
)
def test_how_long_an_outcome_holds(context, kind, hours):
    family = Family(context)
    family.alarm(kind, "cooker" if kind == "left_on" else None)
    family.do(record_outcome, "first", "well")
    assert family.after((hours or 1000) * 60 - 1) == []
    assert who(family.after(1)) == (["first"] if hours else [])


@pytest.mark.parametrize(
    ("outcome", "note"),
    [("fine", ""), ("well", "x" * 1001), ("well", "a\0"), ("well", "\ud800")],
    ids=["unknown", "long", "nul", "surrogate"],
)
def test_a_bad_outcome_changes_nothing(context, outcome, note):
    family = Family(context)
    family.alarm()
    with pytest.raises(InputError):
        family.do(record_outcome, "first", outcome, note)
    assert family.incidents[0].closed_at is None


def test_a_test_goes_to_everyone_even_once_somebody_has_answered(context):
    family = Family(context, names=["first", "resident"])
    sent_test(family)
    assert "only a test" in family.do(acknowledge, "first")
    assert said(family.settle()) == [("first", "Test message"), ("resident", "Test message")]
    assert family.incidents[0].closure == "answered"


def test_an_unanswered_test_expires_in_silence(context):
    family = Family(context)
    family.unreachable = {"second"}
    sent_test(family, family.ids["second"])
    assert family.through(24, every_minutes=360) == []
    assert len(rows(context, Message)) == 1
    assert family.incidents[0].closure == "expired"


def test_a_test_cannot_go_to_another_homes_contact(context):
    with pytest.raises(InputError, match="no such contact"):
        sent_test(Family(context), Family(context).ids["first"])


def test_the_morning_message_is_on_the_homes_clock():
    with pytest.raises(ValidationError, match="home's clock"):
        Care(morning_message_at="09:00+02:00")


def test_whoever_was_told_that_something_is_still_open_hears_of_its_end(context):
    family = Family(context)
    family.alarm("left_on", "cooker"), family.after(15), family.alarm("no_activity")
    del family.alerts[0]
    assert all("Still open: No sign of life" in message.body for message in family.after(1))
    family.alerts.clear()
    assert who(family.after(1)) == ["first", "second"]


def test_a_change_of_routine_in_old_history_is_no_news(context):
    family = Family(context)
    family.alarm("routine_change")
    later = Family(context)
    later.alerts = family.alerts
    later.judge(at(200, "12:00"))
    assert (len(family.incidents), len(later.incidents)) == (1, 0)
