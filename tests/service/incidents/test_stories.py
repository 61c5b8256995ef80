"""From readings, through the real engine, to what each contact reads."""

import datetime as dt

import pytest
from cared_for import Family, said, who
from monitored import batches_of, hand_in
from simulated import at, between, home, still, with_watts

from upandabout.model.settings import Away, Visit
from upandabout.service.incidents.actions import acknowledge, record_outcome
from upandabout.service.incidents.away import end_away, set_away
from upandabout.service.status import status_of


def quiet(start, end):
    return still(home(days=24).watts, start, end)


@pytest.mark.parametrize("store", ["sqlite", "postgresql"], indirect=True)
def test_a_silence_is_chained_acknowledged_and_cleared(context):
    family = Family(context, quiet(at(20), at(21)))
    assert family.until(at(20, "05:00")) == []
    (alarm,) = family.until(at(20, "15:00"))
    assert said([alarm]) == [("first", "No sign of life")]
    assert "on Saturday 21 March" in alarm.body
    assert "within 15 minutes, second will be asked" in alarm.body
    assert family.after(14) == []
    assert who(family.after(1)) == ["second"]
    assert "comes back at 16:45" in family.do(acknowledge, "second")
    assert said(family.settle()) == [("first", "second is looking into it")]
    assert family.after(60) == []
    assert said(family.until(at(21, "10:00"))) == [("first", "All clear"), ("second", "All clear")]
    assert [incident.closure for incident in family.incidents] == ["cleared"]
    assert family.audited == ["incident opened", *["contact asked"] * 2, "acknowledged", "incident closed"]


def with_kettle(frame, *moments):
    for moment in moments:
        frame = with_watts(frame, ["kettle"], 2800.0, moment, moment + dt.timedelta(minutes=3))
    return frame


def started(context, frame, **options):
    family = Family(context, frame, **options)
    assert family.until(at(20, "05:00")) == []
    return family


def test_a_deadline_that_passed_while_down_alerts_once_and_an_answer_outlasts_a_restart(context):
    family = started(context, quiet(at(20), at(22)))
    deadline = family.home.deadline
    assert family.until(deadline - 300) == []
    context.clock.set(deadline + 300)
    family.restart()
    assert who(family.after(0)) == ["first"]
    assert family.after(5) == []
    family.do(acknowledge, "first")
    context.clock.set(deadline + 900)
    family.restart()
    assert family.after(30) == []
    assert [incident.acknowledged_by for incident in family.incidents] == ["first"]


def test_after_a_restart_the_chain_waits_for_the_judging_that_closes_it(context):
    family = started(context, with_kettle(quiet(at(20), at(22)), at(20, "15:10")))
    assert who(family.until(at(20, "15:00"))) == ["first"]
    context.clock.set(at(20, "15:30"))
    hand_in(
        context, batches_of(family.home_id, family.frame.filter(between(at(20, "15:00"), at(20, "15:30"))))
    )
    family.restart()
    assert family.settle() == []
    assert said(family.after(0.1)) == [("first", "All clear")]


def test_a_late_sign_of_life_withdraws_the_alert(context):
    breakfast = between(at(20, "08:00"), at(20, "08:03"))
    family = started(context, quiet(at(20), at(22)))
    assert who(family.until(family.home.deadline + 60)) == ["first"]
    hand_in(context, batches_of(family.home_id, with_kettle(family.frame, at(20, "08:00")).filter(breakfast)))
    (withdrawal,) = family.after(1)
    assert said([withdrawal]) == [("first", "Alert withdrawn")]
    assert "kettle at 08:0" in withdrawal.body
    assert [incident.closure for incident in family.incidents] == ["withdrawn"]


def test_late_readings_that_only_move_the_alert_send_nothing(context):
    family = started(context, quiet(at(20), at(22)))
    family.until(at(20, "23:00"))
    (before,) = family.incidents
    late = with_kettle(family.frame, at(20, "08:00")).filter(between(at(20, "07:00"), at(20, "23:00")))
    for _ in range(2):
        hand_in(context, batches_of(family.home_id, late))
        assert family.after(1) == []
    (after,) = family.incidents
    assert after.closed_at is None
    assert after.raised_at > before.raised_at


def test_readings_that_return_are_no_sign_of_life(context):
    family = started(
        context, quiet(at(20), at(22)).filter(~between(at(20, "01:00"), at(20, "06:00"))), names=()
    )
    family.add("first")
    assert said(family.until(at(20, "05:30"))) == [("first", "Cannot see the home")]
    (news,) = family.until(at(20, "06:10"))
    assert news.title == "Mum: The home can be seen again"
    assert "does not show that all is well" in news.body
    assert "up and about" not in news.body.lower()


def test_one_worry_turning_into_another_is_never_good_news(context):
    frame = quiet(at(20), at(23)).filter(~between(at(20, "06:00"), at(20, "13:00")))
    family = started(context, frame, names=["first"], care={"repeat_minutes": 1440})
    messages = family.through(36, every_minutes=180)
    assert [(own.kind, own.closure) for own in family.incidents] == [
        ("cannot_see", "cleared"),
        ("no_activity", None),
    ]
    (closing,) = (message for message in messages if not message.asks_for_answer)
    assert closing.title == "Mum: No sign of life"
    assert closing.body.startswith("This is not an all-clear.")


