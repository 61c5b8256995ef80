"""The homes in one file, each with a way to read it."""

from functools import partial
from pathlib import Path

from upandabout.model.settings import Settings
from upandabout.readers.files import file_head
from upandabout.readers.formats.catalogue import file_sources, table_formats
from upandabout.readers.parts import Part, Progress, Source
from upandabout.readers.refusals import refusal
from upandabout.readers.tables.homes import may_name_homes, split_by_home
from upandabout.readers.tables.layouts import read_table
from upandabout.readers.tables.opening import file_header, file_table
from upandabout.readers.tables.table import Table, format_of

_KEPT_CELLS = 30_000_000


class OpenFiles:
    """Spares parsing a file again for each of its homes, without holding a whole download in memory."""

    def __init__(self) -> None:
        self._kept: dict[Path, dict[str | None, Table]] = {}

    def sources(self, file: Path) -> list[Source]:
        head = file_head(file)
        if sources := file_sources(file, head):
            return sources
        header = file_header(file, head)
        if header is None or may_name_homes(header, format_of(header, table_formats())):
            formats = {home: table.format for home, table in self._by_home(file).items()}
        else:
            formats = {None: format_of(header, table_formats())}
        return [
            Source(partial(self._read, file, home), home or found.home_in_name(file), found.timezone)
            for home, found in formats.items()
        ]

    def _by_home(self, file: Path) -> dict[str | None, Table]:
        if file not in self._kept:
            while sum(table.cells for own in self._kept.values() for table in own.values()) > _KEPT_CELLS:
                self._kept.popitem()
            self._kept[file] = split_by_home(file_table(file, table_formats()))
        return self._kept[file]

    def _read(self, file: Path, home: str | None, settings: Settings, progress: Progress) -> Part:
        if home not in (tables := self._by_home(file)):
            del self._kept[file]
            tables = self._by_home(file)
        if home not in tables:
            raise refusal(file, "changed while it was being read; try again")
        table = tables.pop(home)
        progress(0.5)
        return read_table(table, settings)
