"""Headerless files of a time and watts on each line, which may be far larger than memory."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import polars as pl

from upandabout.model.arrays import Floats, Ints, no_times
from upandabout.model.readings import Series
from upandabout.readers.feeds.series import tidy_series
from upandabout.readers.files import file_size, opened
from upandabout.readers.parts import Log, Progress
from upandabout.readers.refusals import refusal
from upandabout.readers.tables.numbers import read_numbers
from upandabout.readers.tables.table import POLARS_FAILURES, Table, as_text, to_array

MAX_FILE_BYTES = 16 * 1024**3
MAX_HOME_BYTES = 128 * 1024**3
MAX_UNPACKING_RATIO = 200
"""Rising times keep real files from shrinking nearly so far."""
MAX_LINE_BYTES = 1000
MAX_ROWS = 80_000_000
"""In one channel: 15 years at 6 seconds."""
KEPT_STEP_S = 6

_CHUNK_BYTES, _WHOLE_BYTES = 4 * 1024**2, 128 * 1024**2
_ROWS_BETWEEN_THINNINGS = 4_000_000
_Rows = tuple[Ints, Floats]


class RowLayout(NamedTuple):
    separator: str
    time_type: type[pl.DataType]
    """As the owner writes it."""
    further_numbers: int
    """After the watts."""
    pattern: str
    """Of a trimmed line, however it is spaced, with a group for the time and one for the watts."""
    described: str
    ticks: Callable[[Table, pl.Series], Ints]
    """From a column of `time_type`, or of text."""
    ticks_per_second: int = 1


class RowFiles:
    """One home's. Tells its progress by the bytes read."""

    def __init__(self, place: Path, files: Iterable[Path], progress: Progress, log: Log) -> None:
        self._done = dict.fromkeys(files, 0)
        sizes = {file: file_size(file) for file in self._done}
        for file, size in sizes.items():
            _require_size(file, size, MAX_FILE_BYTES)
        self._total = sum(sizes.values())
        _require_size(place, self._total, MAX_HOME_BYTES)
        self._progress, self._log = progress, log

    def every_row(self, file: Path, layout: RowLayout) -> _Rows:
        """Ticks and watts in the file's order, with NaN for no reading."""
        pieces, rows = [], 0
        for piece in self._pieces(file, layout):
            pieces.append(piece)
            _require_rows(file, rows := rows + len(piece[0]))
        return _joined(pieces)

    def thinned(self, file: Path, layout: RowLayout) -> Series:
        """The first reading of every six seconds: what a slower meter would have sent.

        Unlike a mean, it waits for no later row, is the same whichever rows are repeated, and cannot turn
        an error code into plausible watts.
        """
        step = KEPT_STEP_S * layout.ticks_per_second
        pieces: list[_Rows] = []
        rows = settled = unsettled = latest = 0
        for ticks, watts in self._pieces(file, layout):
            rows += len(ticks)
            pieces.append(first_of_each(step, ticks, watts))
            kept = pieces[-1][0]
            settled += (later := int(np.count_nonzero(kept // step > latest)))
            unsettled += len(kept) - later
            latest = max(latest, int(kept.max(initial=0)) // step)
            # Rows that are out of order only thin out when they meet their neighbours.
            if unsettled > max(_ROWS_BETWEEN_THINNINGS, settled // 5):
                pieces = [_thinned(step, pieces)]
                settled, unsettled = len(pieces[0][0]), 0
            _require_rows(file, settled)
        ticks, watts = _thinned(step, pieces)
        _require_rows(file, len(ticks))
        self._log.leave_out(file.name, f"one reading is kept every {KEPT_STEP_S} seconds", rows - len(ticks))
        return Series(np.floor_divide(ticks, layout.ticks_per_second, out=ticks), watts)

    def _pieces(self, file: Path, layout: RowLayout) -> Iterator[_Rows]:
        if whole := _clean_file(file, layout):
            yield layout.ticks(whole, whole.columns[0]), to_array(whole.columns[1], np.float32)
            self._tell_progress(file, file_size(file))
            return
        line, unpacked = 1, 0
        with opened(file) as handle:
            while chunk := handle.read(_CHUNK_BYTES):
                chunk += (rest := handle.readline(MAX_LINE_BYTES + 1))
                if len(rest) > MAX_LINE_BYTES:
                    last = line + chunk.count(b"\n", 0, -1)
                    raise refusal(f"{file}, line {last}", _too_long(layout))
                _require_size(file, unpacked := unpacked + len(chunk), MAX_FILE_BYTES)
                if unpacked > MAX_UNPACKING_RATIO * file_size(file):
                    problem = f"unpacks to over {MAX_UNPACKING_RATIO} times its size"
                    raise refusal(file, f"{problem}; if it really holds readings, unpack it first")
                if table := _clean_table(str(file), chunk, chunk, line, layout):
                    line += len(table.columns[0])
                    yield layout.ticks(table, table.columns[0]), table.columns[1].to_numpy()
                else:
                    table = _messy_table(str(file), chunk, line, layout)
                    line += chunk.count(b"\n")
                    if table.cells:
                        time, watts = table.columns
                        yield layout.ticks(table, time), read_numbers(table, [watts])[0]
                # Not `tell`, which counts unpacked bytes.
                self._tell_progress(file, os.lseek(handle.fileno(), 0, os.SEEK_CUR))

    def _tell_progress(self, file: Path, bytes_read: int) -> None:
        self._done[file] = max(self._done[file], bytes_read)
        self._progress(min(sum(self._done.values()) / max(self._total, 1), 1))


def _require_size(place: Path, size: int, limit: int) -> None:
    if size > limit:
        raise refusal(place, f"holds more than {limit / 1024**3:g} GiB; give a shorter period")


def _require_rows(file: Path, rows: int) -> None:
    if rows > MAX_ROWS:
        raise refusal(file, f"holds more than {MAX_ROWS:,} readings; give a shorter period")


def _too_long(layout: RowLayout) -> str:
    return f"is over {MAX_LINE_BYTES:,} bytes long; give {layout.described} on each line"


def _joined(pieces: list[_Rows]) -> _Rows:
    """Empties the list, so that the pieces are freed as early as can be."""
    ticks, watts = [piece[0] for piece in pieces], [piece[1] for piece in pieces]
    pieces.clear()
    if len(ticks) == 1 and ticks[0].flags.writeable and watts[0].dtype == np.float32:
        return ticks[0].astype(np.int64, copy=False), watts[0]
    joined = np.concatenate([no_times(), *ticks], dtype=np.int64)
    ticks.clear()
    with np.errstate(over="ignore"):
        return joined, np.concatenate([np.zeros(0), *watts], dtype=np.float32)


def _thinned(step: int, pieces: list[_Rows]) -> _Rows:
    ticks, watts = _joined(pieces)
    rows = tidy_series(ticks, watts)
    del ticks, watts  # Hundreds of megabytes, if they had to be sorted.
    return first_of_each(step, rows.times, rows.watts)


def first_of_each(step: int, ticks: Ints, watts: Floats) -> _Rows:
    """The earliest reading in every `step` ticks, of rows in any order."""
    rows = tidy_series(ticks, watts)
    slots = rows.times // step
    is_first = np.ones(len(slots), bool)
    np.not_equal(slots[1:], slots[:-1], out=is_first[1:])
    del slots
    return (rows.times, rows.watts) if is_first.all() else (rows.times[is_first], rows.watts[is_first])


def _clean_file(file: Path, layout: RowLayout) -> Table | None:
    """Polars keeps every core busy only with a whole file."""
    if not _CHUNK_BYTES < file_size(file) <= _WHOLE_BYTES:
        return None
    with file.open("rb", buffering=0) as handle:
        start = handle.read(1)
        handle.seek(0)
        return _clean_table(str(file), handle, start, 1, layout)


def _clean_table(
    source: str, lines: bytes | IO[bytes], start: bytes, line: int, layout: RowLayout
) -> Table | None:
    """The quick way, for lines that are all as the owner writes them."""
    if not start[:1].isdigit():  # Polars would skip empty lines here, and unpack what looks packed.
        return None
    schema: dict[str, type[pl.DataType]] = {"time": layout.time_type, "watts": pl.Float32}
    schema |= {str(number): pl.Float32 for number in range(layout.further_numbers)}
    with suppress(*POLARS_FAILURES):
        frame = pl.read_csv(
            lines, has_header=False, separator=layout.separator, quote_char=None, schema=schema
        )
        if not any(column.has_nulls() for column in frame):
            return Table(source, [frame["time"], frame["watts"]], first_line=line)
    return None


def _messy_table(source: str, chunk: bytes, line: int, layout: RowLayout) -> Table:
    try:
        text = chunk.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise refusal(f"{source}, line {line}", "is not UTF-8 text; save the file as UTF-8") from None
    lines = pl.Series([text]).str.split("\n").explode()
    table = Table(source, [as_text(lines)], first_line=line)
    table.reject(lines.str.len_bytes() > MAX_LINE_BYTES, lines, _too_long(layout))
    table = table.without(table.columns[0].is_null())
    (lines,) = table.columns
    time, watts = lines.str.extract_groups(layout.pattern).struct.unnest()
    table.reject(
        time.is_null(),
        lines,
        f"is not {layout.described}; if the file was cut short, copy it again or remove the line",
    )
    return Table(source, [time.alias("time"), watts.alias("watts")], line, original_rows=table.original_rows)
