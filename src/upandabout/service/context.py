"""What every part of the running service is given."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event

from upandabout.service.health import Health
from upandabout.service.store.database import Store


@dataclass(frozen=True)
class FeedState:
    connected: bool
    problem: str | None = None
    """A sentence for the administrator, with no secret in it."""
    catching_up: bool = False
    """While it fetches what it missed, its home's judging waits a little."""


@dataclass(frozen=True)
class Context:
    store: Store
    clock: Callable[[], float] = time.time
    health: Health = field(default_factory=Health)
    stopping: Event = field(default_factory=Event)
    feed_states: dict[int, FeedState] = field(default_factory=dict)
    """By feed. One that is absent has not yet tried to connect."""

    def now(self) -> int:
        return int(self.clock())
