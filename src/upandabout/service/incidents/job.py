"""Takes the steps that are due."""

import logging

from sqlalchemy import bindparam, exists, or_, select, union_all
from sqlalchemy.exc import InterfaceError, OperationalError
from sqlalchemy.orm import Session

from upandabout.model.clock import MINUTE
from upandabout.service.context import Context
from upandabout.service.incidents.away import close_for_away, is_away
from upandabout.service.incidents.chain import take_step
from upandabout.service.incidents.holding import held_until
from upandabout.service.incidents.lifecycle import mark_closed
from upandabout.service.incidents.telling import follow_up
from upandabout.service.incidents.urgency import AWAY_SILENCES
from upandabout.service.jobs import Job, JobError
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Incident
from upandabout.service.store.messages import Message

_log = logging.getLogger(__name__)
_REST_S, _MOST_A_TURN, _RETRY_AFTER = 0.25, 25, MINUTE
_ABSENCE, _PATIENCE_WITH_JUDGING = 30, 90
"""The judge itself waits up to a minute for a feed to catch up."""
_UNDELIVERED = exists().where(
    Message.id == Incident.awaited_message_id,
    Message.delivery != "sent",
    or_(Message.attempts > 0, Message.delivery != "waiting", Message.contact_id.is_(None)),
)
_DUE = union_all(
    select(Incident.id).where(Incident.next_step_at <= bindparam("now")),
    select(Incident.id).where(Incident.follow_up_at <= bindparam("now")),
    select(Incident.id).where(Incident.awaited_message_id > 0, _UNDELIVERED),
).limit(_MOST_A_TURN)


class Incidents(Job):
    name = "incidents"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._looked_at = self._awake_since = context.now()
        self._faulty_until = 0

    def step(self) -> float:
        now = self.context.now()
        with self.context.store.read() as session:
            due = session.connection().execute(_DUE, {"now": now}).scalars().all()
        if abs(now - self._looked_at) > _ABSENCE:
            self._awake_since = now
        self._looked_at = now
        if due:
            with self.context.store.write() as session:
                # An answer may have come since they were picked.
                still_due = select(Incident, Home).join(Home).where(Incident.id.in_(_DUE))
                for incident, home in session.execute(still_due, {"now": now}).all():
                    self._attend_alone(session, now, home, incident)
        if now < self._faulty_until:
            raise JobError("an incident cannot be pursued; see the log")
        return 0 if len(due) == _MOST_A_TURN else _REST_S

    def _attend_alone(self, session: Session, now: int, home: Home, incident: Incident) -> None:
        """A fault in one home holds up no other, but it does stop the heartbeat."""
        try:
            with session.begin_nested():
                self._attend(session, now, home, incident)
        except (OperationalError, InterfaceError):
            raise
        except Exception:
            _log.exception("home %d: an incident cannot be pursued", home.id)
            incident.awaited_message_id = incident.follow_up = incident.follow_up_at = None
            incident.next_step_at = None if incident.closed_at else now + _RETRY_AFTER
            self._faulty_until = now + 2 * _RETRY_AFTER

    def _attend(self, session: Session, now: int, home: Home, incident: Incident) -> None:
        if incident.follow_up_at is not None and incident.follow_up_at <= now:
            follow_up(session, now, home, incident)
            if incident.next_step_at is None or incident.next_step_at > now:
                return
        if incident.closed_at is not None:
            return
        if incident.kind == "test":
            mark_closed(session, now, incident, "expired")
        elif incident.kind in AWAY_SILENCES and is_away(home, now):
            close_for_away(session, now, home)
        elif home.judged_at < self._awake_since > now - _PATIENCE_WITH_JUDGING:
            # What happened while the monitor was down may close it.
            home.due_at = 0
            incident.next_step_at, incident.awaited_message_id = now + 1, None
        elif (settled_at := held_until(home, incident, now)) > now:
            incident.next_step_at = settled_at
        else:
            take_step(session, now, home, incident)
