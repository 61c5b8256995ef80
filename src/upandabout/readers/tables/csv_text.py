"""CSV bytes to a table: typed at once if the file is clean, and as text otherwise."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import polars as pl

from upandabout.model.errors import InputError
from upandabout.readers import refusals
from upandabout.readers.files import HEAD_BYTES
from upandabout.readers.names import Heading, column_heading, mentions_other_unit
from upandabout.readers.refusals import quoted, refusal
from upandabout.readers.tables.numbers import is_plainly_power
from upandabout.readers.tables.table import PLAIN, POLARS_FAILURES, Table, TableFormat, format_of

_MOST_TITLE_LINES = 50
_SEPARATORS = ",;\t|"
_DATE_OR_TIME = re.compile(r"\d+[-/.]\d+[-/.]\d+|\d:\d\d")


class _Header(NamedTuple):
    cells: list[str]
    separator: str
    line: int
    titles: list[str]
    format: TableFormat = PLAIN


def csv_header(source: str, head: bytes) -> list[str]:
    return _find_header(source, decoded(source, _with_line_feeds(head))).cells


def csv_table(source: str, content: bytes, formats: Sequence[TableFormat]) -> Table:
    content = _with_line_feeds(content)
    header = _find_header(source, decoded(source, content[:HEAD_BYTES]))
    header = header._replace(format=format_of(header.cells, formats))
    _require_no_unit_in_titles(source, header)
    refusals.require_channels_within_limit(source, sum(map(bool, header.cells)) - 1)
    refusals.require_cells_within_limit(source, content.count(b"\n") * len(header.cells))
    _require_last_cell_whole(source, content, header)
    # With semicolons, what looks like a clean 2.800 may be 2800, so the text has to be seen.
    points_may_group = header.separator == ";"
    if not points_may_group:
        with suppress(*POLARS_FAILURES):
            return Table(source, _columns(content, header, typed=True), header.line + 1, format=header.format)
    return _as_text(source, content, header, points_may_group)


def text_table(source: str, content: bytes, headings: set[str]) -> Table | None:
    """A small table of text, if a header has these lower-case headings."""
    content = _with_line_feeds(content)
    header = _first_header(
        decoded(source, content), lambda cells: headings <= {cell.lower() for cell in cells}
    )
    if header:
        _require_last_cell_whole(source, content, header)
    return header and _as_text(source, content, header)


def _with_line_feeds(content: bytes) -> bytes:
    """Excel for Mac ends lines with a carriage return alone."""
    return content if b"\n" in content[:HEAD_BYTES] else content.replace(b"\r", b"\n")


def _require_last_cell_whole(source: str, content: bytes, header: _Header) -> None:
    if content.endswith(f'{header.separator}"'.encode()):  # Cut off just here, it makes Polars panic aloud.
        raise _broken_row(source, decoded(source, content), header)


def _as_text(source: str, content: bytes, header: _Header, points_may_group: bool = False) -> Table:
    # The spare column takes a separator at the end of a row.
    widened = header._replace(cells=[*header.cells, ""])
    try:
        columns = _columns(content, widened, typed=False)
    except POLARS_FAILURES:
        raise _broken_row(source, decoded(source, content), header) from None
    return Table(source, columns, header.line + 1, points_may_group, format=header.format)


def decoded(source: str, content: bytes) -> str:
    """UTF-8 text, less a character that is cut short at the end."""
    try:
        return codecs.getincrementaldecoder("utf-8-sig")().decode(content)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise refusal(f"{source}, line {line}", "is not UTF-8 text; save the file as UTF-8") from None


def _first_header(head: str, fits: Callable[[list[str]], bool]) -> _Header | None:
    lines = [line.strip("\r") for line in head.split("\n")[:_MOST_TITLE_LINES]]
    for number, line in enumerate(lines, 1):
        if _DATE_OR_TIME.search(line):  # Data, or a title such as "Date,2026-01-15".
            continue
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            with suppress(csv.Error):
                cells = [
                    cell.strip()
                    for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                ]
                if len(cells) > 1 and fits(cells):
                    return _Header(cells, separator, number, lines[: number - 1])
    return None


def _find_header(source: str, head: str) -> _Header:
    if not head.strip():
        raise refusal(source, "is empty; export the readings again")
    if header := _first_header(
        head, lambda cells: any(column_heading(cell).meaning == "time" for cell in cells)
    ):
        return header
    lines = [line.strip("\r") for line in head.split("\n")[:_MOST_TITLE_LINES]]
    if "\0" in head:
        raise refusal(source, "is neither UTF-8 text nor Parquet; save it as CSV UTF-8")
    number, line = next(((n, line) for n, line in enumerate(lines, 1) if line.strip()), (1, ""))
    raise refusal(
        f"{source}, line {number}",
        f"no time column beside readings in {quoted(line)}; start with a header such as time,kettle,toaster",
        refusals.NotReadingsError,
    )


def _require_no_unit_in_titles(source: str, header: _Header) -> None:
    for number, title in enumerate(header.titles, 1):
        if mentions_other_unit(title) and not any(map(mentions_other_unit, header.cells)):
            raise refusal(
                f"{source}, line {number}",
                f"{quoted(title)} suggests that the values are not watts; "
                "remove the line, and give watts or name the columns like 'kettle (kW)'",
            )


def _type_of(heading: Heading) -> type[pl.DataType]:
    if not heading.is_reading:
        return pl.String
    return pl.Float32 if is_plainly_power(heading) else pl.Float64


def _columns(content: bytes, header: _Header, typed: bool) -> list[pl.Series]:
    wanted = [n for n, cell in enumerate(header.cells) if header.format.heading(cell).meaning != "unread"]
    frame = pl.read_csv(
        content,
        columns=wanted if len(wanted) < len(header.cells) else None,
        has_header=False,
        skip_lines=header.line,
        separator=header.separator,
        schema={
            str(index): _type_of(header.format.heading(cell)) if typed else pl.String
            for index, cell in enumerate(header.cells)
        },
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
