"""Home Assistant's recorder database: ten days of states, and hourly statistics since it was set up."""

import math
import sqlite3
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from upandabout.model.arrays import Floats
from upandabout.model.clock import MINUTE
from upandabout.model.settings import Settings
from upandabout.model.spans import Spans
from upandabout.readers.feeds.held import Steps
from upandabout.readers.feeds.hours import Hours
from upandabout.readers.feeds.strays import LATEST, Calendar
from upandabout.readers.formats.home_assistant.channels import joined_exports
from upandabout.readers.formats.home_assistant.database import (
    may_lack_rows,
    opened_database,
    plain_tables,
)
from upandabout.readers.formats.home_assistant.downtime import note_downtime, silences
from upandabout.readers.formats.home_assistant.entities import (
    MOST_ENTITIES,
    NO_VALUE,
    UNITS,
    Entity,
    understood,
)
from upandabout.readers.formats.home_assistant.histories import Export, History
from upandabout.readers.formats.home_assistant.recorder_tables import TABLES, Recorder
from upandabout.readers.parts import EPOCH_CLOCK, Log, Part, Pooled, Progress, Source
from upandabout.readers.refusals import NotReadingsError, quoted, refusal, require_cells_within_limit

_RESTART = 5 * MINUTE
_MOST_LISTED = 20
_A_YEAR = 366 * 24 * 60 * MINUTE


def sources(file: Path) -> list[Source]:
    with opened_database(file) as connection:
        _recorder(file, connection)
    return [Source(partial(_read, file))]


def _recorder(file: Path, connection: sqlite3.Connection) -> Recorder:
    tables = plain_tables(connection, set(TABLES))
    if tables.get("states", set()) >= {"entity_id", "state", "last_updated"} and "states_meta" not in tables:
        raise refusal(
            file, "is from a Home Assistant older than 2023.4; update it, or download the history as CSV"
        )
    recorder = Recorder(connection, tables)
    if recorder.has_states or (recorder.has_statistics and "states" not in tables):
        return recorder
    raise refusal(
        file, "is a database, but not Home Assistant's recorder; give home-assistant_v2.db", NotReadingsError
    )


def _read(file: Path, settings: Settings, progress: Progress) -> Part:
    part = Part(str(file), "Home Assistant recorder", EPOCH_CLOCK)
    with opened_database(file) as connection:
        recorder = _recorder(file, connection)
        keys, statistics = recorder.entities(), recorder.statistics()
        if max(len(keys), len(statistics)) > MOST_ENTITIES:
            raise refusal(file, f"has over {MOST_ENTITIES:,} entities; download the power sensors as CSV")
        wanted = _wanted(recorder, keys, statistics, settings, part.log)
        found, rows_read = {}, 0
        for done, (entity_id, (entity, unit)) in enumerate(wanted.items()):
            progress(done / len(wanted))
            found[entity_id] = _load(recorder, entity, unit, keys.get(entity_id), statistics.get(entity_id))
            rows_read += len(found[entity_id][0]) + len(found[entity_id][1])
            require_cells_within_limit(file, rows_read)
        first, end = _period(file, recorder, list(found.values()))
        down, histories = recorder.downtime().within(first, end), {}
        compiled = [statistics[entity_id][0] for entity_id in wanted if entity_id in statistics]
        silent = silences(recorder.moments_at_work(compiled, first, end), first, end)
        for entity_id, (rows, hours) in found.items():
            entity, unit = wanted[entity_id]
            rows = rows[(rows.times >= first) & (rows.times <= end)]
            hours = hours[(hours.starts >= first) & (hours.starts < end)]
            absent = int(np.count_nonzero(np.isnan(rows.values)))
            part.log.leave_out(entity_id, NO_VALUE, absent)
            in_file = len(rows) - absent + len(hours)
            if entity.kind == "power" and entity_id in statistics:
                key, kept_in = statistics[entity_id]
                steady = recorder.steady_before(key, int(rows.times.min(initial=end)))
                steady = steady.scaled(_factor(kept_in, unit))
                rows = Steps(np.append(steady.times, rows.times), np.append(steady.values, rows.values))
            place, scale = f"{file}, {quoted(entity_id)}", UNITS[unit][1] if unit in UNITS else None
            history = History.until(end, entity, place, _without_downtime(rows, down), hours, in_file)
            histories[entity_id] = replace(history.unseen_in(silent), scale=scale)
        is_running = any(math.isnan(stop) for _, stop, _ in recorder.runs()[-1:])
    note_downtime(down | silent, settings.zone, part.log)
    if is_running and may_lack_rows(file):
        part.log.notes.append(
            f"{quoted(file.name)} was copied while in use, without its -wal file, which has the newest rows."
        )
    part.pooled = Pooled(Export(histories, end), joined_exports)
    return part


