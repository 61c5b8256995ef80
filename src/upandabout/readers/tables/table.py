"""Columns as they were found, whatever held them, and where each cell came from."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from upandabout.model.arrays import Ints
from upandabout.model.errors import InputError
from upandabout.model.settings import Settings, StampsMark
from upandabout.readers.names import Heading, channel_name, column_heading, rates_without_units
from upandabout.readers.parts import Log, Part
from upandabout.readers.paths import house_in_name
from upandabout.readers.refusals import quoted, refusal

POLARS_FAILURES = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)
"""What Polars raises on bytes that it cannot read."""
_TEXT_TYPES = {pl.String, pl.Categorical, pl.Enum, pl.Null}
_FEW_ROWS, _FEW_CODES = 50_000, 12


@dataclass(frozen=True)
class TableFormat:
    """How one kind of table differs from a plain one. Headers are compared as `bare` spells them."""

    name: str
    fits: Callable[[set[str]], bool]
    headings: Mapping[str, Heading] = field(default_factory=dict)
    """For the columns that a plain table would read otherwise. What is set aside here needs no note."""
    clock: str | None = None
    """The zone of stamps without an offset, where it is not the home's."""
    stamps_mark: StampsMark | None = None
    timezone: str | None = None
    """The home's, where all such homes share one."""
    home_in_name: Callable[[Path], str | None] = house_in_name
    read: Callable[["Table", Settings, Part], None] | None = None
    """Fills the part, where none of the plain layouts will do."""

    def heading(self, header: str) -> Heading:
        return self.headings.get(bare(header)) or column_heading(header)


PLAIN = TableFormat("plain table", fits=bool)


@lru_cache(maxsize=1024)
def bare(header: str) -> str:
    """Only its letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", channel_name(header))


def format_of(header: Iterable[str], formats: Sequence[TableFormat]) -> TableFormat:
    header = list(header)
    names = set(map(bare, header))
    if known := next((known for known in formats if known.fits(names)), None):
        return known
    rates = {bare(cell): heading for cell, heading in rates_without_units(header).items()}
    return replace(PLAIN, headings=rates) if rates else PLAIN


class Sheet(NamedTuple):
    name: str
    counts_from_1904: bool = False
    is_named_for_something: bool = False
    """Whether it is one of several, and named after a plug or a person rather than a month or a number."""
    is_the_meters: bool = False
    """Whether that something is the whole house."""
    passed_over: tuple[tuple[str, str], ...] = ()
    """The workbook's sheets that are not read, each with the reason."""


