"""A table to feeds: wide, long, or a list of switch-ons."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from upandabout.model.arrays import Floats, Ints, Times
from upandabout.model.readings import MAINS
from upandabout.model.settings import Settings
from upandabout.readers.feeds.grid import regular_interval
from upandabout.readers.feeds.series import is_rising
from upandabout.readers.names import UNNAMED_ENERGY, VALUE_NAMES, Heading, channel_heading, channel_name
from upandabout.readers.parts import Feed, Part, Quantity
from upandabout.readers.refusals import quoted, refusal, require_channels_within_limit
from upandabout.readers.tables.columns import (
    Columns,
    differs_from_first,
    is_blank,
    sort_columns,
    split_off_time,
)
from upandabout.readers.tables.numbers import read_numbers
from upandabout.readers.tables.table import Table, as_text, is_text, rows_by_code
from upandabout.readers.tables.times import read_times

_NO_TIME = "has no time; add one, or remove the row (a unit goes in the header, as 'kettle (kW)')"


def read_table(table: Table, settings: Settings) -> Part:
    """By its format's own reader, if that has one."""
    part = Part(table.source, table.format.name, clock="")
    (table.format.read or read_layout)(rows_with_data(table, part), settings, part)
    return part


def read_layout(table: Table, settings: Settings, part: Part) -> None:
    time, others = split_off_time(table)
    columns = sort_columns(table, others)
    part.identity = columns.identity
    if columns.label is None:
        times = read_times(table, time, settings, part)
        part.feeds += _wide(table, columns, times)
    else:
        labels, label_of_row = channel_labels(table, columns.label)
        times = read_times(table, time, settings, part, label_of_row)
        rows = dict(zip(labels, rows_by_code(label_of_row), strict=True))
        _labelled(table, columns, columns.label, times, rows, part)
    for name, reason in columns.set_aside.items():
        part.log.leave_out(name, reason)
    if unexpected := [name for name in columns.set_aside if name not in columns.expected]:
        part.log.notes.append(f"Not read, as not electricity used: {', '.join(unexpected)}.")


def rows_with_data(table: Table, part: Part) -> Table:
    """Without empty rows, comments, or the repeated headers of files that were pasted together."""
    time, others = split_off_time(table)
    unwanted = is_blank(time)
    if unwanted.any():
        for column in others:
            table.reject(unwanted & ~is_blank(column), column, _NO_TIME)
    if is_text(time):
        text = time.cast(pl.String)
        unwanted |= text.str.starts_with("#") | (text == time.name)
    if unwanted.all():
        raise refusal(table.source, "has a header but no rows; export the readings again")
    part.log.leave_out("", "empty, a comment or a repeated header", int(unwanted.sum()))
    return table.without(unwanted) if unwanted.any() else table


def _wide(table: Table, columns: Columns, times: Times) -> Iterator[Feed]:
    readings = _only_what_is_used(table, columns)
    require_channels_within_limit(table.source, len(readings))
    _require_energy_to_be_named(table, readings)
    order = slice(None) if is_rising(times) else np.argsort(times, kind="stable")
    times = times[order]
    units = _units(table, columns, order)
    values = read_numbers(table, [column for _, column in readings])
    for (heading, column), own in zip(readings, values, strict=True):
        # Alone and unnamed, energy or a meter's means are the whole house's.
        is_lone_value = len(readings) == 1 and heading.name in VALUE_NAMES
        if heading.name == UNNAMED_ENERGY or (is_lone_value and (units or regular_interval(times))):
            heading = heading._replace(name=MAINS)
        yield from _feeds(table, table.place_of(column), heading, times, own[order], units)


def _only_what_is_used(table: Table, columns: Columns) -> list[tuple[Heading, pl.Series]]:
    used = [(heading, column) for heading, column in columns.readings if not heading.is_outgoing]
    for heading, column in columns.readings:
        if heading.is_outgoing and not used:
            raise table.refusal_of(column, "is energy made or sent out, not used; give the import")
        if heading.is_outgoing:
            columns.set_aside[channel_name(column.name)] = "energy made or sent out"
    if not used:
        raise refusal(
            table.source, "has no column of watts; add one for each channel, as time,kettle,toaster"
        )
    return used


def _require_energy_to_be_named(table: Table, readings: list[tuple[Heading, pl.Series]]) -> None:
    """Alone, it is the whole house's. Beside other readings, it may as well be a plug's."""
    for heading, column in readings:
        if heading.name == UNNAMED_ENERGY and len(readings) > 1:
            other = next(other for _, other in readings if other is not column)
            raise table.refusal_of(
                column,
                f"names no appliance, and stands beside {quoted(other.name)}; "
                "name it 'mains (kWh)' if it is what the whole house used, and remove any other total",
            )