def _wanted(
    recorder: Recorder,
    keys: Mapping[str, object],
    statistics: Mapping[str, tuple[object, str | None]],
    settings: Settings,
    log: Log,
) -> dict[str, tuple[Entity, str | None]]:
    """Each with the unit that it is shown in."""
    found = {}
    for entity_id in sorted(keys.keys() | statistics.keys()):
        has_states = entity_id in keys and entity_id.startswith("sensor.")
        unit = recorder.latest_unit(keys[entity_id]) if has_states else None
        unit = unit or statistics.get(entity_id, (None, None))[1]
        found[entity_id] = understood(entity_id, unit, settings), unit
    plugs = {entity.channel for entity, _ in found.values() if entity.kind == "power"}
    wanted, unread = {}, {}
    for entity_id, (entity, unit) in found.items():
        if entity.kind == "other" or (entity.kind == "switch" and entity.channel not in plugs):
            unread[entity_id] = entity.reason or "not a sensor", unit in UNITS
        else:
            wanted[entity_id] = entity, unit
    # A real home has thousands, and only those that measure electricity are worth naming.
    counts = Counter(reason for reason, is_electric in unread.values() if not is_electric)
    for entity_id, (reason, is_electric) in unread.items():
        if is_electric or counts[reason] <= _MOST_LISTED:
            log.leave_out(entity_id, reason)
    for reason, count in counts.items():
        if count > _MOST_LISTED:
            log.leave_out(f"{count:,} entities", reason)
    return wanted


def _factor(unit: str | None, wanted: str | None) -> float:
    """NaN from another quantity. A row that names no unit is taken to be in the entity's."""
    if unit is None or wanted is None or unit == wanted:
        return 1
    is_alike = unit in UNITS and wanted in UNITS and UNITS[unit][0] == UNITS[wanted][0]
    return UNITS[unit][1] / UNITS[wanted][1] if is_alike else math.nan


def _load(
    recorder: Recorder,
    entity: Entity,
    unit: str | None,
    key: object,
    statistic: tuple[object, str | None] | None,
) -> tuple[Steps, Hours]:
    """In the unit that it is shown in now. Changing that converts none of the older rows."""
    rows, attributes = recorder.states(key, entity.kind == "switch")
    distinct, which = np.unique(attributes, return_inverse=True)
    factors: Floats = np.array([_factor(recorder.unit_in(one), unit) for one in distinct.tolist()], float)
    rows = Steps(rows.times, rows.values * factors[which])
    if statistic is None or math.isnan(factor := _factor(statistic[1], unit)):
        return rows, Hours()
    return rows, recorder.hours(statistic[0], entity.kind == "counter").scaled(factor)


def _period(file: Path, recorder: Recorder, found: list[tuple[Steps, Hours]]) -> tuple[int, int]:
    """Until Home Assistant last wrote anything, or stopped cleanly: it was there to hear a plug."""
    calendar = Calendar()
    for rows, hours in found:
        calendar.add(rows.times)
        calendar.add(hours.starts)
    if not any(len(rows) or len(hours) for rows, hours in found):
        raise refusal(
            file, "holds no rows of any power sensor; check that the recorder does not exclude them"
        )
    first, last, _ = calendar.recorded_period(str(file))
    latest = min(last + _A_YEAR, LATEST)
    stops = [int(stop) for _, stop, crashed in recorder.runs() if stop < latest and not crashed]
    return first, max(last, recorder.last_written(latest), *stops)


def _without_downtime(rows: Steps, down: Spans) -> Steps:
    """Unseen until its next row, which every entity that is still there writes at the start."""
    if not len(rows):
        return rows
    stops = down.starts[(down.ends - down.starts > _RESTART) & (down.starts > rows.times[0])]
    places = rows.times.searchsorted(stops, "right")
    return Steps(np.insert(rows.times, places, stops), np.insert(rows.values, places, np.nan))
