"""From the bookmark to the states that stood when the subscription began."""

from bisect import insort
from collections.abc import Iterator, Mapping, Sequence

from upandabout.readers.feeds.held import BEAT
from upandabout.service.feeds.home_assistant import history
from upandabout.service.feeds.home_assistant.ledger import Ledger
from upandabout.service.feeds.home_assistant.link import Link
from upandabout.service.feeds.home_assistant.restarts import STARTING_TAKES, ZONE, Restart, restarts_in
from upandabout.service.feeds.home_assistant.states import Row
from upandabout.service.intake import CLOCK_SLACK

_MARGIN = 2 * STARTING_TAKES
"""Either side of a piece, so that a restart on its edge is seen whole."""


class Backfill:
    """A silence counts as watched only once a later row, or the present, shows that no restart ended it."""

    def __init__(self, link: Link, ledger: Ledger, present: Mapping[str, Row], now: int) -> None:
        self._link, self._ledger, self._present, self._now = link, ledger, present, now
        self._running_since = min((row.at for row in present.values()), default=now)
        self._has_begun = False

    def pieces(self, piece_s: int) -> Iterator[None]:
        """Pauses wherever the ledger may be drained."""
        link, ledger = self._link, self._ledger
        recorded = {entity_id for entity_id, row in self._present.items() if history.is_recorded(link, row)}
        if not (own := recorded & ledger.trackers.keys()):
            return
        if ledger.bookmark is None:
            first = history.beginning(link, own, self._now)
        else:  # The two clocks may differ by that much.
            first = max(min(ledger.bookmark, self._now) - CLOCK_SLACK, self._now - history.FURTHEST_BACK)
        zone = self._present.get(ZONE)
        for start in range(first, self._now + CLOCK_SLACK, piece_s):
            before, rows = history.rows_between(link, recorded, start - _MARGIN, start + piece_s + _MARGIN)
            # Anything newer comes by the subscription.
            rows = [row for row in rows if row.entity_id in recorded and row.at <= self._newest(row)]
            if zone and ZONE not in recorded and start - _MARGIN < zone.at < start + piece_s + _MARGIN:
                insort(rows, zone, key=lambda row: row.at)  # It still dates the last start.
            if start == first:
                self._carry_in([*before.values(), *rows], start)
            restarts = restarts_in(before, rows, self._running_since)
            self._replay([row for row in rows if start <= row.at < start + piece_s], restarts)
            yield

    def finish(self) -> None:
        """With no history, this is all of it."""
        if not self._has_begun:
            self._carry_in([], self._now)
        self._ledger.watched_until(self._now)
        for entity_id, tracker in self._ledger.trackers.items():
            row = self._present.get(entity_id)
            if row and tracker.standing is None:
                tracker.expects_restored |= not history.is_same(row.at, tracker.row_at)
                self._ledger.take(row, not_before=self._now)

    def _newest(self, row: Row) -> float:
        return self._present[row.entity_id].at + history.MOMENT

    def _carry_in(self, rows: Sequence[Row], start: int) -> None:
        """A value goes on only if it has not changed since, or if the recorder will show each change."""
        is_first = self._ledger.bookmark is None
        standing = {row.entity_id: row for row in rows if row.at < start}
        known = {
            row.entity_id
            for row in [*rows, *self._present.values()]
            if not self._is_unread(row.entity_id, row.at)
        }
        for entity_id, tracker in self._ledger.trackers.items():
            tracker.said_until = min(tracker.said_until, self._now)
            present = self._present.get(entity_id)
            has_stood = present is not None and present.at < start
            if is_first and (row := present if has_stood else standing.get(entity_id)):
                self._ledger.take(row, not_before=start)
            elif entity_id not in standing and entity_id not in known:
                tracker.lose(may_be_restored=False)
        self._has_begun = True

    def _replay(self, rows: Sequence[Row], restarts: Sequence[Restart]) -> None:
        ledger = self._ledger
        for row in rows:
            at = min(int(row.at), self._now)
            restart = next((one for one in restarts if one.at - STARTING_TAKES <= row.at <= one.at), None)
            if restart:
                self._restart(row, restart)
            if ledger.bookmark is None or at > ledger.bookmark:
                if restart:
                    ledger.unwatched_until(at)
                elif ledger.bookmark is None or at // BEAT > ledger.bookmark // BEAT:
                    ledger.watched_until(at - 1)
                ledger.bookmark = at
            if self._is_unread(row.entity_id, row.at):
                ledger.take(row)

    def _restart(self, row: Row, restart: Restart) -> None:
        for entity_id, tracker in self._ledger.trackers.items():
            if row.at in restart.restored_from.get(entity_id, [restart.at]) and self._is_unread(
                entity_id, row.at
            ):
                tracker.lose(may_be_restored=True)

    def _is_unread(self, entity_id: str, at: float) -> bool:
        tracker = self._ledger.trackers.get(entity_id)
        return tracker is not None and at > tracker.row_at + history.MOMENT
