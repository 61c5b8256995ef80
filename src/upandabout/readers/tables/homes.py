"""A table that names its homes in a column, to a table for each."""

from collections.abc import Iterable

import polars as pl

from upandabout.readers.refusals import require_homes_within_limit
from upandabout.readers.tables.columns import split_off_time
from upandabout.readers.tables.table import Table, TableFormat, as_text, rows_by_code


def may_name_homes(header: Iterable[str], table_format: TableFormat) -> bool:
    return any(table_format.heading(cell).meaning == "home" for cell in header)


def split_by_home(table: Table) -> dict[str | None, Table]:
    """Under None, if no column names a home."""
    found = (column for column in table.columns if table.heading(column).meaning == "home")
    column = next((column for column in found if not column.dtype.is_nested()), None)
    if column is None:
        return {None: table}
    spellings = column.cast(pl.String).unique()
    # Not the comments, nor the repeated headers of files that were pasted together.
    names = {
        spelling: name
        for spelling, name in zip(spellings, as_text(spellings), strict=True)
        if name and name != column.name and not name.startswith("#")
    }
    homes = sorted({name.casefold(): name for name in sorted(names.values(), reverse=True)}.values())
    if len(homes) < 2:
        return {next(iter(homes), None): table}
    if _are_watts(table, column, len(homes)):
        return {None: table}
    require_homes_within_limit(table.source, len(homes))
    place = {home.casefold(): number for number, home in enumerate(homes)}
    codes = column.cast(pl.String).replace_strict(
        {spelling: place[name.casefold()] for spelling, name in names.items()},
        default=len(homes),
        return_dtype=pl.Int32,
    )
    nameless = as_text(column).is_null()
    for other in table.columns if nameless.any() else []:
        table.reject(nameless & as_text(other).is_not_null(), other, "is in a row that names no home; add it")
    rows = rows_by_code(codes.to_numpy())
    return {home: table.taken(own) for home, own in zip(homes, rows, strict=False)}


def _are_watts(table: Table, column: pl.Series, homes: int) -> bool:
    """A column called `house` may be the house's power. Homes whose rows are mixed share their times."""
    is_mixed = len(column.rle()) > 2 * homes
    return is_mixed and split_off_time(table)[0].n_unique() > 0.9 * len(column)
