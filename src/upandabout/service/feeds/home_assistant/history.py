"""What can be asked of Home Assistant's recorder."""

import datetime as dt
from bisect import bisect_left
from collections.abc import Collection
from contextlib import suppress

from pydantic import BaseModel

from upandabout.model.clock import DAY, HOUR
from upandabout.service.feeds.home_assistant.link import Link
from upandabout.service.feeds.home_assistant.states import Row, recorded_rows

FURTHEST_BACK = 366 * DAY
_NO_ENTITY = "sensor.upandabout_asks_for_nothing"
MOMENT = 1e-5


class _Streamed(BaseModel):
    end_time: float


def _stamp(moment: float) -> str:
    return dt.datetime.fromtimestamp(moment, dt.UTC).isoformat()


def committed(link: Link) -> float:
    """Has the recorder commit the rows that it holds back, and gives the time by Home Assistant's clock.

    A stream of nothing is two empty events: one at once, and one after the commit that it asks for.
    """
    stream = link.send("history/stream", start_time=_stamp(0), entity_ids=[_NO_ENTITY])
    link.reply(stream)
    present = _Streamed.model_validate(link.reply(stream).event).end_time
    with suppress(TimeoutError):  # Then `is_recorded` finds what is missing.
        link.reply(stream)
    link.ask("unsubscribe_events", subscription=stream)
    return present


def rows_between(
    link: Link, entity_ids: Collection[str], start: float, end: float
) -> tuple[dict[str, Row], list[Row]]:
    """The rows that stood at `start`, which carry that as their stamp; and those after it."""
    result = link.ask(
        "history/history_during_period",
        entity_ids=list(entity_ids),
        start_time=_stamp(start),
        end_time=_stamp(end),
        significant_changes_only=False,
    )
    rows = recorded_rows(result)
    return {row.entity_id: row for row in rows if row.at <= start}, [row for row in rows if row.at > start]


def is_recorded(link: Link, row: Row) -> bool:
    return bool(rows_between(link, [row.entity_id], row.at - MOMENT, row.at + MOMENT)[1])


def beginning(link: Link, entity_ids: Collection[str], now: int) -> int:
    """Up to an hour before the first row."""
    hours = range(now - FURTHEST_BACK, now, HOUR)
    first = bisect_left(hours, True, key=lambda at: any(rows_between(link, entity_ids, at, at + MOMENT)))
    return hours[max(first - 1, 0)]


def is_same(one: float, other: float) -> bool:
    """A stamp is rounded on some of its ways out of Home Assistant."""
    return abs(one - other) <= MOMENT
