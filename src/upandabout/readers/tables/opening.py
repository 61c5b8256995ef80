"""A file on disk to a table, by what it holds rather than by what it is called."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from upandabout.readers.files import file_content
from upandabout.readers.paths import home_name
from upandabout.readers.tables.csv_text import csv_header, csv_table
from upandabout.readers.tables.gas import require_electricity
from upandabout.readers.tables.parquet import parquet_table
from upandabout.readers.tables.plug_titles import plug_in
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
        return _with_plugs(csv_table(str(path), content, formats), path)
    require_electricity(path, path.name, [column.name for column in table.columns], table.format)
    return _with_plugs(table, path)


def _with_plugs(table: Table, path: Path) -> Table:
    """The known formats are not of plugs, whatever their files are called."""
    sheets = []
    for one in table.sheets:
        plug = plug_in(one.sheet.name) if one.sheet else ""
        if not plug and not (one.sheet and one.sheet.is_named_for_something):
            plug = plug_in(home_name(path))
        sheets.append(replace(one, plug=plug) if one.format.name == PLAIN.name else one)
    return replace(sheets[0], other_sheets=tuple(sheets[1:]))