def _labelled(
    table: Table, columns: Columns, label: pl.Series, times: Times, rows: dict[str, Ints], part: Part
) -> None:
    value = next((pair for pair in columns.readings if pair[0].name in VALUE_NAMES), None)
    for heading, column in columns.readings:
        if value is None or column is not value[1]:
            # It might tell homes apart, or switch-ons from switch-offs.
            table.reject(
                differs_from_first(column),
                column,
                "is in a column of unknown meaning; keep only time,channel,watts or time,appliance",
            )
            columns.set_aside[heading.name] = "the same in every row"
    if value is not None:
        part.feeds += _long(table, columns, times, value, rows)
        return
    if not channel_name(label.name).startswith("appliance"):
        raise refusal(table.source, "has no watts column; use time,channel,watts or time,appliance")
    if pl.Series(list(rows)).cast(pl.Float64, strict=False).null_count() == 0:
        raise table.refusal_at(0, label, "holds numbers, not names; if they are watts, name it 'kettle', say")
    part.switch_ons = {name: times[own] for name, own in rows.items()}


def _long(
    table: Table, columns: Columns, times: Times, value: tuple[Heading, pl.Series], rows: dict[str, Ints]
) -> Iterator[Feed]:
    (values,) = read_numbers(table, [value[1]])
    for label, own in rows.items():
        heading = channel_heading(label)
        if heading.is_outgoing or not heading.is_reading:
            columns.set_aside[label] = "not electricity used"
            continue
        heading = _with_unit_of(heading, value[0])
        if heading.name == UNNAMED_ENERGY and len(rows) == 1:
            heading = heading._replace(name=MAINS)
        place = f"{table.source}, channel {quoted(label)}"
        yield from _feeds(table, place, heading, times[own], values[own], _units(table, columns, own))


def _with_unit_of(label: Heading, unit: Heading) -> Heading:
    """A unit in the label stands; otherwise the other's holds."""
    if label.scale is not None or (label.meaning == "energy" and unit.meaning != "energy"):
        return label
    return unit._replace(name=label.name, is_register=label.is_register or unit.is_register)


def _units(table: Table, columns: Columns, rows: Ints | slice) -> list[tuple[Heading, Ints]]:
    """Each unit that a column of units gives for these rows, with its places among them."""
    if columns.unit is None:
        return []
    text = as_text(columns.unit)[rows].fill_null("")
    units = []
    for unit in text.unique(maintain_order=True):
        heading = channel_heading(f"value ({unit})" if unit else "value")
        if unit and heading.scale is None and heading.is_reading:
            table.reject(as_text(columns.unit) == unit, columns.unit, "is not a unit; write W, kW, Wh or kWh")
        units.append((heading, (text == unit).arg_true().to_numpy().astype(np.int64)))
    return units


def _feeds(
    table: Table,
    place: str,
    heading: Heading,
    times: Times,
    values: Floats,
    units: list[tuple[Heading, Ints]],
) -> Iterator[Feed]:
    for unit, rows in units:
        if unit.is_reading:
            yield from _feeds(table, place, _with_unit_of(heading, unit), times[rows], values[rows], [])
    if units:
        return
    if heading.scale == 0:
        raise refusal(place, "is energy in no known unit; end its name with (kWh) or (Wh), or remove it")
    quantity: Quantity = "register" if heading.is_register else "energy"
    yield Feed(
        heading.name,
        place,
        times,
        values,
        "power" if heading.meaning == "watts" else quantity,
        heading.scale,
        heading.interval_s,
        table.format.stamps_mark,
    )


def channel_labels(table: Table, column: pl.Series) -> tuple[list[str], Ints]:
    """The channel names in alphabetical order, and each row's place among them."""
    text = column.cast(pl.String).fill_null("")
    spellings = text.unique()
    require_channels_within_limit(table.source, as_text(spellings).str.to_lowercase().n_unique())
    names = [channel_name(spelling) for spelling in spellings]
    labels = sorted(set(names))
    place_of_spelling = pl.Series([labels.index(name) for name in names], dtype=pl.Int16)
    places = place_of_spelling.gather(text.cast(pl.Enum(spellings)).to_physical())
    if "" in labels:
        table.reject(places == 0, column, "names no channel; add the name, or remove the row")
    return labels, places.to_numpy()
