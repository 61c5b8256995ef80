"""Times that are written as a count since 1970."""

import numpy as np
import polars as pl

from upandabout.model.arrays import Times
from upandabout.readers.feeds.strays import EARLIEST, LATEST
from upandabout.readers.tables.table import Table, as_text, is_text, to_array

GROUPED = r"\d{1,3}(?:[,.'\s]\d{3}){3,}"
_TICKS_PER_SECOND = (1, 10**3, 10**6, 10**9)


def epoch_seconds(table: Table, column: pl.Series) -> Times:
    """The unit is whichever puts a typical stamp in our own times."""
    if column.dtype == pl.Float32:
        raise table.type_refusal(column, "they are too coarse for times, so store integers")
    ticks = column
    if is_text(column) and not (whole := column.cast(pl.String).cast(pl.Int64, strict=False)).has_nulls():
        ticks = whole
    elif column.dtype not in (pl.Int64, pl.UInt32):
        if is_text(column):
            is_rounded = column.cast(pl.String).str.contains(r"^\s*\d([.,]\d{0,8})?[eE]")
            table.reject(is_rounded, column, "is a time that a spreadsheet has rounded; export it again")
        numbers = column.cast(pl.Float64, strict=False)
        if numbers.has_nulls() and is_text(column):
            text = as_text(column).str.normalize("NFKC")
            is_grouped = text.str.contains(f"^{GROUPED}$")
            text = text.str.replace_all(r"\D", "").zip_with(is_grouped, text.str.replace(",", "."))
            numbers = text.cast(pl.Float64, strict=False)
        ticks = numbers.floor().cast(pl.Int64, strict=False)
        table.reject(ticks.is_null(), column, "is not seconds since 1970; correct it, or remove the row")
    values: Times = to_array(ticks, np.int64)
    sample = np.sort(values[:: len(values) // 1000 + 1])
    typical = int(sample[len(sample) // 2])
    for per_second in _TICKS_PER_SECOND:
        if EARLIEST <= typical // per_second < LATEST:
            return values if per_second == 1 else values // per_second
    raise table.refusal_at(
        int(np.argmax(values == typical)),
        column,
        f"{typical} is not seconds or milliseconds since 1970; write times as 2026-01-15T07:30:00Z",
    )
