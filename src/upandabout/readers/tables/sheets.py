"""A workbook's sheets to tables of text, so that a column may mix numbers, dates and words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from upandabout.model.errors import InputError
from upandabout.model.readings import MAINS
from upandabout.readers.energy_names import OUTGOING
from upandabout.readers.names import UNNAMED_ENERGY, VALUE_NAMES, channel_heading, channel_name
from upandabout.readers.refusals import (
    GasError,
    NotReadingsError,
    quoted,
    refusal,
    require_cells_within_limit,
)
from upandabout.readers.tables.day_rows import day_slots
from upandabout.readers.tables.gas import require_electricity
from upandabout.readers.tables.header import DATA, MOST_TITLE_LINES, find_header, require_cells_apart
from upandabout.readers.tables.remarks import is_words
from upandabout.readers.tables.table import POLARS_FAILURES, Sheet, Table, TableFormat, described_by, samples
from upandabout.readers.tables.time_columns import kind_of, time_columns
from upandabout.readers.tables.time_words import is_month
from upandabout.readers.tables.workbooks import DAMAGED, MAX_SHEETS, PROTECTED, require_loadable

_DATE_CELL = r"^\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d"
_TIMES_OF_DAY = {
    r"^(?:1899-12-3[01]|1904-01-01) ": "",
    r"^(?:1900-01-01|1904-01-02) 00:00:00$": "24:00:00",
}
_ANY_SHEET = re.compile(
    r"(sheet|tabelle|feuil|blad|hoja|foglio|ark|taul|data|daten|readings|part|page|week|kw|q|copy|export|house|home"
    r"|flat|winter|spring|summer|autumn|old|new|[\W\d_])*"
)


def workbook_table(source: str, content: bytes, formats: Sequence[TableFormat]) -> Table:
    """The first sheet of readings, with the others."""
    from_1904, is_ods, charts = require_loadable(source, content)
    book = _called(source, _open, content)
    if len(book.sheet_names) > MAX_SHEETS:
        raise refusal(source, f"has more than {MAX_SHEETS} sheets; save the readings as CSV")
    tables, daily, passed_over, cells = [], [], [], 0
    for name in (name for name in book.sheet_names if name not in charts):
        place = f"{source}, sheet {quoted(name)}" if len(book.sheet_names) > 1 else source
        columns, is_visible = _called(source, _load, book, name, is_ods)
        require_cells_within_limit(source, cells := cells + sum(map(len, columns)))
        table = _sheet_table(place, columns, Sheet(name, from_1904)) if is_visible else None
        if table and _called(source, _has_doubtful_text, book, name, columns):
            table = replace(table, points_may_group=True)
        table = table and described_by(table, formats)
        reason = "hidden" if not is_visible else _why_not_readings(table) if table else "no readings"
        if table and not reason:
            tables.append(table)
        elif columns:
            passed_over.append((name, reason))
            daily += [place] * (reason == "no times of day")
    # Alone, a sheet called Export is the download itself.
    if used := [one for one in tables if not OUTGOING.fullmatch(channel_name(_name_of(one)))]:
        sent = [one for one in tables if not any(one is own for own in used) and _is_unnamed(one)]
        passed_over += [(_name_of(one), "energy made or sent out") for one in sent]
        tables = [one for one in tables if not any(one is own for own in sent)]
    if not tables and daily:
        raise refusal(
            daily[0],
            "has dates with no time of day; export a reading for each hour or less",
            NotReadingsError,
        )
    if not tables:
        found = (
            "only gas"
            if any(reason == "gas" for _, reason in passed_over)
            else "no sheet with times beside readings"
        )
        raise refusal(source, f"has {found}; give it a header such as time,kettle,toaster", NotReadingsError)
    tables = [
        replace(
            one,
            sheet=one.sheet._replace(
                is_named_for_something=len(tables) > 1 and _names_a_thing(one.sheet.name),
                is_the_meters=len(tables) > 1 and _names_the_meter(one.sheet.name),
                passed_over=tuple(passed_over),
            ),
        )
        for one in tables
        if one.sheet
    ]
    return replace(tables[0], other_sheets=tuple(tables[1:]))


def _name_of(table: Table) -> str:
    return table.sheet.name if table.sheet else ""


def _is_unnamed(table: Table) -> bool:
    headings = map(table.heading, table.columns)
    return all(heading.name in VALUE_NAMES for heading in headings if heading.is_reading)


def _open(content: bytes) -> Any:
    import fastexcel

    return fastexcel.read_excel(content)


def _load(book: Any, name: str, is_ods: bool) -> tuple[list[pl.Series], bool]:
    sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    columns = pl.DataFrame(sheet).get_columns() if sheet.width else []
    if is_ods and columns:  # The library gives its times of day only as durations.
        spans = pl.DataFrame(book.load_sheet(name, header_row=None, skip_rows=0, dtypes="duration"))
        clocks = spans.select(pl.all().to_physical().cast(pl.Datetime("ms")).dt.strftime("%H:%M:%S"))
        columns = [column.fill_null(clock) for column, clock in zip(columns, clocks, strict=True)]
    return columns, sheet.visible == "visible"


def _has_doubtful_text(book: Any, name: str, columns: list[pl.Series]) -> bool:
    """A number cell of 2.801 is just that. A text cell may mean 2801, unless others show a decimal point."""
    doubtful = [column.str.contains(r"^\s*[1-9]\d{0,2}\.\d{3}\s*$") for column in columns]
    if not any(cells.any() for cells in doubtful):
        return False
    if any(column.str.contains(r"^\s*(0\.\d+|\d+\.\d\d?)\s*$").any() for column in columns):
        return False
    # Only number cells can be had as dates.
    dates = pl.DataFrame(book.load_sheet(name, header_row=None, skip_rows=0, dtypes="datetime"))
    return any((cells & own.is_null()).any() for cells, own in zip(doubtful, dates, strict=True))


def _called(source: str, function: Any, *arguments: object) -> Any:
    import fastexcel

    try:
        return function(*arguments)
    except (fastexcel.FastExcelError, *POLARS_FAILURES) as error:
        raise refusal(source, PROTECTED if "password" in str(error).lower() else DAMAGED) from None
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Each Rust library has its own, and exports none.
            raise
        raise refusal(source, DAMAGED) from None


def _sheet_table(place: str, columns: list[pl.Series], sheet: Sheet) -> Table | None:
    columns = [_as_shown(column) for column in columns]
    rows = [
        [" ".join((cell or "").split()) for cell in row]
        for row in zip(*(column.head(MOST_TITLE_LINES) for column in columns), strict=True)
    ]
    if not (found := find_header(rows)):
        if len(columns) == 1 and any(DATA.search(row[0]) for row in rows[-1:]):
            require_cells_apart(place, rows[:2])
        if len(columns) > 1 and any(
            kind_of(column) == "moment" and column.count() > MOST_TITLE_LINES for column in columns[:2]
        ):
            raise refusal(place, "has times but no header; start it with one such as time,kettle,toaster")
        return None
    line, header = found
    body = [column.slice(line + 1).alias(name) for column, name in zip(columns, header, strict=True)]
    # A few cells under no header, or a word beyond an empty column, are someone's notes beside the table.
    most = max(column.count() for column in body)
    gap = next((place for place, column in enumerate(columns) if not column.count()), len(columns))
    body = [
        column
        for place, column in enumerate(body)
        if 2 * column.count() > most or (column.name and (column.count() or place < gap))
    ]
    return Table(
        place, body, line + 2, titles=tuple(" ".join(filter(None, row)) for row in rows[:line]), sheet=sheet
    )


def _as_shown(column: pl.Series) -> pl.Series:
    """A date cell is a binary fraction of a day, so 07:30 may come as 07:29:59.999."""
    if not column.str.contains(_DATE_CELL).any():
        return column
    is_short = column.str.contains(rf"{_DATE_CELL}\.9[5-9]\d*$").fill_null(False)
    if is_short.any():
        moments = (
            column.set(~is_short, None)
            .str.replace("T", " ")
            .str.to_datetime("%Y-%m-%d %H:%M:%S%.f", strict=False)
        )
        column = moments.dt.round("1s").dt.strftime("%Y-%m-%d %H:%M:%S").fill_null(column)
    for pattern, replacement in _TIMES_OF_DAY.items():
        column = column.str.replace(pattern, replacement)
    return column


def _why_not_readings(table: Table) -> str:
    """Empty for a sheet of readings. A workbook's notes, diary and daily totals have dates too."""
    header = [column.name for column in table.columns]
    try:
        require_electricity(table.source, _name_of(table), header, table.format)
        stamp = time_columns(table).stamp
    except GasError:
        return "gas"
    except InputError:  # Reading it will say what is wrong.
        return ""
    has_values = any(
        samples(column) and (heading.meaning == "label" or (heading.is_reading and not is_words(column)))
        for column, heading in zip(table.columns, map(table.heading, table.columns), strict=True)
    )
    kind = kind_of(stamp.column)
    if (
        not samples(stamp.column)
        or not (has_values or table.format.read)
        or (not kind and len(stamp.column) < MOST_TITLE_LINES)
    ):
        return "no readings"
    is_daily = (
        kind == "date" and not stamp.column.str.contains(r"[1-9]\d?:\d\d(:|$)|:\d?[1-9]|^\d{5}[.,]\d").any()
    )
    return "no times of day" if is_daily and not day_slots(header) else ""


def _names_the_meter(name: str) -> bool:
    return _names_a_thing(name) and channel_heading(f"{name} energy").name in (UNNAMED_ENERGY, MAINS)


def _names_a_thing(name: str) -> bool:
    """Unlike Sheet2, March 2026 and Week 12."""
    words = re.findall(r"[^\W\d_]+", channel_name(name))
    return not all(_ANY_SHEET.fullmatch(word) or is_month(word) for word in words)
