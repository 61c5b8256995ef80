"""Reports on their way to the store. One thread adds them and another stores them, so neither waits."""

import time
from collections import defaultdict
from threading import Lock
from typing import Any

import numpy as np
from sqlalchemy import bindparam, update

from upandabout.service.context import Context
from upandabout.service.intake import Batch, Receipt, accept
from upandabout.service.reports import LAYOUT, Report, reports_of
from upandabout.service.store.homes import Feed

MOST_HELD = 2_000_000
"""44 MB: nearly two hours of 3,000 plugs that report every 10 seconds."""

_SLOW_S = 5

_Key = tuple[int, str]
"""A home and a channel."""


class Keeper:
    def __init__(self, context: Context) -> None:
        self._context, self._lock = context, Lock()
        self._fresh: dict[_Key, list[Report]] = defaultdict(list)
        self._fresh_memories: dict[int, dict[str, Any]] = {}
        self._held: dict[_Key, bytearray] = defaultdict(bytearray)
        self._held_memories: dict[int, dict[str, Any]] = {}
        self.added = self.stored = 0
        """How many things have been handed in, and how many of those, from the first, are committed."""
        self.refusals: dict[_Key, str] = {}
        self.is_failing = False
        self._level_at = time.monotonic()

    @property
    def is_full(self) -> bool:
        return self.added - self.stored >= MOST_HELD

    @property
    def is_slow(self) -> bool:
        return self.stored < self.added and time.monotonic() - self._level_at > _SLOW_S

    def add(self, home_id: int, channel: str, report: Report) -> None:
        with self._lock:
            self._fresh[home_id, channel].append(report)
            self.added += 1

    def remember(self, feed_id: int, memory: dict[str, Any]) -> None:
        with self._lock:
            self._fresh_memories[feed_id] = memory
            self.added += 1

    def store(self) -> None:
        """If that fails, it all stays for the next try."""
        with self._lock:
            fresh, self._fresh, added = self._fresh, defaultdict(list), self.added
            self._held_memories |= self._fresh_memories
            self._fresh_memories = {}
        for key, reports in fresh.items():
            self._held[key] += reports_of(reports).tobytes()
        if added > self.stored:
            self._commit()
        self.stored, self._level_at = added, time.monotonic()

    def _commit(self) -> None:
        with self._context.store.write() as session:
            batches = [Batch(*key, np.frombuffer(bytes(own), LAYOUT)) for key, own in self._held.items()]
            receipts = accept(session, self._context.now(), batches)
            if memories := [{"feed": feed, "memory": own} for feed, own in self._held_memories.items()]:
                session.connection().execute(update(Feed).where(Feed.id == bindparam("feed")), memories)
        refusals = self.refusals | dict(zip(self._held, map(_refusal, receipts), strict=True))
        self.refusals = {key: refusal for key, refusal in refusals.items() if refusal}
        self._held.clear()
        self._held_memories.clear()


def _refusal(receipt: Receipt) -> str:
    return receipt.refusal or ("" if receipt.accepted else "they are too old, or dated in the future")
