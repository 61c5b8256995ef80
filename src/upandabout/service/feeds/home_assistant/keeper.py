"""Stores all the feeds' reports, each feed's together with its memory, in few turns at the store."""

from dataclasses import dataclass, field
from threading import Lock
from typing import Any

from sqlalchemy import select, update

from upandabout.service.context import Context
from upandabout.service.intake import Batch, accept
from upandabout.service.reports import Reports, merged, reports_of
from upandabout.service.store.database import StoreUnavailableError
from upandabout.service.store.homes import Feed

MOST_HELD = 20_000
"""A feed's reports. Past that it hangs up until the store is back, and then back-fills."""


@dataclass
class _Held:
    home_id: int
    memory: dict[str, Any]
    reports: dict[str, Reports] = field(default_factory=dict)

    def add(self, reports: dict[str, Reports], memory: dict[str, Any]) -> None:
        self.memory = memory
        for name, own in reports.items():
            self.reports[name] = merged(self.reports.get(name, reports_of()), own)


class Keeper:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._held: dict[int, _Held] = {}
        self._holding, self._storing = Lock(), Lock()
        self.is_behind = False
        """While the store cannot be used."""
        self.refusals: dict[int, str] = {}

    def hold(self, feed: Feed, reports: dict[str, Reports], memory: dict[str, Any]) -> bool:
        """Says whether there is room for more."""
        with self._holding:
            held = self._held.setdefault(feed.id, _Held(feed.home_id, memory))
            held.add(reports, memory)
            return sum(map(len, held.reports.values())) < MOST_HELD

    def store(self) -> None:
        """All that is held, or else it stays held."""
        with self._storing:
            with self._holding:
                taken, self._held = self._held, {}
            try:
                if taken:
                    self._write(taken)
                self.is_behind = False
            except Exception as error:
                self.is_behind = isinstance(error, StoreUnavailableError)
                with self._holding:
                    for feed_id, later in self._held.items():
                        if taken.setdefault(feed_id, later) is not later:
                            taken[feed_id].add(later.reports, later.memory)
                    self._held = taken
                raise

    def _write(self, taken: dict[int, _Held]) -> None:
        with self._context.store.write() as session:
            feed_ids = session.scalars(select(Feed.id).where(Feed.id.in_(taken))).all()
            batches = [
                (feed_id, Batch(taken[feed_id].home_id, name, reports))
                for feed_id in feed_ids
                for name, reports in taken[feed_id].reports.items()
            ]
            receipts = accept(session, self._context.now(), [batch for _, batch in batches])
            if memories := [{"id": feed_id, "memory": taken[feed_id].memory} for feed_id in feed_ids]:
                session.execute(update(Feed), memories)
        for (feed_id, _), receipt in zip(batches, receipts, strict=True):
            if receipt.refusal:
                self.refusals[feed_id] = f"Readings were refused: {receipt.refusal}."
