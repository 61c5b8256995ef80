"""Sorts a table's columns by what they are for, so that nothing but watts is ever read as watts."""

import re
from dataclasses import dataclass, field

import polars as pl

from upandabout.model.readings import MAINS
from upandabout.readers.names import UNNAMED_ENERGY, Heading, channel_heading, why_set_aside
from upandabout.readers.refusals import quoted
from upandabout.readers.tables.remarks import is_on_or_off, is_words
from upandabout.readers.tables.table import Table, as_text, bare, is_constant, is_text
from upandabout.readers.tables.time_columns import kind_of, time_columns
from upandabout.readers.tables.timing import joined
from upandabout.readers.time_names import ALSO_READINGS

_RELAY = re.compile(
    r"(?:(.+?)_)??(?:(?:power|plug|relay|switch)_)?(?:state|status|relay|switch|output|on.off|(?:is_?)?on)"
)


@dataclass
class Columns:
    label: pl.Series | None = None
    """Names each row's channel, in a long table or a list of switch-ons."""
    readings: list[tuple[Heading, pl.Series]] = field(default_factory=list)
    """Of power or of energy."""
    identity: dict[str, str] = field(default_factory=dict)
    unit: pl.Series | None = None
    relays: dict[str, pl.Series] = field(default_factory=dict)
    """By the channel that they switch; under "" if the table has only one, or one in each row."""
    words: list[pl.Series] = field(default_factory=list)
    """Under headers of no known meaning."""
    remarks: list[pl.Series] = field(default_factory=list)
    set_aside: dict[str, str] = field(default_factory=dict)
    """Each with its reason."""
    expected: set[str] = field(default_factory=set)
    """Those of them that nobody would take for readings."""


def split_off_time(table: Table) -> tuple[pl.Series, list[pl.Series]]:
    """The time column, and the others."""
    found = time_columns(table)
    return joined(table, found.stamp), found.others


def sort_columns(table: Table, others: list[pl.Series]) -> Columns:
    columns = Columns()
    seen = set()
    for column in others:
        heading = table.heading(column)
        if heading.meaning == "time" and heading.name in ALSO_READINGS and kind_of(column) != "date":
            heading = channel_heading(heading.name)
        if heading.name == "units" and len(others) == 1:  # As a British bill calls kWh.
            heading = Heading(UNNAMED_ENERGY, "energy")
        if heading.is_reading and heading.scale is None and is_words(column):
            columns.words.append(column)
            columns.set_aside[heading.name] = "words, not readings"
        elif heading.is_reading:
            key = (heading.name, heading.meaning, heading.tariff, heading.is_register)
            if key in seen and not heading.is_outgoing:
                if heading.name == UNNAMED_ENERGY:
                    raise table.refusal_of(column, "is a second total; keep the one that the home used")
                raise table.refusal_of(
                    column, f"{quoted(heading.name)} appears twice; keep one, or rename it"
                )
            seen |= set() if heading.is_outgoing else {key}
            columns.readings.append((heading, column))
        elif heading.meaning == "label":
            if columns.label is not None:
                raise table.refusal_of(column, "is a second column of channel names; keep one")
            columns.label = column
        elif heading.meaning == "unit":
            columns.unit = column
        elif (value := _first_value(column)) is not None:
            _set_aside(table, heading, column, value, columns)
    _take_relays(columns)
    return columns


def _take_relays(columns: Columns) -> None:
    found = {
        heading.name: (named[1] or "", column)
        for heading, column in columns.readings
        if heading.scale is None and (named := _RELAY.fullmatch(heading.name)) and is_on_or_off(column)
    }
    used = [one for one, _ in columns.readings if not one.is_outgoing and one.name not in found]
    plugs = [one.name for one in used if one.meaning == "watts"]
    for name, (plug, column) in found.items():
        own = next((one for one in plugs if one in (plug, f"{plug}_power")), "")
        if own or (not plug and len([one for one in plugs if one != MAINS]) == 1):
            columns.relays[own] = column
            columns.readings = [pair for pair in columns.readings if pair[1] is not column]
            columns.set_aside[name] = "a switch, which shows no use"
            columns.expected.add(name)


def _set_aside(table: Table, heading: Heading, column: pl.Series, value: str, columns: Columns) -> None:
    _check_harmless(table, heading, column)
    if heading.meaning in ("home", "id"):
        columns.identity[heading.name] = value.casefold()
    name = heading.name or "a column with no name"
    columns.set_aside[name] = reason = why_set_aside(heading)
    if reason == "a remark":
        columns.remarks.append(column)
    if (
        heading.meaning in ("home", "time")
        or reason == "a cost"
        or bare(column.name) in table.format.headings
    ):
        columns.expected.add(name)


def is_blank(column: pl.Series) -> pl.Series:
    if is_text(column):
        return as_text(column).is_null()
    return (column.fill_nan(None) if column.dtype.is_float() else column).is_null()


def differs_from_first(column: pl.Series) -> pl.Series:
    if is_constant(column):
        return column.is_null()
    spellings = column.unique()
    same = as_text(spellings).str.to_lowercase() == (_first_value(column) or "").lower()
    return column.is_in(spellings.filter(~same).implode())


def _first_value(column: pl.Series) -> str | None:
    if column.null_count() == len(column):
        return None
    if isinstance(first := column[0], str) and first.strip():  # As it nearly always is.
        return first.strip()
    filled = column.filter(~is_blank(column))
    return str(filled.head(1).cast(pl.String)[0]).strip() if len(filled) else None


def _check_harmless(table: Table, heading: Heading, column: pl.Series) -> None:
    """Refuse a column whose loss would change what the others mean."""
    if not heading.name and column is not table.columns[0]:
        table.reject(~is_blank(column), column, "is under no header; name its column, or remove the cell")
    elif heading.meaning in ("home", "id") or (heading.name == "id" and _is_grouping(column)):
        table.reject(
            differs_from_first(column),
            column,
            "is a second home or meter; give each home its own file (whole-house watts go in 'mains')",
        )


def _is_grouping(column: pl.Series) -> bool:
    return column.n_unique() <= len(column) / 2
