"""Whatever happens in whatever order, nothing urgent is dropped and nobody is flooded."""

import datetime as dt
from collections import Counter
from random import Random

import pytest
from cared_for import Family
from monitored import rows
from simulated import ZONE

from upandabout.model.clock import DAY, HOUR
from upandabout.model.settings import Away
from upandabout.service.incidents.actions import acknowledge, record_outcome
from upandabout.service.incidents.away import end_away, set_away
from upandabout.service.incidents.urgency import is_urgent
from upandabout.service.store.messages import Message

ALERTS = [("no_activity", None), ("cannot_see", None), ("cannot_see", "kettle"), ("left_on", "iron")]


def happen(family, random):
    now, name = family.context.now(), random.choice(["resident", "first", "second", "third"])
    match random.choice(
        ["alert"] * 4 + ["answer", "answer", "outcome", "away", "home", "contact", "mail", "restart"]
    ):
        case "alert":
            key = random.choice(ALERTS)
            if key not in [(own.kind, own.channel) for own in family.alerts]:
                family.alarm(*key)
                return
            family.alerts = [own for own in family.alerts if (own.kind, own.channel) != key]
        case "answer" if family.incidents:
            family.do(acknowledge, name)
        case "outcome" if family.incidents:
            family.do(record_outcome, name, "well")
        case "away":
            family.do(
                set_away, name, Away(*(dt.datetime.fromtimestamp(now + s, ZONE) for s in (0, 5 * HOUR)))
            )
        case "home":
            family.do(end_away, name)
        case "contact":
            family.remove(name) if name in family.ids else family.add(name)
        case "mail":
            family.unreachable ^= {name}
        case "restart":
            family.restart()


def assert_sound(family):
    now, incidents = family.context.now(), family.incidents
    away_until = family.home.settings.away_spans.last_end(now)
    still_open = [own for own in incidents if own.closed_at is None]
    assert all(now < own.next_step_at <= now + 90 * 60 for own in still_open if is_urgent(own))
    assert {(own.kind, own.channel) for own in still_open} <= {
        (own.kind, own.channel) for own in family.alerts
    }
    for alert in family.alerts:
        own = [
            one
            for one in incidents
            if (one.kind, one.channel, one.raised_at) == (alert.kind, alert.channel, alert.raised_at)
        ]
        assert all(earlier.closure in ("outcome", "away") for earlier in own[:-1])
        is_excused = alert.kind != "left_on" and now < away_until + 12 * HOUR
        if is_urgent(alert) and not is_excused:
            assert own[-1].closed_at is None or (
                own[-1].closure == "outcome" and now < own[-1].closed_at + DAY
            )
    asking = rows(family.context, Message, Message.delivery == "waiting", Message.asks_for_answer)
    assert max(Counter((own.incident_id, own.contact_id) for own in asking).values(), default=0) <= 1
    assert {own.incident_id for own in asking} <= {
        own.id for own in still_open if own.acknowledged_at is None
    }


@pytest.mark.parametrize("seed", [0, 1, 4])
def test_random_events(context, seed):
    random, family = Random(seed), Family(context, care={"ask_resident_first": True})
    for _ in range(50):
        happen(family, random)
        family.after(random.choice([1, 1, 16, 100, 1500]))
        assert_sound(family)
    assert len(family.incidents) > 3
