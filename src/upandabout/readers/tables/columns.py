"""Sorts a table's columns by what they are for, so that nothing but watts is ever read as watts."""

from dataclasses import dataclass, field

import polars as pl

from upandabout.readers.names import Heading
from upandabout.readers.refusals import quoted, refusal
from upandabout.readers.tables.table import Table, as_text, bare, is_text


@dataclass
class Columns:
    label: pl.Series | None = None
    """Names each row's channel, in a long table or a list of switch-ons."""
    readings: list[tuple[Heading, pl.Series]] = field(default_factory=list)
    """Of power or of energy."""
    identity: dict[str, str] = field(default_factory=dict)
    unit: pl.Series | None = None
    set_aside: dict[str, str] = field(default_factory=dict)
    """Each with its reason."""
    expected: set[str] = field(default_factory=set)
    """Those of them that nobody would take for readings."""


def split_off_time(table: Table) -> tuple[pl.Series, list[pl.Series]]:
    """The time column, and the others."""
    headings = [table.heading(column) for column in table.columns]
    for column in table.columns:
        if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary, pl.Duration):
            raise table.type_refusal(column, "remove the column, or give it plain values")
    found = [index for index, heading in enumerate(headings) if heading.meaning == "time"]
    found = found or [index for index, column in enumerate(table.columns) if column.dtype == pl.Datetime]
    others = [column for index, column in enumerate(table.columns) if index not in found]
    if len(found) == 1:
        return table.columns[found[0]], others
    if not found:
        raise refusal(table.source, "has no time column; name the column of times 'time'")
    by_name = {headings[index].name: table.columns[index] for index in found}
    if len(found) == 2 and set(by_name) == {"date", "time"}:
        return (as_text(by_name["date"]) + " " + as_text(by_name["time"])).alias("date and time"), others
    names = " and ".join(quoted(table.columns[index].name) for index in found)
    raise refusal(table.source, f"{names} are each a time column; keep one, and name it 'time'")


def sort_columns(table: Table, others: list[pl.Series]) -> Columns:
    columns = Columns()
    seen = set()
    for column in others:
        heading = table.heading(column)
        if heading.name and (heading.name, heading.meaning) in seen:
            raise table.refusal_of(column, f"{quoted(heading.name)} appears twice; keep one, or rename it")
        seen.add((heading.name, heading.meaning))
        if heading.is_reading:
            columns.readings.append((heading, column))
        elif heading.meaning == "label":
            if columns.label is not None:
                raise table.refusal_of(column, "is a second column of channel names; keep one")
            columns.label = column
        elif heading.meaning == "unit":
            columns.unit = column
        elif (value := _first_value(column)) is not None:
            _check_harmless(table, heading, column)
            if heading.meaning in ("home", "id"):
                columns.identity[heading.name] = value.casefold()
            name = heading.name or "a column with no name"
            columns.set_aside[name] = "not electricity used"
            if heading.meaning == "home" or bare(column.name) in table.format.headings:
                columns.expected.add(name)
    return columns


def is_blank(column: pl.Series) -> pl.Series:
    if is_text(column):
        return as_text(column).is_null()
    return (column.fill_nan(None) if column.dtype.is_float() else column).is_null()


def differs_from_first(column: pl.Series) -> pl.Series:
    spellings = column.unique()
    same = as_text(spellings).str.to_lowercase() == (_first_value(column) or "").lower()
    return column.is_in(spellings.filter(~same).implode())


def _first_value(column: pl.Series) -> str | None:
    for cells in (column.head(1), column):  # The first row nearly always has it.
        if len(filled := cells.filter(~is_blank(cells))):
            return str(filled.head(1).cast(pl.String)[0]).strip()
    return None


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
