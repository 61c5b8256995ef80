"""A table that names its homes in a column, or in its sheets' names, to a table for each."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from upandabout.readers.paths import house_in_name
from upandabout.readers.refusals import require_homes_within_limit
from upandabout.readers.tables.columns import differs_from_first, split_off_time
from upandabout.readers.tables.table import Table, TableFormat, as_text, is_constant, rows_by_code
from upandabout.readers.tables.tidying import tidied


def may_name_homes(header: Iterable[str], table_format: TableFormat) -> bool:
    return any(table_format.heading(cell).meaning == "home" for cell in header)


def split_by_home(table: Table) -> dict[str | None, Table]:
    """Under None, if nothing names a home."""
    sheets: dict[str | None, list[Table]] = {}
    for sheet in table.sheets:
        in_name = house_in_name(Path(sheet.sheet.name)) if sheet.sheet and table.other_sheets else None
        for home, own in _split_by_column(sheet).items():
            sheets.setdefault(home or in_name, []).append(own)
    return {home: replace(own[0], other_sheets=tuple(own[1:])) for home, own in sheets.items()}


def _split_by_column(table: Table) -> dict[str | None, Table]:
    found = (place for place, column in enumerate(table.columns) if table.heading(column).meaning == "home")
    if not (places := list(found)):
        return {None: table}
    table = tidied(table)
    # One account may have several meters.
    place = (
        next((place for place in places if differs_from_first(table.columns[place]).any()), places[0])
        if places[1:]
        else places[0]
    )
    column = table.columns[place].cast(pl.String)
    if is_constant(column):
        return {column[0].strip() or None: table}
    runs = column.rle().struct.unnest()
    spellings = runs["value"].unique()
    names = {spelling: name for spelling, name in zip(spellings, as_text(spellings), strict=True) if name}
    homes = sorted({name.casefold(): name for name in sorted(names.values(), reverse=True)}.values())
    if len(homes) < 2:
        return {next(iter(homes), None): table}
    # A column called `house` may be the house's power. Homes whose rows are mixed share their times.
    if len(runs) > 2 * len(homes) and split_off_time(table)[0].n_unique() > 0.9 * len(column):
        return {None: table}
    require_homes_within_limit(table.source, len(homes))
    if len(names) < len(spellings):
        table.reject(as_text(column).is_null(), column, "names no home; add it")
    number = {home.casefold(): code for code, home in enumerate(homes)}
    codes = runs["value"].replace_strict(
        {spelling: number[name.casefold()] for spelling, name in names.items()}, return_dtype=pl.Int16
    )
    rows = rows_by_code(np.repeat(codes.to_numpy(), runs["len"].to_numpy()))
    return {home: table.taken(own) for home, own in zip(homes, rows, strict=True)}
