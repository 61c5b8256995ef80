"""An HES file's rows, parsed once and kept by household on disk, as a file may be larger than memory."""

import gzip
import tempfile
import weakref
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from upandabout.model.arrays import Ints
from upandabout.model.clock import DAY
from upandabout.model.settings import Settings
from upandabout.readers import refusals
from upandabout.readers.files import decoded, file_size, opened
from upandabout.readers.refusals import refusal
from upandabout.readers.tables.numbers import read_numbers
from upandabout.readers.tables.table import POLARS_FAILURES, Table, as_text, rows_by_code
from upandabout.readers.tables.time_text import parse_stamps

MAX_BYTES = 32 * 1024**3
MAX_HOUSEHOLD_ROWS = 60_000_000
"""A year of 85 channels is 22 million."""
BLOCK_BYTES = 8 * 1024**2
_KEPT_IN_MEMORY = 16 * 1024**2
_LONGEST_LINE = 1024
_MOST_SPELLINGS = 2**17
_NUMBERS = {"interval": pl.UInt8, "household": pl.UInt32, "appliance": pl.UInt16}
_COLUMNS = (*_NUMBERS, "date", "value", "time")


class Layout(NamedTuple):
    separator: str
    line_end: bytes
    header: bytes
    """Empty if there is none."""
    skipped_bytes: int
    skipped_lines: int


class Rows(NamedTuple):
    """Of one appliance at one interval. Dates and times are places among the file's spellings."""

    dates: NDArray[np.uint32]
    times: NDArray[np.uint32]
    values: NDArray[np.float32]


class _Spellings:
    """A column's distinct cells. They are few, and only all of them together settle a date's order."""

    def __init__(self, file: Path, name: str) -> None:
        self._file, self._name = file, name
        self._places: dict[str, int] = {}
        self._lines: list[int] = []

    def places(self, column: pl.Series, lines: Ints) -> NDArray[np.uint32]:
        codes = column.to_physical().to_numpy()
        firsts = column.to_physical().arg_unique()
        place_of_code = np.zeros(codes.max() + 1, np.uint32)
        for row, spelling in zip(firsts, column.gather(firsts), strict=True):
            place_of_code[codes[row]] = self._places.setdefault(spelling.strip(), len(self._places))
            if len(self._lines) < len(self._places):
                self._lines.append(int(lines[row]))
            if len(self._lines) > _MOST_SPELLINGS:
                raise refusal(
                    self._file, f"has too many different {self._name}s to be HES; check that column"
                )
        return np.asarray(place_of_code[codes])

    def seconds(self, settings: Settings, before: str = "", after: str = "") -> Ints:
        """Each spelling's, once it is made into a whole stamp."""
        stamps = pl.Series(self._name, [before + spelling + after for spelling in self._places])
        table = Table(str(self._file), [stamps], first_line=0, original_rows=np.array(self._lines))
        return parse_stamps(table, stamps, date_order=settings.date_order).milliseconds // 1000


class Households:
    def __init__(self, file: Path, layout: Layout) -> None:
        self.file = file
        self._dates, self._times = _Spellings(file, "date"), _Spellings(file, "time")
        self._spool = tempfile.SpooledTemporaryFile(_KEPT_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._spool.close)
        self._pieces: dict[int, dict[tuple[int, int], list[tuple[int, int]]]] = {}
        self._sizes: Counter[int] = Counter()
        line = layout.skipped_lines + 1
        for block in _blocks(file, layout):
            frame, lines, line = _parsed(str(file), block, layout, line)
            if frame.height:
                self._keep(frame, lines)

    def __iter__(self) -> Iterator[int]:
        return iter(sorted(self._pieces))

    def clock(self, settings: Settings) -> tuple[Ints, Ints]:
        """The seconds that each spelling of a date, and of a time of day, stands for."""
        return self._dates.seconds(settings, after=" 00:00"), self._times.seconds(
            settings, "2000-01-01 "
        ) % DAY

    def rows(self, household: int) -> Iterator[tuple[int, int, Rows]]:
        """With the appliance's code and the interval's."""
        for (appliance, interval), pieces in sorted(self._pieces[household].items()):
            cells = np.concatenate([self._piece(offset, size) for offset, size in pieces], axis=1)
            yield appliance, interval, Rows(cells[0], cells[1], cells[2].view(np.float32))

    def _piece(self, offset: int, size: int) -> NDArray[np.uint32]:
        self._spool.seek(offset)
        return np.frombuffer(self._spool.read(size), np.uint32).reshape(3, -1)

    def _spooled(self, *columns: NDArray[np.uint32]) -> tuple[int, int]:
        """Their offset and size."""
        try:
            offset, size = self._spool.tell(), sum(self._spool.write(cells.data) for cells in columns)
            self._spool.flush()
        except OSError as error:
            raise refusal(
                self.file,
                f"needs a temporary file, which cannot be written ({error.strerror}); "
                "free some space, or set TMPDIR to a folder on a disk that has it",
            ) from None
        return offset, size

    def _keep(self, frame: pl.DataFrame, lines: Ints) -> None:
        dates, times = self._dates.places(frame["date"], lines), self._times.places(frame["time"], lines)
        values = frame["value"].to_numpy().view(np.uint32)
        for (household, appliance, interval), rows in _groups(frame):
            piece = self._spooled(dates[rows], times[rows], values[rows])
            own = self._pieces.setdefault(household, defaultdict(list))
            own[appliance, interval].append(piece)
            self._sizes[household] += len(values[rows])
            refusals.require_homes_within_limit(self.file, len(self._pieces))
            if self._sizes[household] > MAX_HOUSEHOLD_ROWS or len(own) > 2 * refusals.MAX_CHANNELS:
                raise refusal(
                    self.file,
                    f"household {household} has over {MAX_HOUSEHOLD_ROWS:,} rows or {refusals.MAX_CHANNELS} "
                    "channels; give a shorter period, or fewer channels",
                )


