"""The order and pace of the asking."""

import pytest
from cared_for import Family, said, who
from monitored import batches_of, hand_in, judged, rows
from simulated import at, between, home, still

from upandabout.service.incidents.actions import acknowledge
from upandabout.service.incidents.job import Incidents
from upandabout.service.jobs import JobError
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Contact, Incident
from upandabout.service.store.messages import Message

EVERYONE = ["first", "second", "third"]


def minutes(messages):
    return [(message.to, (message.created_at - messages[0].created_at) // 60) for message in messages]


def change(context, table, key, **values):
    with context.store.write() as session:
        for name, value in values.items():
            setattr(session.get(table, key), name, value)


def test_an_unanswered_chain_repeats_at_any_hour(context):
    family = Family(context)
    messages = family.alarm() + family.through(1.75)
    assert minutes(messages) == [("first", 0), ("second", 15), ("third", 30), ("first", 90), ("second", 105)]
    assert ["still open" in message.title for message in messages] == [False] * 3 + [True] * 2
    assert "last contact on the list" in messages[2].body


@pytest.mark.parametrize(
    ("wishes", "expected"),
    [(True, ("resident", "Are you all right?")), (False, ("first", "No sign of life"))],
)
def test_the_resident_is_asked_first_or_not_at_all(context, wishes, expected):
    family = Family(context, names=["first", "resident"], care={"ask_resident_first": wishes})
    messages = family.alarm() + family.through(1)
    assert said(messages)[0] == expected
    assert ("resident" in who(messages)) == wishes


@pytest.mark.parametrize("store", ["sqlite", "postgresql"], indirect=True)
def test_a_contact_who_cannot_be_reached_moves_the_chain_on_at_once(context):
    family = Family(context)
    family.add("no address", position=-1, addresses=())
    family.unreachable = {"first"}
    assert who(family.alarm()) == ["second"]
    assert family.after(14) == []


def test_a_long_outage_leaves_one_message_each(context):
    family = Family(context)
    family.unreachable = set(EVERYONE)
    assert family.alarm() + family.through(5, every_minutes=20) == []
    assert len(rows(context, Message)) == 3 * 6
    family.unreachable = set()
    assert who(family.after(1)) == EVERYONE


def test_after_downtime_there_is_one_step_at_a_time(context):
    family = Family(context)
    family.alarm()
    assert who(family.after(600)) == ["second"]
    assert family.after(14) == []


def test_a_judge_that_never_comes_does_not_hold_the_chain_for_good(context):
    family = Family(context)
    family.alarm()
    arrivals = []
    for second in range(3600, 3700, 20):
        context.clock.set(int(at(0).timestamp()) + second)
        arrivals += family.settle()
    assert arrivals == []
    context.clock.set(context.now() + 20)
    assert who(family.settle()) == ["second"]


def test_contacts_can_change_during_an_incident(context):
    family = Family(context, names=())
    assert family.alarm() + family.after(120) == []
    for name in EVERYONE:
        family.add(name)
    assert who(family.after(0.5)) == ["first"]
    family.remove("first")
    change(context, Contact, family.ids["third"], position=-1)
    assert who(family.through(0.75)) == ["third", "second"]
    family.add("fourth")
    assert who(family.after(0.5)) == ["fourth"]


def test_an_answer_holds_only_for_a_while(context):
    family = Family(context)
    family.alarm(), family.after(15)
    family.do(acknowledge, "second")
    assert "second already answered at 00:15" in family.do(acknowledge, "first")
    assert who(family.after(89)) == ["first"]
    back = family.after(1) + family.through(0.5)
    assert who(back) == ["second", "first", "third"]
    assert "You said that you would look into this" in back[0].body
    assert "second answered earlier" in back[1].body
    assert family.do(acknowledge, "third").startswith("Thank you")


@pytest.mark.parametrize(
    "alert", [("routine_change", None), ("night_activity", None), ("cannot_see", "kettle")]
)
def test_what_is_not_urgent_goes_once_round_by_day_and_spares_the_resident(context, alert):
    family = Family(context, names=["resident", "first", "second"], care={"ask_resident_first": True})
    messages = family.alarm(*alert) + family.through(4 * 24, every_minutes=9 * 60)
    assert [(own.to, own.created_at) for own in messages] == [
        ("first", at(0, "09:00").timestamp()),
        ("second", at(1, "12:00").timestamp()),
    ]
    assert family.incidents[0].next_step_at is None
    family.until(at(5, "23:00"))
    family.alerts.clear()
    assert family.after(1) == []
    assert who(family.until(at(6, "09:00"))) == ["first", "second"]


def test_two_lasting_changes_are_two_incidents(context):
    family = Family(context)
    family.alarm("routine_change"), family.until(at(1)), family.alarm("routine_change")
    del family.alerts[0]
    family.after(1)
    assert [incident.closure for incident in family.incidents] == ["cleared", None]


@pytest.mark.parametrize(("kind", "held"), [("cannot_see", True), ("no_activity", False)])
def test_loading_history_holds_back_only_what_it_can_cause(context, kind, held):
    family = Family(context)
    change(context, Home, family.home_id, history_at=context.now())
    assert who(family.alarm(kind)) == ([] if held else ["first"])
    assert who(family.after(2)) == (["first"] if held else [])


def test_an_old_silence_at_the_end_of_one_batch_of_history_is_told_to_nobody(context):
    family = Family(context)
    context.clock.set(at(9, "12:00"))
    watts = still(home(days=10).watts, at(4), at(7))
    for batch in (between(at(0), at(6)), between(at(6), at(9, "12:00"))):
        hand_in(context, batches_of(family.home_id, watts.filter(batch)))
        judged(context, family.home_id)
        Incidents(context).step()
    assert "no_activity" in [incident.kind for incident in family.incidents]
    assert not rows(context, Message)


def test_history_that_never_stops_coming_does_not_hold_it_for_good(context):
    family, messages = Family(context), []
    change(context, Home, family.home_id, history_at=context.now())
    family.alarm("cannot_see")
    for _ in range(3):
        change(context, Home, family.home_id, history_at=context.now() + 600)
        messages.append(who(family.after(10)))
    assert messages == [[], [], ["first"]]


def test_a_fault_in_one_home_is_reported_and_holds_up_no_other(context):
    broken, sound = Family(context), Family(context)
    broken.alarm(), sound.alarm()
    broken.judge(at(0, "15:00")), sound.judge(at(0, "15:00"))
    change(context, Incident, broken.incidents[0].id, kind="unknown")
    with pytest.raises(JobError):
        sound.job.step()
    assert who(sound.deliver()) == ["second"]
