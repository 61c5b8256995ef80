"""A file on disk to a table, by what it holds rather than by what it is called."""

from collections.abc import Sequence
from pathlib import Path

from upandabout.readers.files import file_content
from upandabout.readers.refusals import NotReadingsError, refusal
from upandabout.readers.tables.csv_text import csv_header, csv_table
from upandabout.readers.tables.parquet import parquet_table
from upandabout.readers.tables.table import Table, TableFormat, described_by

_PARQUET, _ZIP = b"PAR1", b"PK\x03\x04"


def file_header(path: Path, head: bytes) -> list[str] | None:
    """None if it takes reading the whole file."""
    return None if head.startswith((_PARQUET, _ZIP)) else csv_header(str(path), head)


def file_table(path: Path, formats: Sequence[TableFormat]) -> Table:
    content = file_content(path)
    if content.startswith(_PARQUET):
        return described_by(parquet_table(str(path), content), formats)
    if content.startswith(_ZIP):
        raise refusal(
            path, "is a spreadsheet or a zip archive; save it as CSV UTF-8, or unpack it", NotReadingsError
        )
    return csv_table(str(path), content, formats)
