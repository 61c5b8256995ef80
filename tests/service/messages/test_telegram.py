import pytest
from messaging import alerted, drain, fresh, new_contact, new_incident, set_options
from monitored import new_home, rows

from upandabout.model.clock import DAY, HOUR, MINUTE
from upandabout.service.jobs import JobError
from upandabout.service.messages.telegram import job
from upandabout.service.status import status_of
from upandabout.service.store.database import StoreUnavailableError
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Incident

ME = 7_000_000_007


def alert_for(context, name="Mum"):
    contact = new_contact(context, home_id=new_home(context, name), telegram_id=ME)
    alerted(context, contact, incident=(incident := new_incident(context, contact.home_id)))
    return incident


@pytest.mark.parametrize("store", ["sqlite", "postgresql"], indirect=True)
def test_ok_acknowledges_once_and_an_outcome_closes(context, telegram, write):
    incident = alert_for(context, "<b>*x*</b>")
    assert write("OK!").startswith("<b>*x*</b>: ")
    assert fresh(context, incident).acknowledged_by == "Daughter"
    job.TelegramReplies(context).step()
    assert len(telegram.sent) == 1
    assert "parse_mode" not in telegram.sent[0]
    assert "Nothing has changed" in write("well: a\0b")
    assert "closed" in write("false alarm: she slept in")
    assert (fresh(context, incident).outcome, fresh(context, incident).note) == (
        "false_alarm",
        "she slept in",
    )


def test_a_thumbs_up_sticker_acknowledges(context, write):
    incident = alert_for(context)
    write(None, sticker={"emoji": "👍"})
    assert fresh(context, incident).acknowledged_at


@pytest.mark.parametrize(
    "how",
    [
        {"user": 8},
        {"kind": "edited_message"},
        {"forward_origin": {"type": "hidden_user"}},
        {"chat": {"id": -5, "type": "group"}},
        {"from": {"id": 8}},
        {"from": None},
    ],
)
def test_only_a_contacts_own_new_private_words_count(context, write, how):
    incident = alert_for(context)
    assert "Mum" not in write("ok", **how) + write("status", **how)
    assert fresh(context, incident).acknowledged_at is None


def test_a_stranger_is_told_their_id_once_an_hour_and_a_crowd_is_ignored(context, telegram, replies, write):
    assert write("/start", user=88).endswith(": 88")
    assert write("status", user=88) == ""
    for user in range(100, 145):
        telegram.write(user, "hello", context.now())
    for _ in range(5):
        replies.step()
    assert len(telegram.sent) == 30
    context.clock.set(context.now() + HOUR)
    assert write("hello", user=88)


@pytest.mark.parametrize("text", ["ok", "well"])
def test_words_from_before_the_incident_do_not_answer_it(context, telegram, write, text):
    incident, before = alert_for(context), context.now() - 1
    assert "Nothing has changed" in write(text, date=before)
    assert "Nothing has changed" in write(text, reply_to_message=telegram.quoted("No sign of life", before))
    assert (fresh(context, incident).acknowledged_at, fresh(context, incident).closed_at) == (None, None)


@pytest.mark.parametrize(("delay", "counts"), [(30 * MINUTE, True), (5 * HOUR, False)])
def test_an_ok_held_up_by_downtime_counts_until_it_would_have_lapsed(context, write, delay, counts):
    incident, written_at = alert_for(context), context.now()
    context.clock.set(written_at + delay)
    write("ok", date=written_at)
    assert bool(fresh(context, incident).acknowledged_at) == counts


def test_a_contact_who_has_not_been_asked_is_shown_the_alert_first(context, telegram, write):
    incident = new_incident(context, new_contact(context, telegram_id=ME).home_id)
    shown = write("ok")
    assert fresh(context, incident).acknowledged_at is None
    write("ok", reply_to_message=telegram.quoted(shown, context.now()))
    assert fresh(context, incident).acknowledged_at


def test_a_contact_of_several_homes_names_one_or_replies_to_its_message(context, telegram, sending, write):
    mum, dad = alert_for(context), alert_for(context, "Dad")
    drain(sending)
    (about_dad,) = (text for text in telegram.texts(ME) if text.endswith(f"(home {dad.home_id})"))
    quoted = telegram.quoted(about_dad, context.now())
    assert "reply to this message with OK" in about_dad
    assert "Which home" in write("ok")
    assert "Which home" in write("Mum ok", reply_to_message=quoted)
    assert "Which home" in write("ok", reply_to_message=quoted | {"from": {"id": ME}})
    write("ok", reply_to_message=quoted)
    assert [bool(fresh(context, own).acknowledged_at) for own in (mum, dad)] == [False, True]
    write("mum ok")
    assert fresh(context, mum).acknowledged_at
    assert write("status").count("answered by Daughter") == 2


def test_a_reply_about_a_home_that_is_no_longer_theirs_touches_no_other(context, telegram, write):
    incident, other = alert_for(context), new_home(context, "Stranger")
    assert "Stranger" not in write(
        "ok", reply_to_message=telegram.quoted(f"x\n(home {other})", context.now())
    )
    assert fresh(context, incident).acknowledged_at is None


