"""Empties the outbox. A message is marked as sent afterwards, so a crash can repeat it but not lose it."""

from contextlib import suppress

from sqlalchemy import select, update

from upandabout.service.context import Context
from upandabout.service.installation import service_options
from upandabout.service.jobs import Job
from upandabout.service.messages.addresses import load_plugins
from upandabout.service.messages.couriers import Couriers
from upandabout.service.messages.turns import Turn, begin_turn, record_turn
from upandabout.service.store.database import StoreUnavailableError
from upandabout.service.store.messages import Message

_REST_S, _TURNS_AT_A_STEP, _LINKS_REMEMBERED = 0.2, 50, 5000


class Sending(Job):
    name = "sending"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        load_plugins()
        self._couriers = Couriers(self._is_wanted)
        self._turns: dict[int, Turn] = {}
        """By contact. One stays until it is recorded, so nothing is sent twice while the database is away."""
        self._secrets: dict[int, tuple[str, int]] = {}

    def is_idle(self) -> bool:
        return not self._turns

    def step(self) -> float:
        self._record()
        now = self.context.now()
        with self.context.store.read() as session:
            due = select(Message.contact_id, Message.asks_for_answer).where(Message.next_attempt_at <= now)
            rows = session.execute(due.order_by(Message.next_attempt_at)).all()
        urgent = [contact_id for contact_id, asks_for_answer in rows if asks_for_answer]
        for contact_id in self._turns.keys() & urgent:
            for errand in self._turns[contact_id].errands:
                errand.is_urgent = True
        in_order = dict.fromkeys([*urgent, *(contact_id for contact_id, _ in rows)])
        free = [contact_id for contact_id in in_order if contact_id not in self._turns]
        begun = self._begin(now, free[:_TURNS_AT_A_STEP]) if free else {}
        self._turns |= begun
        self._couriers.take(errand for turn in begun.values() for errand in turn.errands)
        return 0 if len(free) > _TURNS_AT_A_STEP else _REST_S

    def close(self) -> None:
        self._couriers.close()
        with suppress(StoreUnavailableError):
            self._record()

    def _begin(self, now: int, contact_ids: list[int | None]) -> dict[int, Turn]:
        with self.context.store.write() as session:
            if None in contact_ids:
                orphans = update(Message).where(Message.contact_id.is_(None), Message.next_attempt_at <= now)
                session.execute(orphans.values(delivery="cancelled", next_attempt_at=None))
            options = service_options(session)
            return {
                contact_id: begin_turn(session, now, contact_id, options, self._secrets)
                for contact_id in contact_ids
                if contact_id is not None
            }

    def _record(self) -> None:
        # Couriers are still at work: whether a turn is done must be read before what it delivered.
        seen = [
            (contact_id, turn, turn.is_done(), turn.delivered()) for contact_id, turn in self._turns.items()
        ]
        news = [
            (contact_id, turn, done, sent)
            for contact_id, turn, done, sent in seen
            if done or sent != turn.recorded
        ]
        if not news:
            return
        with self.context.store.write() as session:
            for _, turn, done, sent in news:
                record_turn(session, self.context.now(), turn, sent, done)
        for contact_id, turn, done, sent in news:
            turn.recorded = sent
            if done:
                del self._turns[contact_id]
                self._remember_links(turn)

    def _remember_links(self, turn: Turn) -> None:
        if len(self._secrets) > _LINKS_REMEMBERED:
            self._secrets.clear()
        self._secrets |= turn.secrets
        for message_id in turn.recorded:
            self._secrets.pop(message_id, None)

    def _is_wanted(self, message_id: int) -> bool:
        try:
            with self.context.store.read() as session:
                message = session.get(Message, message_id)
        except StoreUnavailableError:
            return True
        return message is not None and message.contact_id is not None and message.delivery != "cancelled"
