"""A CSV file of the times when homes were known to be empty."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from upandabout.model.errors import InputError
from upandabout.model.settings import Away
from upandabout.readers.files import file_content, file_size
from upandabout.readers.names import channel_name
from upandabout.readers.refusals import refusal, unopenable
from upandabout.readers.tables.csv_text import text_table
from upandabout.readers.tables.table import Table, as_text
from upandabout.readers.tables.time_text import has_clock, parse_stamps

_MOST_BYTES = 1_000_000
_EPOCH = dt.datetime(1970, 1, 1)


def _table(file: Path) -> Table:
    try:
        if file_size(file) > _MOST_BYTES or len(content := file_content(file)) > _MOST_BYTES:
            raise refusal(file, "is over 1 MB, too much for a list of absences; give another file")
    except OSError as error:
        raise unopenable(file, error) from None
    table = text_table(str(file), content, {"start", "end"})
    if table is None:
        raise refusal(file, "needs the header start,end or home,start,end")
    table = replace(table, columns=[as_text(column).alias(column.name.lower()) for column in table.columns])
    return table.without(
        pl.select(pl.all_horizontal(column.is_null() for column in table.columns)).to_series()
    )


def _moments(table: Table, starts: pl.Series, ends: pl.Series) -> list[dt.date]:
    """The starts, then the ends. Together they settle whether the day or the month comes first."""
    for column in (starts, ends):
        table.reject(column.is_null(), column, "will not do; give a start and an end")
    rows = np.arange(len(starts)) if table.original_rows is None else table.original_rows
    text = pl.concat([starts, ends]).alias("")
    stamps = parse_stamps(replace(table, original_rows=np.tile(rows, 2)), text, bare_dates=True)
    moments: list[dt.date] = []
    for cell, milliseconds, on_wall_clock in zip(text, *(array.tolist() for array in stamps), strict=True):
        try:
            moment = _EPOCH + dt.timedelta(milliseconds=milliseconds)
        except OverflowError:
            raise refusal(table.source, f"{cell} is not a possible date; correct it") from None
        moments.append(
            moment.replace(tzinfo=None if on_wall_clock else dt.UTC) if has_clock(cell) else moment.date()
        )
    return moments


def read_absences(file: Path, homes: Sequence[str]) -> dict[str, list[Away]]:
    """By home. Times are on the home's clock, and a bare date means that whole day."""
    table = _table(file)
    columns = {column.name: column for column in table.columns}
    starts, only_home = columns["start"], homes[0] if len(homes) == 1 else None
    moments = _moments(table, starts, columns["end"])
    absences: dict[str, list[Away]] = {only_home: []} if only_home else {}
    # A file may also cover other homes, so "Ann." must not pass for one of those.
    known = {channel_name(home): home for home in homes}
    for row, home in enumerate(columns.get("home", [None] * len(starts))):
        try:
            if not (home := home or only_home):
                raise InputError("does not say which home was empty; add a column called home")
            absences.setdefault(home if home in homes else known.get(channel_name(home), home), []).append(
                Away(moments[row], moments[len(starts) + row])
            )
        except (InputError, OverflowError) as error:
            raise table.refusal_at(row, starts.alias(""), str(error)) from None
    strangers = absences.keys() - set(homes)
    if strangers and not any(absences.get(home) for home in homes):
        raise refusal(file, f"names {min(strangers)!r}, but none of these homes; correct the names")
    return absences
