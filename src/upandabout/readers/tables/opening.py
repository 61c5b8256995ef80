"""A file on disk to a table, by what it holds rather than by what it is called."""

from collections.abc import Sequence
from pathlib import Path

from upandabout.readers.files import file_content
from upandabout.readers.tables.csv_text import csv_header, csv_table
from upandabout.readers.tables.gas import require_electricity
from upandabout.readers.tables.parquet import parquet_table
from upandabout.readers.tables.sheets import workbook_table
from upandabout.readers.tables.table import PLAIN, Table, TableFormat, described_by
from upandabout.readers.tables.workbooks import WORKBOOK_STARTS

_PARQUET = b"PAR1"


def file_header(path: Path, head: bytes) -> list[str] | None:
    """None if it takes reading the whole file."""
    if head.startswith((_PARQUET, *WORKBOOK_STARTS)):
        return None
    header = csv_header(str(path), head)
    require_electricity(path, path.name, header, PLAIN)
    return header


def file_table(path: Path, formats: Sequence[TableFormat]) -> Table:
    content = file_content(path)
    if content.startswith(_PARQUET):
        table = described_by(parquet_table(str(path), content), formats)
    elif content.startswith(WORKBOOK_STARTS):
        table = workbook_table(str(path), content, formats)
    else:
        return csv_table(str(path), content, formats)
    require_electricity(path, path.name, [column.name for column in table.columns], table.format)
    return table
