"""A Polars or pandas frame to a table."""

from typing import Any

import numpy as np
import polars as pl

from upandabout.readers.names import column_heading
from upandabout.readers.refusals import first_line_of, refusal
from upandabout.readers.tables.table import POLARS_FAILURES, Table


def frame_table(frame: Any, source: str) -> Table:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        try:
            return Table(source, frame.lazy().collect().get_columns())
        except POLARS_FAILURES as error:
            raise refusal(source, f"its query failed ({first_line_of(error)}); collect it first") from error
    if any(kind.__name__ == "DataFrame" and "pandas" in kind.__module__ for kind in type(frame).__mro__):
        return Table(source, _pandas_columns(frame))
    raise refusal(source, f"is a {type(frame).__name__}; give a Polars or pandas DataFrame")


def _pandas_columns(frame: Any) -> list[pl.Series]:
    columns = [_pandas_column(str(name), values) for name, values in frame.items()]
    has_time = any(column_heading(column.name).meaning == "time" for column in columns)
    for level, name in enumerate(frame.index.names):
        values = frame.index.get_level_values(level).to_series()
        if name is not None and name not in frame.columns:
            columns.append(_pandas_column(str(name), values))
        elif values.dtype.kind == "M" and not has_time:
            columns.append(_pandas_column("time", values))
    return columns


def _pandas_column(name: str, values: Any) -> pl.Series:
    """By way of NumPy, since Polars' own conversion needs pyarrow."""
    if values.dtype.kind == "M":
        if values.dt.tz is None:
            return pl.Series(name, values.to_numpy("datetime64[ms]"))
        return _pandas_column(name, values.dt.tz_convert(None)).dt.replace_time_zone("UTC")
    if values.dtype.kind in "iuf":
        if isinstance(values.dtype, np.dtype):
            return pl.Series(name, values.to_numpy(), nan_to_null=True)
        return pl.Series(name, values.to_numpy(float, na_value=np.nan), nan_to_null=True)
    return pl.Series(name, values.astype("string").to_numpy(object, na_value=None).tolist(), pl.String)
