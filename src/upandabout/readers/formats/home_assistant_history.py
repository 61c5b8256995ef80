"""The CSV that Home Assistant's History page downloads: a row for each change, after hourly statistics."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from upandabout.model.arrays import Floats, Ints, Times
from upandabout.model.clock import HOUR
from upandabout.model.phrases import spoken_count, spoken_list
from upandabout.model.readings import is_mains
from upandabout.model.settings import Settings
from upandabout.model.spans import Spans
from upandabout.readers.feeds.held import Steps
from upandabout.readers.feeds.strays import Calendar
from upandabout.readers.formats.home_assistant.channels import joined_exports
from upandabout.readers.formats.home_assistant.downtime import (
    hours_without_rows,
    note_downtime,
    reports_all_the_time,
    silences,
)
from upandabout.readers.formats.home_assistant.entities import (
    MOST_ENTITIES,
    NO_VALUE,
    UNTELLING,
    Entity,
    understood,
)
from upandabout.readers.formats.home_assistant.histories import Export, History
from upandabout.readers.formats.home_assistant.hourly_rows import Measured, Period, Sorted, sorted_out
from upandabout.readers.names import Heading, channel_name
from upandabout.readers.parts import Log, Part, Pooled
from upandabout.readers.refusals import quoted, refusal
from upandabout.readers.tables.numbers import read_numbers
from upandabout.readers.tables.table import Table, TableFormat, as_text, bare, is_text, rows_by_code
from upandabout.readers.tables.times import read_times

_COLUMNS = ("entityid", "state", "lastchanged")
_CLIMATE_COLUMNS = (
    *("currenttemperature", "hvacaction", "targettemphigh", "targettemplow", "temperature"),
    *("action", "currenthumidity", "humidity", "operationmode"),
)
_NO_STATE = ["unavailable", "unknown", ""]
_FRACTION = re.compile(r":\d\d[.,]0*[1-9]")
_CUT_STAMP = re.compile(r"\d[-\d]*(T[\d:.]*)?")
_GROUPED_BILLIONS, _BILLION = r"^\s*-?\d{1,3}([.,]\d{3}){3,}\s*$", 1e9
_MANGLED = "has lost its decimal point in a spreadsheet; give the original download, without saving it again"
_SAMPLE, _MOST_NAMED = 50, 5

Rows = Ints | slice
"""An entity's rows nearly always stand together, and are then never copied."""


class _Found(NamedTuple):
    entity: Entity
    own: Sorted
    rows_in_file: int


def _read(table: Table, settings: Settings, part: Part) -> None:
    columns = {bare(column.name): column for column in table.columns}
    ids, states, stamps = (columns[name] for name in _COLUMNS)
    _require_whole_last_line(table, stamps)
    rows_of = _rows_by_entity(table, ids)
    times = read_times(table, stamps, settings, part)
    first, last = _period(table.source, [times[rows] for rows in rows_of.values()], part.log)

    found: dict[str, _Found] = {}
    untelling = []
    for entity_id, rows in rows_of.items():
        entity = understood(entity_id, None, settings)
        if entity.kind in ("power", "counter") and _are_words(states[rows]):
            entity = Entity("other", reason="its states are not numbers")
        if entity.kind == "other":
            part.log.leave_out(entity_id, entity.reason, len(times[rows]))
            untelling += [entity_id] * (entity.reason == UNTELLING and not _are_words(states[rows]))
        elif len(times[rows := _in_true_order(rows, times, stamps, first, last)]):
            if entity.kind == "switch":
                found[entity_id] = _Found(entity, Sorted(Steps(times[rows], _on_or_off(states[rows]))), 0)
            else:
                own = Steps(times[rows], _numbers(table, states, rows))
                _require_unmangled_means(table, states, rows, own)
                absent = int(np.count_nonzero(np.isnan(own.values)))
                part.log.leave_out(entity_id, NO_VALUE, absent)
                apart = _with_hours_apart(own, stamps, rows, _measured(entity, settings), (first, last))
                found[entity_id] = _Found(entity, apart, len(own) - absent)
    _note_untelling(untelling, part.log)

    part.pooled = Pooled(_export(table.source, found, times, first, last, settings, part.log), joined_exports)