def test_a_cooker_is_called_off_only_once_it_is_seen_to_be(context):
    frame = with_watts(
        home(days=24).watts.with_columns(cooker=0.0), ["cooker"], 2000.0, at(20, "20:00"), at(21, "05:00")
    )
    family = started(context, with_watts(frame, ["cooker"], None, at(21, "02:00"), at(21, "04:00")))
    assert said(family.until(at(21, "01:00"))) == [("first", "Cooker left on")]
    status = status_of(family.home, context.now())
    assert (status.situation, status.summary[:28]) == ("left_on", "The cooker has been left on.")
    (unseen,) = family.until(at(21, "03:30"))
    assert "may still be on" in unseen.body
    assert all(message.asks_for_answer for message in family.until(at(21, "04:30")))
    assert {title for _, title in said(family.until(at(21, "05:30")))} == {"The cooker is off now"}


def test_the_gap_between_a_history_and_the_live_feed_is_no_outage(context):
    context.clock.set(at(20, "15:00"))
    family = Family(context, quiet(at(20), at(23)).filter(~between(at(17), at(20, "15:30"))))
    hand_in(context, batches_of(family.home_id, family.frame.filter(between(at(0), at(17)))))
    assert family.through(3) == []
    assert status_of(family.home, context.now()).summary.startswith("Readings are arriving, but")
    assert ("first", "No sign of life") in said(family.through(30, every_minutes=180))


def test_a_feed_that_never_starts_after_a_history_is_told_of(context):
    context.clock.set(at(20, "15:00"))
    family = Family(context, home(days=24).watts.filter(between(at(0), at(17))))
    hand_in(context, batches_of(family.home_id, family.frame))
    assert family.through(2, every_minutes=60) == []
    assert said(family.after(61)) == [("first", "Cannot see the home")]


def test_away_mode_that_is_taken_back_leaves_the_deadline_alone(context):
    family = started(context, quiet(at(20, "11:00"), at(22)))
    family.until(at(20, "15:00"))
    deadline = family.home.deadline
    family.do(set_away, "first", Away(at(20, "15:00"), at(23)))
    family.after(5), family.do(end_away, "first"), family.after(1)
    assert family.home.deadline == deadline > context.now()


def test_a_carers_visit_neither_clears_an_alert_nor_greets_the_morning(context):
    frame = with_kettle(quiet(at(20), at(23)), at(20, "08:10"), at(21, "08:10"))
    visits = (Visit(dt.time(8), dt.time(9), date=at(day).date()) for day in (20, 21))
    family = started(context, frame, care={"morning_message_at": "08:00"}, visits=tuple(visits))
    assert family.until(at(20, "08:30")) == []
    messages = family.until(at(20, "18:00")) + family.until(at(21, "08:30"))
    assert said(messages) == [("first", "No sign of life"), ("second", "No sign of life")]


def test_the_morning_message_waits_for_this_mornings_sign_and_comes_once(context):
    frame = with_kettle(quiet(at(20), at(22)), at(20, "01:00"), at(20, "08:00"), at(21, "12:30"))
    family = started(context, frame, names=["resident", "first"], care={"morning_message_at": "07:00"})
    family.add("second", morning_message=False)
    assert family.until(at(20, "07:30")) == []
    (greeting,) = family.until(at(20, "08:10"))
    assert said([greeting]) == [("first", "Up and about")]
    assert greeting.expires_at - greeting.created_at <= 1800
    assert family.after(10) == []
    assert family.until(at(21, "13:00")) == []


def test_a_silence_that_outlasts_its_outcome_is_raised_again(context):
    family = started(context, quiet(at(20), at(23)))
    family.until(at(20, "15:00"))
    assert "24 hours" in family.do(record_outcome, "first", "well")
    assert family.until(at(21, "14:59")) == []
    (again,) = family.until(at(21, "15:00"))
    assert again.body.startswith("Nothing has changed since an outcome was recorded.")
    assert [incident.closure for incident in family.incidents] == ["outcome", None]


def test_a_new_silence_is_not_covered_by_the_last_ones_outcome(context):
    family = started(context, with_kettle(quiet(at(20), at(23)), at(20, "16:00")))
    family.until(at(20, "15:00"))
    family.do(record_outcome, "first", "well")
    assert said(family.until(at(21, "14:00"))) == [("first", "No sign of life")]


def test_away_mode_ends_early_when_the_resident_is_back(context):
    family = started(context, quiet(at(20, "14:00"), at(22)), care={"morning_message_at": "07:00"})
    family.do(set_away, "first", Away(at(20).date(), at(40).date()))
    assert said(family.settle()) == [("second", "Away mode set"), ("third", "Away mode set")]
    assert family.until(at(22, "09:00")) == []
    assert set(said(family.until(at(22, "21:00")))) == {
        (name, "Away mode ended early") for name in family.ids
    }
    assert family.after(1) == []
    assert family.home.deadline > context.now()
    assert family.incidents == []
