import datetime as dt
import logging

import polars as pl
import pytest
from monitored import batches_of, hand_in, judged, live_until, new_home, rows, seconds
from simulated import ZONE, as_means, at, between, home
from sqlalchemy import update

import upandabout
from upandabout.model.errors import InputError
from upandabout.model.settings import Settings, Visit
from upandabout.service.context import FeedState
from upandabout.service.homes import change_settings
from upandabout.service.intake import Batch
from upandabout.service.jobs import JobError
from upandabout.service.judging import hearing
from upandabout.service.judging.job import Judging
from upandabout.service.reports import reports_from
from upandabout.service.status import status_of
from upandabout.service.store.homes import Block, Feed, Home, JudgedDay, RaisedAlert, SavedState
from upandabout.service.store.incidents import Incident

LIVELY = home(days=24).watts
FALLEN = home(days=24, falls_at=at(20, "14:00")).watts


def run(job):
    while not job.step():
        pass


def days_of(context):
    return [row.day for row in rows(context, JudgedDay)]


def the_home(context, home_id):
    return rows(context, Home, Home.id == home_id)[0]


def test_late_readings_rescore_their_own_day_and_a_repeat_changes_nothing(context):
    home_id, missing = new_home(context), between(at(18), at(19))
    live_until(context, home_id, LIVELY.filter(~missing), at(21, "12:00"))
    assert days_of(context)[18].status == "no_data"

    hand_in(context, batches_of(home_id, LIVELY.filter(missing)))
    judged(context, home_id)
    whole = upandabout.assess(LIVELY.filter(pl.col("time") <= at(21, "12:00").astimezone(dt.UTC)), ZONE.key)
    assert days_of(context) == list(whole.assessment.days)
    assert len(rows(context, RaisedAlert)) == len(whole.assessment.alerts)

    context.clock.set(at(21, "12:01"))
    hand_in(context, batches_of(home_id, LIVELY.filter(missing)))
    judged(context, home_id)
    assert max(block.changed_at for block in rows(context, Block)) == seconds(at(21, "12:00"))


def test_history_older_than_every_saved_state_replays_the_home(context):
    context.clock.set(at(20))
    home_id = new_home(context)
    live_until(context, home_id, LIVELY, at(22, "12:00"))
    hand_in(context, batches_of(home_id, LIVELY.filter(between(at(0), at(20)))))
    assert judged(context, home_id).outlook.learning_days_left == 0
    assert days_of(context)[0].date == at(0).date()


def test_a_supplier_is_waited_for_as_long_as_it_is_usually_late(context):
    meter = as_means(LIVELY.select("time", mains=pl.sum_horizontal(pl.exclude("time"))))
    home_id = new_home(context, care={"readings_delay_hours": 48})
    live_until(context, home_id, meter, at(20), 1800)
    earlier = len(rows(context, Incident))

    context.clock.set(at(21, "20:00"))
    waiting = judged(context, home_id)
    assert len(rows(context, Incident)) == earlier
    assert status_of(waiting, context.now()).as_of == seconds(at(20))
    assert "as of 00:00 on Sunday 22 March" in status_of(waiting, context.now()).summary

    context.clock.set(at(22, "04:00"))
    assert judged(context, home_id).outlook.situation == "cannot_see"
    assert rows(context, Incident)[-1].kind == "cannot_see"


def test_only_two_weeks_of_states_are_kept(context):
    home_id = new_home(context)
    for day in range(1, 24):
        live_until(context, home_id, LIVELY, at(day, "01:00"))
    assert [saved.at for saved in rows(context, SavedState)] == [seconds(at(day)) for day in range(9, 24)]


def test_the_job_alerts_in_the_second_of_the_deadline(context):
    home_id, job = new_home(context), Judging(context)
    deadline = live_until(context, home_id, FALLEN, at(20, "16:00")).deadline
    assert live_until(context, home_id, FALLEN, deadline - 1).deadline == deadline
    run(job)
    assert not rows(context, Incident, Incident.closed_at.is_(None))
    context.clock.set(deadline)
    run(job)
    assert [(own.kind, own.opened_at) for own in rows(context, Incident)] == [("no_activity", deadline)]


