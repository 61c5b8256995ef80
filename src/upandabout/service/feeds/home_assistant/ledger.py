"""What one feed has to report, and how far it has got."""

from collections import defaultdict
from typing import Any

from pydantic import BaseModel

from upandabout.service.feeds.home_assistant.config import HomeAssistantFeed
from upandabout.service.feeds.home_assistant.states import Row
from upandabout.service.feeds.home_assistant.tracker import Said, Tracker
from upandabout.service.reports import Report, Reports, reports_of

_FIELDS = {"power": "watts", "counter": "counter_wh", "switch": "relay"}


class _Memory(BaseModel):
    bookmark: int | None = None
    trackers: dict[str, Tracker] = {}


class Ledger:
    def __init__(self, config: HomeAssistantFeed, memory: dict[str, Any]) -> None:
        kept = _Memory.model_validate(memory)
        self.bookmark = kept.bookmark
        """All that happened before it is accounted for. None until the feed first has something."""
        self.trackers = {
            entity_id: kept.trackers.get(entity_id, Tracker(kind))
            for channel in config.channels
            for entity_id, kind in channel.kinds()
        }
        self._channels = {entity_id: one.name for one in config.channels for entity_id, _ in one.kinds()}
        self._reports: dict[str, list[Report]] = defaultdict(list)

    def take(self, row: Row, not_before: int = 0) -> None:
        if tracker := self.trackers.get(row.entity_id):
            self._note(row.entity_id, tracker.take(row, not_before))

    def watched_until(self, moment: int) -> None:
        self.bookmark = moment
        for entity_id, tracker in self.trackers.items():
            self._note(entity_id, tracker.repeat(moment))

    def unwatched_until(self, moment: int) -> None:
        self.bookmark = moment
        for tracker in self.trackers.values():
            tracker.skip(moment)

    def drained(self) -> tuple[dict[str, Reports], dict[str, Any]]:
        """The new reports by channel, and the memory that must be committed with them."""
        reports = {name: reports_of(own) for name, own in self._reports.items()}
        self._reports.clear()
        return reports, _Memory(bookmark=self.bookmark, trackers=self.trackers).model_dump(mode="json")

    def _note(self, entity_id: str, said: Said) -> None:
        if said:
            field = _FIELDS[self.trackers[entity_id].kind]
            self._reports[self._channels[entity_id]] += [Report(at, **{field: value}) for at, value in said]