def _export(
    source: str, found: dict[str, _Found], times: Times, first: int, last: int, settings: Settings, log: Log
) -> Export:
    parts = [own for _, own, _ in found.values()]
    down = silences(times, first, last)
    is_real = Spans.union(own.only_hours for own in parts).share_between(down.starts, down.ends) < 0.5
    note_downtime(down := Spans(down.starts[is_real], down.ends[is_real]), settings.zone, log)
    end = last + HOUR * any(last in own.hours.starts[-1:] for own in parts)
    has_hours = any(len(own.hours) for own in parts)
    lost = hours_without_rows(times, first // HOUR * HOUR, last) if has_hours else Spans()
    histories = {}
    for entity_id, (entity, (rows, hours, only_hours), in_file) in found.items():
        place, hours = f"{source}, {quoted(entity_id)}", hours[~lost.contains(hours.starts)]
        history = History.until(end, entity, place, rows, hours, in_file)
        histories[entity_id] = history.unseen_in(down).without_rows_in(only_hours)
    return Export(histories, end, first, down, reports_all_the_time(times, last))


def _require_whole_last_line(table: Table, stamps: pl.Series) -> None:
    """The rows that are lost with it would make their entities look idle."""
    if len(stamps) > 1 and str(stamps[-2]).endswith("Z") and _CUT_STAMP.fullmatch(str(stamps[-1])):
        problem = f"{quoted(stamps[-1])} is cut short, so the file's end is missing; download it again"
        raise table.refusal_at(len(stamps) - 1, stamps, problem)


def _rows_by_entity(table: Table, ids: pl.Series) -> dict[str, Rows]:
    lengths, spellings = ids.cast(pl.String).fill_null("").rle().struct.unnest()
    distinct = spellings.unique(maintain_order=True)
    if len(distinct) > MOST_ENTITIES:
        raise refusal(table.source, f"has over {MOST_ENTITIES:,} entities; download only the power sensors")
    names = [channel_name(spelling) for spelling in distinct]
    if "" in names:
        table.reject(as_text(ids).is_null(), ids, "names no entity; add its id, or remove the row")
    codes = {name: code for code, name in enumerate(dict.fromkeys(names))}
    if len(codes) == len(spellings):
        ends = lengths.cum_sum()
        return {name: slice(end - size, end) for name, size, end in zip(names, lengths, ends, strict=True)}
    code_of_run = spellings.replace_strict(distinct, [codes[name] for name in names], return_dtype=pl.Int16)
    return dict(zip(codes, rows_by_code(np.repeat(code_of_run.to_numpy(), lengths.to_numpy())), strict=True))


def _period(source: str, times: list[Times], log: Log) -> tuple[int, int]:
    """To the last row of any entity: until then Home Assistant was there to hear a plug."""
    calendar = Calendar()
    for own in times:
        calendar.add(own)
    first, last, strays = calendar.recorded_period(source)
    if strays:
        log.leave_out("", "dated far from the rest", strays)
        log.notes.append(f"Set aside {spoken_count(strays, 'row')} dated far from the rest: check the clock.")
    return first, last


def _places(rows: Rows) -> Ints:
    return np.arange(rows.start, rows.stop) if isinstance(rows, slice) else rows


def _in_true_order(rows: Rows, times: Times, stamps: pl.Series, first: int, last: int) -> Rows:
    """Within a second, the milliseconds say which state came last, and so which one lasts."""
    own = times[rows]
    steps = np.diff(own)
    if first <= own[0] and own[-1] <= last and steps.min(initial=0) >= 0:
        ties = _places(rows)[1:][steps == 0] if not steps.all() else steps[:0]
        if not len(ties) or (isinstance(rows, slice) and (stamps[ties] >= stamps[ties - 1]).all()):
            return rows
    places = _places(rows)[(own >= first) & (own <= last)]
    if np.sign(steps).sum() < 0:  # Newest first, which is all that orders stamps without milliseconds.
        places = places[::-1].copy()
    frame = pl.DataFrame({"time": times[places], "stamp": stamps[places], "place": places})
    return frame.sort("time", "stamp", maintain_order=True)["place"].to_numpy()


def _are_words(states: pl.Series) -> bool:
    """`sensor.tv_power` may be on or off, and `sensor.dishwasher` may be running."""
    sample = states.gather_every(len(states) // _SAMPLE + 1).cast(pl.String)
    said = [state for state in sample if state and state.strip().lower() not in _NO_STATE]
    return 2 * sum(not re.fullmatch(r"[-+\d.,eE'\s]+", state) for state in said) > len(said)


def _on_or_off(states: pl.Series) -> Floats:
    text = as_text(states).str.to_lowercase()
    return text.replace_strict({"on": 1.0, "off": 0.0}, default=np.nan).fill_null(np.nan).to_numpy()


def _numbers(table: Table, states: pl.Series, rows: Rows) -> Floats:
    own = states[rows]
    if is_text(own) and not table.points_may_group:
        numbers = own.cast(pl.String).cast(pl.Float64, strict=False)
        if not numbers.has_nulls() or own.filter(numbers.is_null()).drop_nulls().is_in(_NO_STATE).all():
            return numbers.to_numpy()
    table = table.taken(_places(rows))
    if is_text(own):
        table.reject(own.cast(pl.String).str.contains(_GROUPED_BILLIONS), own, _MANGLED)
    return read_numbers(table, [own])[0]


def _require_unmangled_means(table: Table, states: pl.Series, rows: Rows, own: Steps) -> None:
    """Where a point groups digits, a spreadsheet takes a mean's many decimals for a huge whole number."""
    huge = np.flatnonzero(own.values > _BILLION)
    huge = huge[own.times[huge] % HOUR == 0]
    if len(huge) and own.values[huge].max() > 1000 * _BILLION:  # More than any counter or error code.
        row = int(_places(rows)[huge[0]])
        raise table.refusal_at(row, states, f"{quoted(states[row])} {_MANGLED}")


def _measured(entity: Entity, settings: Settings) -> Measured:
    if entity.kind == "counter":
        return "counter"
    return "house" if is_mains(entity.channel, settings) else "plug"


def _with_hours_apart(
    own: Steps, stamps: pl.Series, rows: Rows, measured: Measured, period: Period
) -> Sorted:
    on_the_hour = np.flatnonzero(own.times // HOUR * HOUR == own.times)
    on_the_hour = on_the_hour[~np.isnan(own.values[on_the_hour])]
    if not len(on_the_hour):
        return Sorted(own)
    written = stamps[rows]
    exact = on_the_hour[[not _FRACTION.search(str(stamp)) for stamp in written.gather(on_the_hour)]]
    others = np.delete(np.arange(len(own)), exact)[-_SAMPLE:]
    is_precise = any(_FRACTION.search(str(stamp)) for stamp in written.gather(others))
    return sorted_out(own, exact, is_precise, measured, period)


def _note_untelling(entity_ids: list[str], log: Log) -> None:
    if entity_ids:
        named = [*map(quoted, entity_ids[:_MOST_NAMED]), *["others"] * (len(entity_ids) > _MOST_NAMED)]
        log.notes.append(
            f"Not read, as {UNTELLING}: {spoken_list(named)}. To read one, write "
            f'unit = "W" under [channels.{entity_ids[0].rpartition(".")[2]}] in home.toml.'
        )


FORMAT = TableFormat(
    "Home Assistant history",
    lambda header: header >= set(_COLUMNS),
    headings={
        "entityid": Heading("entity_id", "label"),
        "state": Heading("state", "aside"),
        "lastchanged": Heading("last_changed", "time"),
        **{name: Heading(name, "unread") for name in (*_CLIMATE_COLUMNS, "lastupdated", "lastreported")},
    },
    clock="UTC",
    read=_read,
)
