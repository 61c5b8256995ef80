import pytest
from kept_homes import full_home, message
from monitored import batches_of, hand_in, judged, live_until, new_home, rows, seconds
from simulated import at, between, home

from upandabout.model.clock import DAY, HOUR
from upandabout.service.archive import file_arrivals
from upandabout.service.audit import audit
from upandabout.service.installation import installation
from upandabout.service.intake import Receipt
from upandabout.service.judging.hearing import hear_home
from upandabout.service.judging.settling import LOOKS_BACK
from upandabout.service.options import ServiceOptions
from upandabout.service.store.access import AuditEntry
from upandabout.service.store.homes import Block, Home, JudgedDay, RaisedAlert, SavedState
from upandabout.service.store.messages import Link, Message
from upandabout.service.upkeep.expiry import Expiry

WATTS = home(days=45, falls_at=at(43, "14:00"), step_s=120).watts.select(
    "time", "kettle", "microwave", "television"
)
both_databases = pytest.mark.parametrize("store", ["sqlite", "postgresql"], indirect=True)


def expire(context, keep_days=15):
    with context.store.write() as session:
        installation(session).options = ServiceOptions(keep_readings_days=keep_days)
    job = Expiry(context)
    while job.step() < HOUR:
        pass


def with_history(context, day=40):
    context.clock.set(at(day))
    hand_in(context, batches_of(home_id := new_home(context), WATTS.filter(between(at(0), at(day)))))
    return home_id


def first_block(context, home_id):
    return rows(context, Block, Block.home_id == home_id)[0].start


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
def test_findings_go_on_unchanged_after_expiry(context):
    late = between(at(28, "06:00"), at(28, "20:00"))

    def findings(expires):
        context.clock.set(at(40))
        hand_in(context, batches_of(home_id := new_home(context), WATTS.filter(~late)))
        judged(context, home_id)
        live_until(context, home_id, WATTS, at(41, "01:00"))
        if expires:
            expire(context)
            oldest = rows(context, SavedState, SavedState.home_id == home_id)[0].at
            assert oldest - DAY < first_block(context, home_id) <= oldest - LOOKS_BACK
        assert not any(
            receipt.too_old for receipt in hand_in(context, batches_of(home_id, WATTS.filter(late)))
        )
        stored = live_until(context, home_id, WATTS, at(44, "20:00"))
        assert (stored.expired_before is not None) == expires
        alerts = rows(context, RaisedAlert, RaisedAlert.home_id == home_id)
        days = [row.day for row in rows(context, JudgedDay, JudgedDay.home_id == home_id)]
        return [(a.kind, a.raised_at, a.cleared_at, a.message) for a in alerts], days, stored.outlook

    expired = findings(expires=True)
    assert (len(expired[1]), expired[2].situation) == (45, "no_activity")
    assert expired == findings(expires=False)


def test_readings_last_as_long_as_is_stated_and_later_ones_are_too_old(context):
    judged(context, home_id := with_history(context))
    expire(context, 30)
    assert first_block(context, home_id) == seconds(at(0)), "they were stored today"
    live_until(context, home_id, WATTS, at(41, "01:00"))
    expire(context, 30)
    (stored,) = rows(context, Home)
    assert first_block(context, home_id) == stored.expired_before == seconds(at(11))
    too_late = WATTS.filter(between(at(9, "03:00"), at(9, "03:01"))).select("time", kettle=2800)
    assert hand_in(context, batches_of(home_id, too_late)) == [Receipt(too_old=1)]


@pytest.mark.parametrize("turns", [0, 1])
def test_a_home_that_is_still_replaying_keeps_its_readings(context, turns):
    home_id = with_history(context)
    judged(context, home_id)
    hand_in(context, batches_of(home_id, WATTS.head(1).select("time", kettle=5)))
    with context.store.write() as session:
        file_arrivals(session, context.now(), session.get(Home, home_id))
    assert not any(hear_home(context, home_id) for _ in range(turns))
    context.clock.set(at(42))
    expire(context)
    assert (first_block(context, home_id), rows(context, Home)[0].expired_before) == (seconds(at(0)), None)


@both_databases
def test_messages_links_and_audit_entries_expire(context):
    home_id, _ = full_home(context)
    began = context.now()
    with context.store.write() as session:
        session.get(Message, 1).delivery = "sent"
        session.add_all(message(home_id, began, "old", delivery="sent") for _ in range(300))
        session.add(message(home_id, began, "waiting"))
        session.add(message(home_id, began + 2 * DAY, "newer", delivery="failed"))
        audit(session, began + 2 * DAY, "someone", "newer")
    expire(context)
    assert (len(rows(context, Message)), len(rows(context, Link))) == (303, 1)
    context.clock.set(began + 91 * DAY)
    expire(context)
    assert [row.title for row in rows(context, Message)] == ["Mum", "waiting", "newer"]
    assert not rows(context, Link)
    assert len(rows(context, AuditEntry)) > 1
    context.clock.set(began + 401 * DAY)
    expire(context)
    assert [row.action for row in rows(context, AuditEntry)] == ["newer"]
