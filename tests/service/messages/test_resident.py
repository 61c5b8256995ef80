import re

import pytest
from cared_for import Family, said, who
from messaging import drain, new_contact

from upandabout.model.clock import HOUR
from upandabout.service.incidents.actions import acknowledge
from upandabout.service.judging.outlook import ChannelOutlook, Outlook
from upandabout.service.messages.telegram.resident_words import meaning_of
from upandabout.service.store.homes import Home

HER = 55


@pytest.fixture
def family(context):
    family = Family(context, names=["first", "second"], care={"ask_resident_first": True})
    family.add("resident", telegram_id=HER)
    return family


@pytest.fixture
def she_writes(write):
    def she_writes(text, **fields):
        reply = write(text, user=HER, **fields)
        assert reply
        assert not re.search("sign of life|outcome|alert|understand|wrong", reply, re.IGNORECASE)
        return reply

    return she_writes


@pytest.mark.parametrize(
    ("text", "outcome"),
    [("Yes", None), ("yes thanks", None), ("Yes, I am. Thank you dear x", None), ("yes I'm fine", "well")],
)
def test_a_bare_yes_pauses_the_chain_and_does_not_end_it(family, she_writes, text, outcome):
    family.alarm()
    she_writes(text)
    assert family.incidents[0].outcome == outcome
    assert not family.through(hours=1)
    assert bool(family.through(hours=1)) == (outcome is None)


def test_a_sign_of_life_after_her_bad_news_is_no_all_clear(family, she_writes):
    family.alarm()
    she_writes("I fell")
    family.settle()
    with family.context.store.write() as session:
        lively = Outlook(
            family.context.now(), "up_and_about", channels=(ChannelOutlook("kettle", None, "", 0),)
        )
        session.get(Home, family.home_id).outlook = lively
    family.alerts.clear()
    assert ("first", "Please still check") in said(family.after(1))


@pytest.mark.parametrize(
    "text",
    ["", "no", "yes but I fell", "yes please", "yes?", "well...", "I'm fine, hip hurts", "yes I am ill"],
)
def test_what_is_not_plainly_good_news(text):
    assert meaning_of(text) is None


@pytest.mark.parametrize("text", ["I'm not well", "help", "<b>fell</b>\0"])
def test_bad_news_moves_the_chain_on_and_her_ok_does_not_stop_it(family, she_writes, text):
    family.alarm()
    assert "passing your message on to first, second" in she_writes(text)
    she_writes("ok"), she_writes("yes"), family.do(acknowledge, "resident")
    *words, ask = family.settle()
    assert who(words) == ["first", "second"]
    assert all(f'"{text.strip(chr(0))}"' in own.body for own in words)
    assert said([ask, *family.after(15)]) == [("first", "No sign of life"), ("second", "No sign of life")]


@pytest.mark.parametrize("store", ["sqlite", "postgresql"], indirect=True)
@pytest.mark.parametrize(("answered", "then"), [("resident", "first"), ("first", "second")])
def test_bad_news_undoes_an_acknowledgement(family, she_writes, answered, then):
    family.alarm()
    family.after(15 if answered == "first" else 1)
    family.do(acknowledge, answered), family.settle()
    she_writes("thanks")
    assert family.incidents[0].acknowledged_at
    she_writes(None, voice={"duration": 3})
    assert family.incidents[0].acknowledged_at is None
    assert [own.to for own in family.settle() if own.asks_for_answer] == [then]


def test_her_words_outlive_an_all_clear(family, she_writes):
    family.alarm()
    she_writes("I fell")
    family.alerts.clear()
    assert who(own for own in family.after(0) if "I fell" in own.body) == ["first", "second"]


@pytest.mark.parametrize(("text", "holds"), [("yes", False), ("switched off", True), ("I'm fine", True)])
def test_nothing_she_writes_closes_an_alert_about_the_cooker(family, she_writes, text, holds):
    family.alarm("left_on", "cooker")
    she_writes(text)
    (incident,) = family.incidents
    assert (incident.closed_at, bool(incident.acknowledged_at)) == (None, holds)
    assert bool(family.settle()) != holds


def test_with_no_alert_a_few_messages_an_hour_go_to_the_first_carer(context, family, she_writes):
    for text in ("/start", "thanks", "ok", "back"):
        she_writes(text)
    assert not family.settle()
    replies = [she_writes("help") for _ in range(6)]
    assert all("not an emergency line" in reply for reply in replies)
    assert "not passed this one on" in replies[-1]
    assert who(family.settle()) == ["first"] * 5
    context.clock.set(context.now() + HOUR)
    assert "on to first" in she_writes("help")


def test_a_carer_who_cannot_be_reached_is_passed_over(context, she_writes, sending, mail):
    home_id = new_contact(context, telegram_id=HER, is_resident=True).home_id
    assert "nobody to pass" in she_writes("help")
    for name in ("nobody", "son", "niece"):
        new_contact(context, mail.address(name), home_id=home_id)
    she_writes("I feel dizzy")
    drain(sending)
    assert [own["To"] for own in mail.received] == ["son@example.org"]