def _groups(frame: pl.DataFrame) -> Iterator[tuple[tuple[int, int, int], slice | Ints]]:
    """The rows of each household, appliance and interval."""
    interval, household, appliance = (pl.col(name).cast(pl.Int64) for name in _NUMBERS)
    keys = frame.select(household * 2**24 + appliance * 2**8 + interval).to_series()
    runs = np.append(0, np.flatnonzero(np.diff(keys.to_numpy())) + 1)
    rows: list[Any]
    if keys.gather(runs).is_unique().all():
        distinct, rows = keys.gather(runs), list(map(slice, runs, [*runs[1:], len(keys)]))
    else:
        distinct = keys.unique().sort()
        rows = rows_by_code(distinct.search_sorted(keys).to_numpy())
    for key, own in zip(distinct, rows, strict=True):
        yield (key >> 24, key >> 8 & 0xFFFF, key & 0xFF), own


def _blocks(file: Path, layout: Layout) -> Iterator[bytes]:
    """Whole lines, from the first row on."""
    if file_size(file) > MAX_BYTES:
        raise refusal(file, f"holds more than {MAX_BYTES / 1024**3:g} GiB; split it by household")
    with opened(file) as handle:
        handle.read(layout.skipped_bytes)
        while block := handle.read(BLOCK_BYTES):
            if isinstance(handle, gzip.GzipFile) and handle.tell() > refusals.MAX_BYTES:
                raise refusal(file, f"unpacks to more than {refusals.MAX_BYTES / 1024**3:g} GiB; unpack it")
            rest = bytearray()
            while (byte := handle.read(1)) not in (layout.line_end, b""):
                if len(rest := rest + byte) > _LONGEST_LINE:
                    raise refusal(file, "has a line far too long for HES; remove it, or copy the file again")
            block += bytes(rest + byte)
            yield block if layout.line_end == b"\n" else block.replace(layout.line_end, b"\n")


def _parsed(source: str, block: bytes, layout: Layout, line: int) -> tuple[pl.DataFrame, Ints, int]:
    """The rows, the line of each, and the line after the block."""
    stamps = {name: pl.Categorical(pl.Categories.random()) for name in ("date", "time")}
    types: dict[str, Any] = {**_NUMBERS, "value": pl.Float32, **stamps}
    block = block.replace(b'"', b"")  # No cell needs them, and a stray one can make Polars panic.
    with suppress(*POLARS_FAILURES):
        if block[:1].isdigit():  # Polars would skip empty lines here, and unpack what looks packed.
            schema = {name: types[name] for name in _COLUMNS}
            frame = pl.read_csv(block, has_header=False, separator=layout.separator, schema=schema)
            if not any(frame.drop("value").null_count().row(0)):
                return frame, np.arange(line, line + frame.height), line + frame.height
    table = _tidied(source, block, layout, line)
    columns = {column.name: column for column in table.columns}
    for name, kind in types.items():
        if name == "value":
            values = read_numbers(table, [columns[name]])[0] if len(columns[name]) else np.empty(0)
            columns[name] = pl.Series(values).cast(pl.Float32)
            continue
        text = columns[name]
        columns[name] = (text.str.replace(r"\.0+$", "") if name in _NUMBERS else text).cast(
            kind, strict=False
        )
        table.reject(columns[name].is_null(), text, f"is no HES {name}; correct it, or remove the row")
    return pl.DataFrame(columns), line + np.asarray(table.original_rows), line + block.count(b"\n")


def _tidied(source: str, block: bytes, layout: Layout, line: int) -> Table:
    """Trimmed text, less empty rows and the repeated headers of files that were pasted together."""
    lines = pl.Series([decoded(source, block)]).str.split("\n").explode()
    cells = lines.str.splitn(layout.separator, len(_COLUMNS) + 1).struct.unnest()
    *columns, extra = (as_text(column) for column in cells)
    table = Table(source, [column.alias(name) for column, name in zip(columns, _COLUMNS, strict=True)], line)
    table.reject(
        extra.str.contains(rf"[^\s{layout.separator}]"),
        extra.alias(""),
        "is beyond HES's six cells; remove it",
    )
    header = decoded(source, layout.header).replace('"', "").strip()
    return table.without(
        lines.str.contains(rf"^[\s{layout.separator}]*$") | (lines.str.strip_chars() == header)
    )
