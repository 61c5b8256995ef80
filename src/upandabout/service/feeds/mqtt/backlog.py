"""Where the messages that a broker kept for us end. Nothing marks them, so we publish a marker of our own."""

import secrets
import time
from collections.abc import Callable

QUIET_S = 1.0
_MARK_EVERY_S = 2
"""A full queue drops the marker."""
_LONGEST_S, _LONGEST_UNMARKED_S = 300, 30


class Backlog:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.marker, self._clock = secrets.token_hex(8), clock
        self._began_at = self._busy_at = self._mark_at = clock()

    def needs_marker(self) -> bool:
        if is_due := self._clock() >= self._mark_at:
            self._mark_at = self._clock() + _MARK_EVERY_S
        return is_due

    def has_ended_unmarked(self, is_busy: bool, unacknowledged_s: float, is_marker_forbidden: bool) -> bool:
        """When the line falls quiet or, as a busy one never does, once we have long been keeping up.

        A broker may also withhold the marker without saying so.
        """
        now = self._clock()
        if is_busy:
            self._busy_at = now
        longest = _LONGEST_UNMARKED_S if is_marker_forbidden else _LONGEST_S
        has_kept_up = now - self._began_at > longest and unacknowledged_s < 1
        return has_kept_up or now - self._busy_at > QUIET_S
