"""Threads that carry messages. No server gets more than a few, so one that hangs holds up no other."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from threading import Lock, Thread

from upandabout.service.messages.routes import NO_ANSWER, Failure, Route

_log = logging.getLogger(__name__)
_AT_ONCE, _AT_ONE_SERVER = 14, 3
"""Urgent errands may go up to twice as many, which is within Apprise's own pool."""


@dataclass(frozen=True)
class Letter:
    """A message as worded for one route."""

    message_id: int
    title: str
    body: str = field(repr=False)
    is_urgent: bool
    keeps_failing: bool


@dataclass(eq=False)
class Errand:
    """One contact's letters along one route, in order."""

    route: Route
    letters: list[Letter]
    is_urgent: bool
    results: dict[int, Failure | None] = field(default_factory=dict)
    """By message: None once it is delivered. One that was cancelled in time has no entry."""
    is_done: bool = False

    def give_up(self, failure: Failure) -> None:
        for letter in self.letters:
            self.results.setdefault(letter.message_id, failure)
        self.is_done = True


class Couriers:
    def __init__(self, is_wanted: Callable[[int], bool]) -> None:
        self._is_wanted = is_wanted
        self._lock = Lock()
        self._waiting: dict[Errand, str] = {}
        self._out: Counter[str] = Counter()

    def take(self, errands: Iterable[Errand]) -> None:
        """Also heeds waiting errands that have become urgent."""
        servers = {errand: errand.route.server for errand in errands}
        with self._lock:
            self._waiting |= servers
            self._dispatch()

    def close(self) -> None:
        with self._lock:
            self._waiting.clear()

    def _dispatch(self) -> None:
        out = self._out.total()
        for errand, server in sorted(self._waiting.items(), key=lambda waiting: not waiting[0].is_urgent):
            share = 2 if errand.is_urgent else 1
            if out < share * _AT_ONCE and self._out[server] < share * _AT_ONE_SERVER:
                Thread(target=self._run, args=(errand, server), name="courier", daemon=True).start()
                del self._waiting[errand]
                self._out[server] += 1
                out += 1

    def _run(self, errand: Errand, server: str) -> None:
        try:
            self._carry(errand)
        except Exception as error:
            _log.error("sending met an unexpected %s", type(error).__name__)
            errand.give_up(Failure(f"an unexpected {type(error).__name__}"))
        with self._lock:
            self._out -= Counter([server])
            if any(failure and failure.hung for failure in errand.results.values()):
                # Or each would wait for its own timeout, and keep its contact's next message waiting too.
                for queued in [queued for queued, its in self._waiting.items() if its == server]:
                    del self._waiting[queued]
                    queued.give_up(NO_ANSWER)
            errand.is_done = True
            self._dispatch()

    def _carry(self, errand: Errand) -> None:
        """A letter that is refused holds back those behind it, but not an urgent one and not for ever."""
        holding_back = None
        for letter in errand.letters:
            if holding_back and (holding_back.server_is_down or not letter.is_urgent):
                errand.results[letter.message_id] = holding_back
            elif self._is_wanted(letter.message_id):
                failure = errand.results[letter.message_id] = errand.route.send(letter.title, letter.body)
                if failure and (failure.server_is_down or not letter.keeps_failing):
                    holding_back = failure
