"""Which columns hold a table's times: one, a date beside a time of day, or a start and an end."""

import datetime as dt
import re
from itertools import pairwise
from typing import Literal, NamedTuple

import polars as pl

from upandabout.readers.names import channel_name, unaccented
from upandabout.readers.refusals import quoted, refusal
from upandabout.readers.tables.table import Table, is_text, samples
from upandabout.readers.tables.time_text import has_clock, has_date, has_zone
from upandabout.readers.time_names import Edge, edge_of

Kind = Literal["moment", "date", "clock", "span", "digits", "number", ""]

_CLOCK = r"\d\d?(?:[:.h]\d\d(?:[:.]\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?| ?[ap]m)"
_UNTIL = " ?(?:-|\N{EN DASH}|to|bis) ?"
SPAN = rf"(?i)^\s*({_CLOCK}){_UNTIL}({_CLOCK})\s*$"
_EPOCH = re.compile(r"\d{9,}(\.\d*)?")
_HALF = re.compile(r"(?i) *[ap]\.?m\.? *")
_KINDS: dict[str, Kind] = {
    SPAN: "span",
    rf"(?i){_CLOCK} ?([a-z]{{1,4}})?([-+]\d\d:?(\d\d)?)?|0[.,]\d+": "clock",
    r"\d\d?|100": "number",
    r"[0-2]?\d[0-5]\d": "digits",
    r"[3-7]\d{4}(\.0)?|\d{8}": "date",
    r"\d{5,}([.,]\d+)?": "moment",
}


class When(NamedTuple):
    """The columns of one time in each row."""

    column: pl.Series
    kind: Kind
    date: pl.Series | None = None
    """Where the column has only the time of day."""


class TimeColumns(NamedTuple):
    stamp: When
    edge: Edge
    """Which end of an interval the header says that the stamp marks."""
    end: When | None
    """Beside a start."""
    others: list[pl.Series]


def time_columns(table: Table) -> TimeColumns:
    for column in table.columns:
        if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary, pl.Duration):
            raise table.type_refusal(column, "remove the column, or give it plain values")
    named = [column for column in table.columns if table.heading(column).meaning == "time"]
    found = [When(column, "moment") for column in named] if len(named) == 1 else _paired(named)
    if not found or (len(named) == 1 and not named[0].dtype.is_temporal()):
        typed = [When(column, "moment") for column in table.columns if column.dtype == pl.Datetime]
        found = typed if typed and not (found and kind_of(named[0]) == "moment") else found
    if not (found := found or [When(column, "moment") for column in named[:1]]):
        raise refusal(table.source, "has no time column; name the column of times 'time'")
    starts, ends = (
        [when for when in found if (_edge(when.column) == "end") == is_end] for is_end in (False, True)
    )
    stamp, end = _surest(table, starts or ends), _surest(table, ends) if starts and ends else None
    taken = [
        column
        for when in (stamp, end)
        if when
        for column in (when.column, when.date, half_of_day(table, when))
    ]
    others = [column for column in table.columns if not any(column is own for own in taken)]
    return TimeColumns(stamp, _edge(stamp.column), end, others)


def half_of_day(table: Table, when: When) -> pl.Series | None:
    """A column of AM and PM, which follows the time that it belongs to."""
    for before, column in pairwise(table.columns):
        if (
            before is when.column
            and is_text(column)
            and _HALF.fullmatch(str(next(iter(samples(column)), "")))
        ):
            return column
    return None


def kind_of(column: pl.Series) -> Kind:
    """By a few cells. A spreadsheet may leave out midnight, or give it to every date."""
    cells = samples(column)
    # 15.01.26 and 07.10.15 look alike, but times of day do not all fall where a month and a year could be.
    if cells and all(
        re.fullmatch(r"\d\d?\.(0?[1-9]|1[0-2])\.(0[1-9]|[1-4]\d)", str(cell).strip()) for cell in cells
    ):
        return "clock" if re.match("(?i)time|zeit|uhr|kl|tijd|ora|tid|aika", column.name) else "date"
    kinds = [_kind_of_cell(cell) for cell in cells]
    order: tuple[Kind, ...] = ("moment", "date", "span", "clock", "digits", "number")
    return next((kind for kind in order if kind in kinds), "")


def _kind_of_cell(cell: object) -> Kind:
    if isinstance(cell, dt.datetime):
        return "moment" if cell.time() != dt.time() else "date"
    text = str(cell).strip()
    for pattern, kind in _KINDS.items():
        if re.fullmatch(pattern, text):
            return kind
    if has_clock(text):
        return "date" if re.search(r"[ T]0?0:00(:00(\.0+)?)?$", text) else "moment"
    return "date" if has_date(text) else ""


def _edge(column: pl.Series) -> Edge:
    return edge_of(unaccented(channel_name(column.name)))


def _paired(named: list[pl.Series]) -> list[When]:
    kinds = [When(column, kind_of(column)) for column in named]
    moments = [when for when in kinds if when.kind == "moment"]
    dates = [when.column for when in kinds if when.kind == "date"]
    clocks = [when for when in kinds if when.kind in ("clock", "span")]
    clocks = clocks or [when for when in kinds if when.kind == "digits" and not moments]
    clocks = clocks or [when for when in kinds if when.kind == "number" and not moments][-1:]
    if not dates or not clocks:
        # In a short file, every start that was looked at may be a midnight.
        return moments + [When(date, "moment") for date in dates if _edge(date) or not moments]
    edges = {_edge(when.column) == "end" for when in moments}
    return moments + [
        when._replace(date=next((date for date in dates if _edge(date) == _edge(when.column)), dates[0]))
        for when in clocks
        if (_edge(when.column) == "end") not in edges
    ]


def _surest(table: Table, times: list[When]) -> When:
    """Of a local time and the same in UTC, the second has no repeated hour."""
    if len(times) == 1:
        return times[0]
    absolute = [when for when in times if _is_absolute(when.column)]
    epochs = [when for when in absolute if _EPOCH.fullmatch(str(samples(when.column)[0]))]
    if len(absolute) == 1 or len(epochs) == 1:
        return (epochs or absolute)[0]
    names = " and ".join(quoted(when.column.name) for when in times)
    raise refusal(table.source, f"{names} are each a time column; keep one, and name it 'time'")


def _is_absolute(column: pl.Series) -> bool:
    cell = str(next(iter(samples(column)), "")).strip()
    return bool(re.search("(?i)utc|gmt", column.name) or _EPOCH.fullmatch(cell) or has_zone(cell))