def test_an_outcome_closes_only_the_alert_that_is_meant(context, telegram, write):
    contact = new_contact(context, telegram_id=ME)
    quiet, left_on = (new_incident(context, contact.home_id, kind) for kind in ("no_activity", "left_on"))
    alerted(context, contact, incident=quiet), alerted(context, contact, incident=left_on)
    assert "More than one alert" in write("false alarm")
    write("false alarm", reply_to_message=telegram.quoted("Mum: Something left on", context.now()))
    assert [bool(fresh(context, own).closed_at) for own in (quiet, left_on)] == [False, True]


def test_switched_off_acknowledges_only_what_was_left_on(context, write):
    contact = new_contact(context, telegram_id=ME)
    quiet, left_on = (new_incident(context, contact.home_id, kind) for kind in ("no_activity", "left_on"))
    alerted(context, contact, incident=quiet), alerted(context, contact, incident=left_on)
    write("switched off")
    assert [bool(fresh(context, own).acknowledged_at) for own in (quiet, left_on)] == [False, True]
    write("I'm ringing her now")
    assert fresh(context, quiet).acknowledged_at
    assert not rows(context, Incident, Incident.closed_at.is_not(None))


def test_away_status_and_back(context, write):
    def away_until():
        return status_of(rows(context, Home)[0], context.now()).away_until

    new_contact(context, telegram_id=ME)
    assert "two dates" in write("away until 03/04")
    assert "Nothing has changed" in write("away 900 weeks")
    assert "already passed" in write("away until 2001-01-01")
    assert away_until() is None
    assert "Away until 00:00 on " in write("away 3 days")
    assert away_until() == context.now() + 3 * DAY
    assert write("status").startswith("Mum: Away until")
    context.clock.set(context.now() + HOUR)
    write("back")
    assert away_until() is None
    assert "no person reads this" in write("help")
    assert "nobody has been told" in write("I have fallen")


@pytest.mark.parametrize("error", [StoreUnavailableError, SystemExit])
def test_a_deed_that_was_not_committed_is_done_later(context, replies, write, monkeypatch, error):
    def respond_then_fail(*arguments, respond=job.respond):
        respond(*arguments)
        raise error

    incident = alert_for(context)
    with monkeypatch.context() as outage:
        outage.setattr(job, "respond", respond_then_fail)
        with pytest.raises(error):
            write("ok")
    assert fresh(context, incident).acknowledged_at is None
    replies.step()
    assert fresh(context, incident).acknowledged_at


def test_a_message_that_meets_a_bug_blocks_no_other(context, write, monkeypatch):
    alert_for(context)
    with monkeypatch.context() as bug:
        bug.setattr(job, "respond", lambda *_: 1 / 0)
        assert "went wrong" in write("ok")
    assert "not answered" in write("status")


def test_the_offset_starts_again_for_a_new_bot_and_follows_new_numbering(context, telegram, replies, write):
    new_contact(context, telegram_id=ME)
    write("status")
    telegram.token, telegram.updates, telegram.next_id = "555555:another", [], 498
    set_options(context, **telegram.options())
    assert write("status")
    replies.step()
    telegram.next_id = 20
    assert write("status")
    replies.step()
    assert len(telegram.sent) == 3


@pytest.mark.parametrize(
    ("status", "problem", "wait"),
    [(401, "token", 60), (409, "its own bot", 10), (429, "fewer", 30), (502, "502", 5)],
)
def test_a_refusal_is_explained_and_waited_out(context, telegram, replies, status, problem, wait):
    telegram.refusals["getUpdates"] = status
    for later in (0, wait - 1):
        context.clock.set(context.now() + later)
        with pytest.raises(JobError, match=problem) as refusal:
            replies.step()
    assert len(telegram.requests) == 1
    assert "botsecret" not in str(refusal.value)
    telegram.refusals.clear()
    context.clock.set(context.now() + 1)
    replies.step()
    assert len(telegram.requests) == 2


def test_a_reply_that_is_rate_limited_goes_later(context, telegram, replies, write):
    incident, telegram.refusals = alert_for(context), {"sendMessage": 429}
    write("ok")
    assert fresh(context, incident).acknowledged_at
    telegram.refusals.clear()
    replies.step()
    assert not telegram.sent
    context.clock.set(context.now() + 30)
    replies.step()
    assert "Thank you" in telegram.texts(ME)[0]


@pytest.mark.parametrize("is_resident", [False, True])
def test_only_the_resident_speaks_for_the_home_in_the_first_person(context, write, is_resident):
    alert = alerted(context, new_contact(context, telegram_id=ME, is_resident=is_resident))
    write("I'm fine"), write("I am away 3 days")
    assert bool(rows(context, Incident, Incident.id == alert.incident_id)[0].outcome) == is_resident
    assert bool(rows(context, Home)[0].settings.away) == is_resident
