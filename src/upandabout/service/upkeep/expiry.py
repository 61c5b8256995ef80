"""Old readings, messages, links and audit entries expire. What was learnt and found stays."""

from collections.abc import Iterator

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from upandabout.model.clock import DAY, HOUR
from upandabout.service.archive import BLOCK
from upandabout.service.context import Context
from upandabout.service.installation import service_options
from upandabout.service.jobs import Job
from upandabout.service.judging.settling import LOOKS_BACK
from upandabout.service.store.access import AuditEntry
from upandabout.service.store.homes import Block, Channel, Home, SavedState
from upandabout.service.store.incidents import Incident
from upandabout.service.store.messages import Link, Message
from upandabout.service.upkeep import BETWEEN_TURNS_S
from upandabout.service.upkeep.deleting import ROWS_AT_ONCE, delete_some, empty_journal, turns_deleting
from upandabout.service.upkeep.erasure import turns_erasing

KEEP_MESSAGES, KEEP_AUDIT = 90 * DAY, 400 * DAY
_GRACE = DAY
"""For which an old history can still be corrected, or be joined by an older one."""


class Expiry(Job):
    name = "expiry"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._round: Iterator[None] | None = None

    def step(self) -> float:
        """One short turn of the hour's round. After a failure, the round begins again."""
        turns, self._round = self._round or self._turns(), None
        for _ in turns:
            self._round = turns
            return BETWEEN_TURNS_S
        return HOUR

    def _turns(self) -> Iterator[None]:
        store, now = self.context.store, self.context.now()
        with store.read() as session:
            half_erased = session.scalars(select(Home.id).where(Home.is_being_erased)).all()
            cutoff = now - service_options(session).keep_readings_days * DAY
            has_old = exists().where(Block.home_id == Home.id, Block.start <= cutoff - BLOCK)
            with_old_readings = session.scalars(select(Home.id).where(has_old)).all()
        for home_id in half_erased:
            yield from turns_erasing(store, home_id)
        for home_id in with_old_readings:
            expired = ROWS_AT_ONCE
            while expired == ROWS_AT_ONCE:
                with store.write() as session:
                    expired = _expire_some_readings(session, now, home_id, cutoff)
                yield
        is_open = exists().where(Incident.id == Message.incident_id, Incident.closed_at.is_(None))
        is_old = Message.created_at < now - KEEP_MESSAGES
        yield from turns_deleting(store, Message, is_old, Message.delivery != "waiting", ~is_open)
        yield from turns_deleting(store, Link, Link.expires_at <= now)
        yield from turns_deleting(store, AuditEntry, AuditEntry.at < now - KEEP_AUDIT)
        empty_journal(store)


def _expire_some_readings(session: Session, now: int, home_id: int, cutoff: int) -> int:
    home = session.get(Home, home_id)
    states = select(func.min(SavedState.at), func.max(SavedState.at)).where(SavedState.home_id == home_id)
    oldest, newest = session.execute(states).one()
    if home is None or oldest is None or _is_replaying(home, newest, now):
        return 0
    of_home = Block.home_id == home_id
    interval = session.scalar(select(func.max(Channel.interval_s)).where(Channel.home_id == home_id)) or 0
    limit = min(cutoff, oldest - LOOKS_BACK - interval) // BLOCK * BLOCK
    fresh = select(func.min(Block.start)).where(of_home, Block.start < limit, Block.changed_at > now - _GRACE)
    limit = session.scalar(fresh) or limit
    if expired := delete_some(session, Block, of_home, Block.start < limit):
        home.expired_before = max(home.expired_before or limit, limit)
    return expired


def _is_replaying(home: Home, newest_state: int, now: int) -> bool:
    """One that is up to date has a state from its last midnight, which a supplier's delay puts back."""
    return newest_state < now - 2 * DAY - home.care.readings_delay_hours * HOUR
