"""CSV bytes to a table: typed at once if the file is clean, and as text otherwise."""

import codecs
import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import polars as pl

from upandabout.model.errors import InputError
from upandabout.readers import refusals
from upandabout.readers.files import HEAD_BYTES, decoded
from upandabout.readers.names import Heading, why_set_aside
from upandabout.readers.refusals import quoted, refusal
from upandabout.readers.tables.day_rows import day_slots
from upandabout.readers.tables.header import DATA, MOST_TITLE_LINES, find_header, require_cells_apart
from upandabout.readers.tables.numbers import is_plainly_power
from upandabout.readers.tables.table import PLAIN, POLARS_FAILURES, Table, TableFormat, format_of

_SEPARATORS = ",;\t|"
_SAMPLE_LINES, _SAMPLE_CELLS = 8, 100
_BLOCK_BYTES = 1 << 18
_WITH_A_POINT = re.compile(r" *([-+]?\d*\.?\d*([eE][-+]?\d+)?|NaN)")
_WITH_A_COMMA = re.compile(r" *([-+]?\d*,?\d*([eE][-+]?\d+)?|NaN)")
_SURELY_DECIMAL = re.compile(r"(^|\D)0[.,]\d|\d{4}[.,]\d|[.,](\d\d?|\d{4,})$")
"""Unlike 2,800 and 2.800."""


class _Header(NamedTuple):
    cells: list[str]
    separator: str
    line: int
    titles: tuple[str, ...]
    below: list[list[str]]
    """The first few rows."""
    format: TableFormat = PLAIN


def csv_header(source: str, head: bytes) -> list[str]:
    return _find_header(source, _with_line_feeds(head)).cells


def csv_table(source: str, content: bytes, formats: Sequence[TableFormat]) -> Table:
    content = _with_line_feeds(content)
    header = _find_header(source, content[:HEAD_BYTES])
    header = header._replace(format=format_of(header.cells, formats))
    is_by_day = day_slots(header.cells) is not None
    if not is_by_day:
        refusals.require_channels_within_limit(source, sum(map(bool, header.cells)) - 1)
    if len(content) * len(header.cells) > refusals.MAX_CELLS:
        refusals.require_cells_within_limit(source, _count(content, "\n") * len(header.cells))
    _require_last_cell_whole(source, content, header)
    with suppress(*POLARS_FAILURES):
        if columns := _typed_columns(content, header, is_by_day):
            return _table(source, columns, header)
    return _as_text(source, content, header)


def _table(source: str, columns: list[pl.Series], header: _Header) -> Table:
    # With semicolons, what looks like a clean 2.800 may be 2800.
    return Table(
        source, columns, header.line + 1, header.separator == ";", format=header.format, titles=header.titles
    )


def _count(content: bytes, character: str, start: int = 0) -> int:
    """Several times quicker than `bytes.count`."""
    codes = np.frombuffer(content, np.uint8)
    blocks = range(start, len(codes), _BLOCK_BYTES)
    return sum(
        int(np.count_nonzero(codes[first : first + _BLOCK_BYTES] == ord(character))) for first in blocks
    )


def text_table(source: str, content: bytes, headings: set[str]) -> Table | None:
    """A small table of text, if a header has these lower-case headings."""
    content = _with_line_feeds(content)
    lines = _first_lines(source, content)
    for number, line in enumerate(lines, 1):
        for separator in _SEPARATORS:
            if headings <= {cell.strip().lower() for cell in _cells(line, separator)}:
                header = _Header(
                    [cell.strip() for cell in _cells(line, separator)], separator, number, (), []
                )
                _require_last_cell_whole(source, content, header)
                return _as_text(source, content, header)
    return None


def _with_line_feeds(content: bytes) -> bytes:
    """Excel for Mac ends lines with a carriage return alone."""
    return content if b"\n" in content[:HEAD_BYTES] else content.replace(b"\r", b"\n")


def _require_last_cell_whole(source: str, content: bytes, header: _Header) -> None:
    if content.endswith(f'{header.separator}"'.encode()):  # Cut off just here, it makes Polars panic aloud.
        raise _broken_row(source, decoded(source, content), header)


def _as_text(source: str, content: bytes, header: _Header) -> Table:
    # The spare column takes a separator at the end of a row.
    widened = header._replace(cells=[*header.cells, ""])
    try:
        columns = _columns(content, widened, [pl.String] * len(widened.cells))
    except POLARS_FAILURES:
        raise _broken_row(source, decoded(source, content), header) from None
    return _table(source, columns, header)


def _first_lines(source: str, head: bytes) -> list[str]:
    lines = decoded(source, head).split("\n", MOST_TITLE_LINES + _SAMPLE_LINES)
    return [line.strip("\r") for line in lines[: MOST_TITLE_LINES + _SAMPLE_LINES]]


def _cells(line: str, separator: str) -> list[str]:
    if '"' not in line:
        return line.split(separator)
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return []


