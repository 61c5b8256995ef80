"""Parquet bytes to a table."""

import base64
import binascii
import re

import polars as pl

from upandabout.readers.refusals import refusal, require_cells_within_limit
from upandabout.readers.tables.table import POLARS_FAILURES, Table

_ARROW_SCHEMA = "ARROW:schema"


def parquet_table(source: str, content: bytes) -> Table:
    try:
        frame = pl.scan_parquet(_without_odd_offsets(content))
        rows = frame.select(pl.len()).collect().item()
        require_cells_within_limit(source, rows * len(frame.collect_schema()))
        return Table(source, frame.collect().get_columns())
    except (*POLARS_FAILURES, binascii.Error):
        raise refusal(source, "the Parquet file is cut short or damaged; copy or export it again") from None


def _without_odd_offsets(content: bytes) -> bytes:
    """Polars panics at a zone such as +05:30. Without Arrow's optional schema, it reads the times as UTC."""
    schema = base64.b64decode(pl.read_parquet_metadata(content).get(_ARROW_SCHEMA, "").encode())
    if not re.search(rb"[-+]\d\d:(?!00)\d\d", schema):
        return content
    key = _ARROW_SCHEMA.encode()
    return key.swapcase().join(content.rsplit(key, 1))
