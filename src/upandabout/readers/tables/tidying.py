"""Takes out the rows that are no readings: empty ones, comments, units, headers, totals and footers."""

from dataclasses import replace

import numpy as np
import polars as pl

from upandabout.model.arrays import Flags, Ints
from upandabout.readers.parts import Log
from upandabout.readers.refusals import NotReadingsError, quoted, refusal
from upandabout.readers.tables.columns import is_blank
from upandabout.readers.tables.table import Table, as_text, is_text, worked_out
from upandabout.readers.tables.time_columns import time_columns
from upandabout.readers.tables.titles import is_unit, with_unit

_TOTAL = (
    r"(?i)^\W*((grand|sub|daily|monthly).?)?(totaa?l[est]?|sum(me|ma)?|somm[ea]|som|suma|gesamt\w*|insgesamt"
    r"|ergebnis|i alt|yhteensä|average|mean|avg|max(imum)?|min(imum)?|count|mittelwert|durchschnitt|moyenne"
    r"|gemiddelde?|media|promedio)\b"
)
_NUMBER = r"^[-+]?[\d.,'\s]*\d([eE][-+]?\d+)?\s*(?i:k?wh?)?$"
_MOST_FOOTER_ROWS = 50


def tidied(table: Table) -> Table:
    if table.tidying is not None:
        return table
    log = Log()
    time = time_columns(table).stamp.column
    suspects = _suspects(table, time)
    if len(suspects):
        few = table.taken(suspects)
        texts = [
            as_text(column.fill_nan(None) if column.dtype.is_float() else column) for column in few.columns
        ]
        stamps = next(text for text, column in zip(texts, table.columns, strict=True) if column is time)
        unwanted, units = _unwanted(table, few, suspects, texts, stamps, log)
        if units is not None:
            table = _with_units(table, int(suspects[units]), [text[units] for text in texts])
        if unwanted.any():
            table = table.taken(np.delete(np.arange(len(time)), suspects[unwanted]))
    if not len(table.columns[0]):
        raise refusal(table.source, "has a header but no rows; export the readings again", NotReadingsError)
    return replace(table, tidying=log)


def _suspects(table: Table, time: pl.Series) -> Ints:
    """The rows whose time does not start with a digit."""
    if not is_text(time):
        if not time.has_nulls() and not time.dtype.is_float():
            return np.zeros(0, np.int64)
        is_suspect = is_blank(time)
    else:
        text = time.cast(pl.String)
        is_plain = worked_out(text, pl.first().is_between(pl.lit("0"), pl.lit(":"), "left").all())
        if not text.has_nulls() and is_plain.item():
            return np.zeros(0, np.int64)
        text = text.str.strip_chars_start()
        is_suspect = ((text < "0") | (text >= ":")).fill_null(True)
    return np.flatnonzero(is_suspect.to_numpy())


def _unwanted(
    table: Table, few: Table, rows: Ints, texts: list[pl.Series], stamps: pl.Series, log: Log
) -> tuple[Flags, int | None]:
    """Which of the suspects go, and which of them gives the units."""

    def matching(cells: list[pl.Series], pattern: str) -> Flags:
        found = (text.str.contains(pattern).fill_null(False).to_numpy() for text in cells)
        return np.asarray(np.logical_or.reduce([np.zeros(len(rows), bool), *found]))

    is_dated = matching([stamps], r"\d[-/.:]\d+[-/.:]\d|\d:\d\d|\d{4}") & ~matching([stamps], f"^#|{_TOTAL}")
    is_header = (stamps.str.to_lowercase().str.strip_chars("\ufeff") == stamps.name.lower()).fill_null(False)
    for text in texts if is_header.any() else []:
        differs = text.str.to_lowercase().str.strip_chars("\ufeff") != text.name.lower()
        few.reject(is_header & differs, text, "is in a header unlike the first; give each table its own file")
    is_empty = (
        ~matching(texts, r"[^\s\p{Pd}]")
        | matching([texts[0], stamps], "^#") & ~is_dated
        | is_header.to_numpy()
    )
    is_total = matching(texts, _TOTAL) & ~is_dated & ~is_empty
    values = [text for text in texts if table.heading(text).is_reading] or [
        one for one in texts if one is not stamps
    ]
    has_value = matching(values, _NUMBER)
    is_wordy = ~is_empty & ~is_total & ~has_value

    # The suspects that follow the last row with a time, and those that precede the first.
    last = len(table.columns[0]) - 1
    is_at_end = (last - rows == np.arange(len(rows))[::-1]) & (last - rows < _MOST_FOOTER_ROWS)
    is_at_start = rows == np.arange(len(rows))
    has_words_only = ~matching([text for text in texts if text is not stamps], r"\S")
    is_footer = is_wordy & (has_words_only & ~(is_dated & _starts_like_date(stamps)) | is_at_end & ~is_dated)
    first = next(iter(np.flatnonzero(is_wordy & is_at_start & ~is_dated & ~has_words_only)), None)
    units = (
        None if first is None or not any(is_unit(text[int(first)] or "?") for text in values) else int(first)
    )
    for row in np.flatnonzero(is_at_end & has_value & stamps.is_null().to_numpy()):
        is_total[row] |= _is_sum(table, int(rows[row]))

    unwanted = is_empty | is_total | is_footer | (np.arange(len(rows)) == units)
    for text in texts:
        is_timeless = pl.Series(~unwanted) & stamps.is_null() & text.is_not_null()
        few.reject(is_timeless, text, "has no time; add one, or remove the row")
    log.leave_out("", "empty, a comment or a repeated header", int(is_empty.sum()))
    log.leave_out("", "a total, a footer or units", int((unwanted & ~is_empty).sum()))
    return unwanted, units


def _starts_like_date(stamps: pl.Series) -> Flags:
    """Unlike "Exported on 15 January 2026"."""
    return stamps.str.contains(r"^\W*(\p{L}+\W+)?(\p{L}{3,9}\W+\d\d?\b\W+\d|\d)").fill_null(False).to_numpy()


def _is_sum(table: Table, row: int) -> bool:
    """A spreadsheet's sum needs no label."""
    for column in table.columns:
        if table.heading(column).is_reading and column[row] is not None:
            numbers = as_text(column[: row + 1]).str.replace(",", ".").cast(pl.Float64, strict=False)
            return row > 1 and bool(np.isclose(float(numbers[:row].sum()), numbers.to_numpy()[row], 1e-3))
    return False


def _with_units(table: Table, row: int, units: list[str | None]) -> Table:
    columns = []
    for column, unit in zip(table.columns, units, strict=True):
        heading = table.heading(column)
        if unit and heading.meaning == "time" and unit.strip("()[]").upper() in ("UTC", "GMT"):
            column = column.alias(f"{column.name} (UTC)")
        elif unit and heading.is_reading and unit.strip("()[]- "):
            if not is_unit(unit):
                raise table.refusal_at(row, column, f"{quoted(unit)} is not a unit; write W, kW, Wh or kWh")
            column = with_unit(table, column, unit)
        columns.append(column)
    return replace(table, columns=columns)