@dataclass(frozen=True)
class Table:
    source: str
    columns: list[pl.Series]
    """Named by their headers, which may be empty or repeated."""
    first_line: int | None = None
    """The line that holds the first row; None where there are rows but no lines."""
    points_may_group: bool = False
    """Whether it may come from a place where 2.800 means 2800."""
    original_rows: Ints | None = None
    format: TableFormat = PLAIN
    titles: tuple[str, ...] = ()
    """The lines above the header."""
    sheet: Sheet | None = None
    plug: str = ""
    """The one that its sheet or its file is named after."""
    other_sheets: tuple["Table", ...] = ()
    """The workbook's further sheets of readings."""
    tidying: Log | None = None
    """What was done about rows that are no readings; None until that has been seen to."""

    @property
    def cells(self) -> int:
        return sum(len(column) for table in self.sheets for column in table.columns)

    @property
    def sheets(self) -> list["Table"]:
        return [replace(self, other_sheets=()), *self.other_sheets]

    def heading(self, column: pl.Series) -> Heading:
        return self.format.heading(column.name)

    def refusal_at(
        self, row: int, column: pl.Series, problem: str, kind: type[InputError] = InputError
    ) -> InputError:
        row = row if self.original_rows is None else int(self.original_rows[row])
        word = "row" if self.first_line is None or self.sheet else "line"
        place = f"{word} {row + (1 if self.first_line is None else self.first_line)}"
        return refusal(
            f"{self.source}, {place}" + (f", column {quoted(column.name)}" if column.name else ""),
            problem,
            kind,
        )

    def place_of(self, column: pl.Series) -> str:
        return f"{self.source}, column {quoted(column.name)}"

    def refusal_of(self, column: pl.Series, problem: str) -> InputError:
        return refusal(self.place_of(column), problem)

    def type_refusal(self, column: pl.Series, cure: str) -> InputError:
        return self.refusal_of(column, f"holds {column.dtype.base_type()} values; {cure}")

    def reject(
        self, faulty: pl.Series, column: pl.Series, problem: str, kind: type[InputError] = InputError
    ) -> None:
        """Refuse the first faulty cell, if there is one. The problem follows the cell's value."""
        if faulty.any():
            row = faulty.arg_true()[0]
            value = "an empty cell" if column[row] is None else quoted(column[row])
            raise self.refusal_at(row, column, f"{value} {problem}", kind)

    def without(self, unwanted: pl.Series) -> "Table":
        return self.taken(np.flatnonzero(~unwanted.to_numpy()))

    def taken(self, rows: Ints) -> "Table":
        is_one_run = len(rows) and rows[-1] - rows[0] == len(rows) - 1 and np.all(np.diff(rows) == 1)
        return replace(
            self,
            columns=[
                column.slice(int(rows[0]), len(rows)) if is_one_run else column.gather(rows)
                for column in self.columns
            ],
            original_rows=rows if self.original_rows is None else self.original_rows[rows],
        )


def described_by(table: Table, formats: Sequence[TableFormat]) -> Table:
    found = format_of((column.name for column in table.columns), formats)
    wanted = [column for column in table.columns if found.heading(column.name).meaning != "unread"]
    return replace(table, columns=wanted, format=found)


def rows_by_code(code_of_row: Ints) -> list[Ints]:
    """For each code from 0 up, its rows in order."""
    if len(code_of_row) and (codes := int(code_of_row.max()) + 1) <= _FEW_CODES:
        return [np.flatnonzero(code_of_row == code) for code in range(codes)]
    return np.split(np.argsort(code_of_row, kind="stable"), np.cumsum(np.bincount(code_of_row))[:-1])


def as_text(column: pl.Series) -> pl.Series:
    """Trimmed, and null where blank."""
    text = column.cast(pl.String)
    text = text.str.strip_chars()
    return text.replace("", None) if text.str.len_bytes().min() == 0 else text


def samples(column: pl.Series) -> list[Any]:
    """A few filled cells, the middle ones first, since units and totals lie at the ends."""
    filled = column.drop_nulls() if column.has_nulls() else column
    rows = [len(filled) // 2, len(filled) // 3, len(filled) * 2 // 3, 0, len(filled) - 1]
    return [filled.item(row) for row in dict.fromkeys(rows)] if len(filled) else []


def is_constant(column: pl.Series) -> bool:
    """To the letter. Far quicker than finding its distinct values."""
    return is_text(column) and not column.has_nulls() and len(column) > 0 and (column == column[0]).all()


def to_array(column: pl.Series, dtype: type[np.number[Any]]) -> NDArray[Any]:
    """With one copy, where Polars would join the column's chunks and then convert them."""
    if len(column) < _FEW_ROWS:
        return column.to_numpy().astype(dtype)
    return np.concatenate([chunk.to_numpy() for chunk in column.get_chunks()], dtype=dtype)


def worked_out(column: pl.Series, expression: pl.Expr) -> pl.Series:
    """On every core, where a long column's own methods would use one. The column is `pl.first()`."""
    if len(column) < _FEW_ROWS:
        return column.to_frame().select(expression).to_series()
    return column.to_frame().lazy().select(expression).collect().to_series()


def is_text(column: pl.Series) -> bool:
    return type(column.dtype) in _TEXT_TYPES