def _find_header(source: str, head: bytes) -> _Header:
    lines = _first_lines(source, head)
    if not head.removeprefix(codecs.BOM_UTF8).strip():
        raise refusal(source, "is empty; export the readings again")
    # The lines of words decide, since decimal commas may outnumber semicolons.
    words = "".join(line for line in lines[:_SAMPLE_LINES] if not DATA.search(line))
    for separator in sorted(_SEPARATORS, key=words.count, reverse=True):
        rows = ([cell.strip() for cell in _cells(line, separator)] for line in lines[:MOST_TITLE_LINES])
        if found := find_header(rows):
            place, cells = found
            rows_seen = min(_SAMPLE_LINES, max(2, _SAMPLE_CELLS // len(cells)))
            below = [_cells(line, separator) for line in lines[place + 1 :][:rows_seen] if line]
            return _Header(cells, separator, place + 1, tuple(lines[:place]), below)
    if b"\0" in head:
        raise refusal(source, "is neither UTF-8 text nor Parquet; save it as CSV UTF-8")
    require_cells_apart(source, (_cells(line, ",") for line in lines))
    number, line = next(((n, line) for n, line in enumerate(lines, 1) if line.strip()), (1, ""))
    raise refusal(
        f"{source}, line {number}",
        f"no time column beside readings in {quoted(line)}; start with a header such as time,kettle,toaster",
        refusals.NotReadingsError,
    )


def _typed_columns(content: bytes, header: _Header, is_by_day: bool) -> list[pl.Series] | None:
    """By the first rows. If a later one is unlike them, Polars fails or this gives None."""
    headings = [header.format.heading(cell) for cell in header.cells]
    firsts = [[row[place] for row in header.below if place < len(row)] for place in range(len(headings))]
    numbers = [
        cell for heading, cells in zip(headings, firsts, strict=True) if heading.is_reading for cell in cells
    ]
    marks = {mark for cell in numbers if _SURELY_DECIMAL.search(cell) for mark in ".," if mark in cell}
    has_commas = header.separator != "," and marks == {","}
    # Where a mark may group thousands, and none has yet shown that it does not, only whole numbers will do.
    only_whole = header.separator == ";" and len(marks) != 1
    number = _WITH_A_COMMA if has_commas else _WITH_A_POINT
    types = [
        _type_of(heading, cells, number, only_whole, is_by_day)
        for heading, cells in zip(headings, firsts, strict=True)
    ]
    is_text = any(one.is_reading and kind == pl.String for one, kind in zip(headings, types, strict=True))
    if is_text and (header.separator == ";" or any("," in cell for cell in numbers)):
        return None  # All the columns have to vote on the decimal mark.
    columns = _columns(content, header, types, has_commas)
    if has_commas:  # Polars takes a point for a decimal mark even then, so every point must be in a date.
        in_text = sum(
            cells[0].count(".")
            for cells, kind in zip(firsts, types, strict=True)
            if cells and kind == pl.String
        )
        body = sum(map(len, content[:HEAD_BYTES].split(b"\n", header.line)[: header.line])) + header.line
        rows = max(len(column) - column.null_count() for column in columns)
        if _count(content, ".", body) != in_text * rows:
            return None
    return columns


def _type_of(
    heading: Heading, cells: list[str], number: re.Pattern[str], only_whole: bool, is_by_day: bool
) -> type[pl.DataType]:
    if heading.meaning == "time":
        return (
            pl.Int64 if cells and all(re.fullmatch(r"1\d{9}(\d{3})?", cell) for cell in cells) else pl.String
        )
    if (
        heading.meaning == "aside"
        and why_set_aside(heading) == "a remark"
        and cells
        and set(cells) <= {"0", "1"}
    ):
        return pl.Int8  # As text, a flag takes as much memory as four channels.
    if not heading.is_reading or not all(map(number.fullmatch, cells)):
        return pl.String
    if only_whole:
        return pl.Int64
    return pl.Float32 if is_plainly_power(heading) and not is_by_day else pl.Float64


def _columns(
    content: bytes, header: _Header, types: Sequence[type[pl.DataType]], decimal_comma: bool = False
) -> list[pl.Series]:
    wanted = [n for n, cell in enumerate(header.cells) if header.format.heading(cell).meaning != "unread"]
    frame = pl.read_csv(
        content,
        columns=wanted if len(wanted) < len(header.cells) else None,
        has_header=False,
        skip_lines=header.line,
        separator=header.separator,
        schema={str(place): kind for place, kind in enumerate(types)},
        decimal_comma=decimal_comma,
        missing_columns="insert",
    )
    return [column.alias(header.cells[n]) for column, n in zip(frame, wanted, strict=True)]


def _broken_row(source: str, text: str, header: _Header) -> InputError:
    """Polars does not say on which line it failed, so look for it."""
    lines = io.StringIO(text, newline="\n")
    for number, line in enumerate(lines, 1):
        if number <= header.line:
            continue
        place = f"{source}, line {number}"
        if line.count('"') % 2:
            return refusal(place, "has a quotation mark without its pair; close or remove it")
        if re.sub('"[^"]*"', "", line).count(header.separator) > len(header.cells):
            return refusal(place, f"has more cells than the header's {len(header.cells)}; remove the extras")
    return refusal(source, "is not well-formed CSV; check its quotation marks, or export it again")
