"""The queries on the recorder's tables. Each goes by one of its indexes, to the few rows that it needs."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from upandabout.model.arrays import Floats, Times
from upandabout.model.clock import HOUR, MINUTE
from upandabout.model.spans import Spans
from upandabout.readers.feeds.held import Steps
from upandabout.readers.feeds.hours import Hours
from upandabout.readers.feeds.strays import EARLIEST, LATEST
from upandabout.readers.formats.home_assistant.entities import MOST_ENTITIES

_STATISTICS = {"metadata_id", "start_ts", "mean", "min", "max", "state"}
TABLES = {
    "states": {"metadata_id", "state", "last_updated_ts", "attributes_id"},
    "states_meta": {"metadata_id", "entity_id"},
    "state_attributes": {"attributes_id", "shared_attrs"},
    "statistics_meta": {"id", "statistic_id", "unit_of_measurement"},
    "statistics": _STATISTICS,
    "statistics_short_term": _STATISTICS,
    "recorder_runs": {"start", "end"},
}
_SHORT_TERM = 5 * MINUTE
_COMPILED_WITHIN = 20 * MINUTE
_AS_NUMBER = "CASE WHEN state GLOB '*[0-9]' AND state NOT GLOB '*[^-+.0-9eE]*' THEN CAST(state AS REAL) END"
_AS_SWITCH = "CASE state WHEN 'on' THEN 1 WHEN 'off' THEN 0 END"
_IN_OUR_TIMES = f"BETWEEN {EARLIEST} AND {LATEST}"
_TIME_INDEX = "SELECT 1 FROM sqlite_master WHERE type = 'index' AND name = 'ix_states_last_updated_ts'"
_ALL_MINUTES = """SELECT DISTINCT CAST(last_updated_ts AS INTEGER) / 60 * 60 FROM states
    WHERE last_updated_ts BETWEEN ? AND ?"""
_HOPS_BY_MINUTE = """WITH RECURSIVE hop(at) AS (
        SELECT min(last_updated_ts) FROM states WHERE last_updated_ts >= ?1
        UNION ALL SELECT (SELECT min(last_updated_ts) FROM states WHERE last_updated_ts >= at + 60)
        FROM hop WHERE at <= ?2
    ) SELECT CAST(at AS REAL) FROM hop"""


class Recorder:
    def __init__(self, connection: sqlite3.Connection, tables: Mapping[str, set[str]]) -> None:
        self._execute = connection.execute
        self._tables = {name: own for name, own in tables.items() if own >= TABLES[name]}
        self.has_states = self._tables.keys() >= {"states", "states_meta"}
        self.has_statistics = self._tables.keys() >= {"statistics", "statistics_meta"}
        self.unit_in = cache(self._unit_in)

    def _floats(self, query: str, *values: object) -> NDArray[Any]:
        """[column, row], with NaN for NULL."""
        rows = self._execute(query, values)
        width = len(rows.description)
        return np.fromiter(rows, [("", float)] * width).view(float).reshape(-1, width).T

    def entities(self) -> dict[str, object]:
        """Each one's key."""
        if not self.has_states:
            return {}
        query = "SELECT CAST(entity_id AS TEXT), metadata_id FROM states_meta WHERE entity_id > '' LIMIT ?"
        return dict(self._execute(query, [MOST_ENTITIES + 1]))

    def statistics(self) -> dict[str, tuple[object, str | None]]:
        """Each one's key and unit."""
        if "statistics_meta" not in self._tables:
            return {}
        query = """SELECT CAST(statistic_id AS TEXT), id, CAST(unit_of_measurement AS TEXT)
            FROM statistics_meta WHERE statistic_id > '' LIMIT ?"""
        return {name: (key, unit) for name, key, unit in self._execute(query, [MOST_ENTITIES + 1])}

    def latest_unit(self, key: object) -> str | None:
        """A removed entity's very last row has no attributes."""
        query = """SELECT attributes_id FROM states WHERE metadata_id = ?
            ORDER BY last_updated_ts DESC LIMIT 3"""
        return next(filter(None, (self.unit_in(found) for (found,) in self._execute(query, [key]))), None)

    def _unit_in(self, attributes: object) -> str | None:
        if "state_attributes" in self._tables:
            query = "SELECT CAST(shared_attrs AS TEXT) FROM state_attributes WHERE attributes_id = ? LIMIT 1"
            for (text,) in self._execute(query, [attributes]):
                with suppress(ValueError, TypeError, LookupError, RecursionError):
                    unit = json.loads(text)["unit_of_measurement"]
                    return unit if isinstance(unit, str) else None
        return None

    def states(self, key: object, is_switch: bool) -> tuple[Steps, Floats]:
        """And the key of each row's attributes."""
        if key is None:
            return Steps(), np.zeros(0)
        times, values, attributes = self._floats(
            f"""SELECT CAST(last_updated_ts AS REAL), {_AS_SWITCH if is_switch else _AS_NUMBER},
                CAST(coalesce(attributes_id, 0) AS INTEGER)
            FROM states WHERE metadata_id = ? AND last_updated_ts {_IN_OUR_TIMES} ORDER BY last_updated_ts""",
            key,
        )
        order = slice(None) if np.all(times[1:] >= times[:-1]) else np.argsort(times, kind="stable")
        return Steps(times[order].astype(np.int64), values[order].copy()), attributes[order]

    def _statistics(
        self, table: str, key: object, is_counter: bool, before: int = LATEST
    ) -> tuple[Hours, Floats]:
        """And how long after its start each was written."""
        if table not in self._tables:
            return Hours(), np.zeros(0)
        written = "created_ts" if "created_ts" in self._tables[table] else "NULL"
        columns = (
            "start_ts",
            *(("state", "NULL", "NULL") if is_counter else ("mean", "min", "max")),
            written,
        )
        found = self._floats(
            f"""SELECT {", ".join(f"CAST({column} AS REAL)" for column in columns)} FROM {table}
            WHERE metadata_id = ? AND start_ts >= {EARLIEST} AND start_ts < ?""",
            key,
            before,
        )
        found = found[:, np.isfinite(found[1]) & (found[0] >= EARLIEST) & (found[0] < before)]
        starts, values, lows, highs, created = found[:, np.unique(found[0], return_index=True)[1]]
        # Correcting a mean by hand leaves the others as they were.
        sound = np.isfinite(lows + highs) & (lows <= values + 1e-6) & (values <= highs + 1e-6)
        lows, highs = np.where(sound, lows, np.nan), np.where(sound, highs, np.nan)
        return Hours(starts.astype(np.int64), values, lows, highs), created - starts

    def hours(self, key: object, is_counter: bool) -> Hours:
        """After a restart, Home Assistant fills the hours that it missed with the last value that it had."""
        hours, written_after = self._statistics("statistics", key, is_counter)
        late = written_after > HOUR + _COMPILED_WITHIN
        is_filler = late & ~(hours.highs > hours.lows) if 2 * late.sum() < len(late) else np.zeros_like(late)
        return hours[~is_filler & (hours.starts % HOUR == 0)]

    def steady_before(self, key: object, moment: int) -> Steps:
        """The state that stood until then. Its own row is purged with the rest, however long it lasts."""
        periods, _ = self._statistics("statistics_short_term", key, False, before=moment - _SHORT_TERM + 1)
        steady = (periods.lows == periods.highs) & (periods.lows == periods.lows[-1:].sum())
        steady &= np.diff(periods.starts, append=moment - _SHORT_TERM) <= _SHORT_TERM
        first = len(steady) - int(np.argmin(np.append(steady[::-1], False)))
        return Steps(periods.starts[first : first + 1], periods.lows[first : first + 1])

    def last_written(self, before: float = LATEST) -> int:
        """By any entity, or 0."""
        query = "SELECT CAST(max(last_updated_ts) AS REAL) FROM states WHERE last_updated_ts < ?"
        moments = [self._floats(query, before) if self.has_states else np.zeros(0)]
        for table, seconds in (("statistics_short_term", _SHORT_TERM), ("statistics", HOUR)):
            if table in self._tables:
                in_time = (
                    "AND NOT coalesce(created_ts >= ?1, 0)" if "created_ts" in self._tables[table] else ""
                )
                query = f"""SELECT CAST(start_ts AS REAL) + {seconds} FROM {table}
                    WHERE start_ts <= ?1 - {seconds} {in_time} ORDER BY start_ts DESC LIMIT 1"""
                moments.append(self._floats(query, before))
        found = np.concatenate(moments, axis=None)
        return int(found[(found >= EARLIEST) & (found <= before)].max(initial=0))

    def moments_at_work(self, statistics: Iterable[object], first: int, last: int) -> Times:
        """One in each minute that has a state of any entity, and when these statistics were written."""
        found = [np.zeros(0)]
        if self.has_states:
            is_indexed = self._execute(_TIME_INDEX).fetchone()
            found.append(self._floats(_HOPS_BY_MINUTE if is_indexed else _ALL_MINUTES, first, last)[0])
        for key in statistics:
            periods, written_after = self._statistics("statistics_short_term", key, False)
            found.append(periods.starts + written_after)
        moments = np.concatenate(found)
        return moments[(moments >= first) & (moments <= last)].astype(np.int64)

    def runs(self) -> list[tuple[float, float, bool]]:
        """Each start, its end or NaN, and whether it crashed. A crashed run is said to end at the restart."""
        if "recorder_runs" not in self._tables:
            return []
        crashed = "closed_incorrect" if "closed_incorrect" in self._tables["recorder_runs"] else "0"
        found = self._floats(
            f"""SELECT CAST(strftime('%s', start) AS REAL), CAST(strftime('%s', "end") AS REAL),
                CAST({crashed} AS REAL) FROM recorder_runs ORDER BY 1"""
        )
        return [(start, end, flag == 1) for start, end, flag in found.T.tolist() if EARLIEST < start < LATEST]

    def downtime(self) -> Spans:
        """Between runs. The first run that is left says nothing of the time before it."""
        return Spans.of_pairs(
            (
                int(end if end >= start and not crashed else max(self.last_written(restart) + 1, start)),
                int(restart),
            )
            for (start, end, crashed), (restart, _, _) in pairwise(self.runs())
        )