def test_judging_waits_for_a_feed_that_is_catching_up(context):
    home_id, job = new_home(context), Judging(context)
    with context.store.write() as session:
        session.add(feed := Feed(home_id=home_id, kind="mqtt", config={}))
    for state, judged_at in [(FeedState(True, catching_up=True), 0), (FeedState(False), context.now())]:
        context.feed_states[feed.id] = state
        run(job)
        assert the_home(context, home_id).judged_at == judged_at


def test_a_home_that_never_reports_becomes_an_incident(context):
    home_id = new_home(context)
    assert status_of(judged(context, home_id), context.now()).situation == "cannot_see"
    assert not rows(context, Incident)
    context.clock.set(at(0, "03:00"))
    judged(context, home_id)
    assert [incident.kind for incident in rows(context, Incident)] == ["cannot_see"]


def test_a_home_that_cannot_be_judged_says_so_and_holds_up_no_other(context, caplog):
    broken, sound = new_home(context), new_home(context)
    for home_id in (broken, sound):
        context.clock.set(at(0))
        live_until(context, home_id, LIVELY, at(3, "12:00"))
    with context.store.write() as session:
        session.execute(update(SavedState).where(SavedState.home_id == broken).values(state=b"damaged"))
    for time in ("12:02", "12:08"):
        context.clock.set(at(3, time))
        run(Judging(context))
    assert status_of(the_home(context, broken), context.now()).situation == "cannot_see"
    assert status_of(the_home(context, sound), context.now()).situation == "up_and_about"
    assert [(own.home_id, own.kind) for own in rows(context, Incident)] == [(broken, "cannot_see")]
    assert [record.levelno for record in caplog.records].count(logging.ERROR) == 1


def test_old_good_news_is_not_shown(context):
    seen = live_until(context, new_home(context), LIVELY, at(3, "12:00"))
    assert status_of(seen, context.now()).summary.startswith("Up and about. Last sign of life: ")
    assert status_of(seen, context.now() + 16 * 60).situation == "cannot_see"


def test_a_clock_that_went_back_stops_the_judging_and_loses_nothing(context):
    live_until(context, new_home(context), LIVELY, at(3, "12:00"))
    context.clock.set(at(1))
    with pytest.raises(JobError, match="clock"):
        Judging(context).step()
    assert len(days_of(context)) == 4


def test_settings_that_change_during_a_turn_are_not_overtaken(context, monkeypatch):
    home_id, judge = new_home(context), hearing.judge
    live_until(context, home_id, LIVELY, at(3, "12:00"))

    def interrupted(case):
        with context.store.write() as session:
            change_settings(session, session.get(Home, home_id), Settings("Europe/Zurich"))
        return judge(case)

    with monkeypatch.context() as patch:
        patch.setattr(hearing, "judge", interrupted)
        context.clock.set(at(4, "00:30"))
        assert not hearing.hear_home(context, home_id)
    judged(context, home_id)
    assert [saved.at for saved in rows(context, SavedState)] == [seconds(at(3, "23:00"))]


def test_a_papers_method_is_refused(context):
    with pytest.raises(InputError, match="finished recordings"):
        new_home(context, method="gmm")


def test_a_late_reading_does_not_carry_new_settings_into_the_past(context):
    context.clock.set(at(22, "12:00"))
    home_id = new_home(context)
    hand_in(context, batches_of(home_id, LIVELY.filter(between(at(0), at(22, "12:00")))))
    judged(context, home_id)
    before = days_of(context)
    with context.store.write() as session:
        settings = Settings(ZONE.key, visits=(Visit(dt.time(5), dt.time(13)),))
        change_settings(session, session.get(Home, home_id), settings)
    hand_in(context, [Batch(home_id, "kettle", reports_from([seconds(at(21, "03:00:30"))], 0))])
    judged(context, home_id)
    assert days_of(context)[:-1] == before[:-1]
    assert days_of(context)[-1] != before[-1]


def test_a_sign_from_last_night_does_not_make_anyone_up_and_about(context):
    asleep = live_until(context, new_home(context), LIVELY, at(20, "05:50"))
    assert (asleep.outlook.situation, status_of(asleep, context.now()).situation) == (
        "up_and_about",
        "waiting",
    )
