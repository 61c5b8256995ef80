"""One entity's changes, to the values that can be believed and their repeats on the beats."""

import math
from dataclasses import dataclass

from upandabout.readers.feeds.held import BEAT
from upandabout.readers.formats.home_assistant.downtime import LONGEST_RECONNECTING, is_resumed
from upandabout.readers.formats.home_assistant.entities import Kind
from upandabout.sensing.kinds import MANNERS
from upandabout.service.feeds.home_assistant.states import GONE, Row

Said = list[tuple[int, float]]
_NO_USE = min(manner.least for manner in MANNERS.values())
"""Watts that no appliance could be taken to be on by."""


@dataclass
class Tracker:
    """It is kept in the feed's memory."""

    kind: Kind
    row_at: float = 0
    """The stamp of the last row, by Home Assistant's clock."""
    standing: float | None = None
    said_until: int = 0
    last_said: float = 0
    expects_restored: bool = True
    doubted: float | None = None
    """A restored value that would look like news. It is held back until the entity changes."""
    zero_since: int | None = None
    """A plug that comes back may say 0 until it has measured again, so that is held back for a while."""

    def take(self, row: Row, not_before: int = 0) -> Said:
        at, value = max(int(row.at), not_before), row.value(self.kind)
        said = self.repeat(at - 1)
        self.row_at = row.at
        if value is None:
            self.lose(may_be_restored=row.state == GONE)
        elif not self._is_doubted(value):
            said += self._change(at, value)
        return said

    def lose(self, may_be_restored: bool) -> None:
        self.expects_restored |= may_be_restored
        self.standing = self.zero_since = None

    def repeat(self, until: int) -> Said:
        """For a time up to which Home Assistant is known to have been watching."""
        if self.standing is None:
            return []
        if self.zero_since is not None and until < self.zero_since + LONGEST_RECONNECTING:
            return []
        return self._say(self.standing, until)

    def skip(self, until: int) -> None:
        """For a time in which it may not have been."""
        self.said_until = max(self.said_until, until - 1)

    def _is_doubted(self, value: float) -> bool:
        if self.expects_restored:
            self.doubted = value if self._is_news(value) else None
        elif self.doubted is not None and not math.isclose(value, self.doubted):
            self.doubted = None
        self.expects_restored = False
        return self.doubted is not None

    def _is_news(self, value: float) -> bool:
        if self.kind == "counter":  # From a stale total, the true one would seem a rise.
            return value < self.last_said
        return self.kind == "power" and min(abs(value), abs(value - self.last_said)) >= _NO_USE

    def _change(self, at: int, value: float) -> Said:
        has_dropped = self.kind == "power" and abs(value) < _NO_USE <= self.last_said
        if has_dropped and self.standing is None:
            self.zero_since, self.said_until = at, at
        if has_dropped and self.zero_since is not None:
            self.standing = value
            return []
        said = []
        if self.standing is not None and self.zero_since is not None:
            said = [] if is_resumed(self.last_said, value) else self._say(self.standing, at - 1)
        # A change that comes late takes back the beats after it, as they are said again.
        self.standing, self.last_said, self.said_until, self.zero_since = value, value, at, None
        return [*said, (at, value)]

    def _say(self, value: float, until: int) -> Said:
        moments = [] if self.zero_since is None else [self.zero_since]
        moments += range((self.said_until // BEAT + 1) * BEAT, until + 1, BEAT)
        self.said_until, self.last_said, self.zero_since = max(self.said_until, until), value, None
        return [(moment, value) for moment in moments]
