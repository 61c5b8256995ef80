"""Keeps a large home's finished channels compressed, so that it is never in memory whole."""

import tempfile
import threading
import weakref
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from upandabout.model.arrays import Floats, Times
from upandabout.model.readings import Series
from upandabout.readers.refusals import refusal

_ROWS_PER_PIECE = 65_536
_BYTES_IN_MEMORY = 64 * 1024**2


class _Piece(NamedTuple):
    first: int
    offset: int
    size: int


class Store:
    """Beyond a point it is a file with no name, gone with the process: readings show when a home is empty."""

    def __init__(self, place: str) -> None:
        self._place, self._size, self._lock = place, 0, threading.Lock()
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        self.latest_whole: dict[_Piece, Series] = {}
        """At most one series, by its first piece, so that going through a home's channels takes no more."""
        weakref.finalize(self, _discard, self._file)

    def packed(self, series: Series) -> "PackedSeries":
        """Of watts at instants, and at least one."""
        rows = (slice(row, row + _ROWS_PER_PIECE) for row in range(0, series.rows, _ROWS_PER_PIECE))
        pieces = [self._put(series.times[own], series.watts[own]) for own in rows]
        return PackedSeries(self, pieces, series.rows, int(series.times[-1]))

    def _put(self, times: Times, watts: Floats) -> _Piece:
        steps = np.diff(times, prepend=times[0])
        frame = pl.DataFrame({"steps": steps.astype(np.min_scalar_type(steps.max())), "watts": watts})
        content = frame.write_ipc(None, compression="zstd").getvalue()
        try:
            with self._lock:
                self._file.seek(offset := self._size)
                self._size += self._file.write(content)
                self._file.flush()
        except OSError as error:
            raise refusal(
                self._place,
                f"is too large for memory, and its temporary file cannot be written ({error.strerror}); "
                "free some space, or set TMPDIR to a folder on a disk that has it",
            ) from None
        return _Piece(int(times[0]), offset, len(content))

    def unpacked(self, piece: _Piece) -> Series:
        with self._lock:
            self._file.seek(piece.offset)
            steps, watts = pl.read_ipc(self._file.read(piece.size))
        return Series(piece.first + np.cumsum(steps.to_numpy(), dtype=np.int64), watts.to_numpy())


def _discard(file: "tempfile.SpooledTemporaryFile[bytes]") -> None:
    with suppress(OSError):  # What a full disk would not take is no longer wanted.
        file.close()


class PackedSeries(Series):
    """`known_within` unpacks only what it needs. Asking for `times` or `watts` unpacks it all."""

    def __init__(self, store: Store, pieces: list[_Piece], rows: int, last: int) -> None:
        self._store, self._pieces, self._rows, self._last = store, pieces, rows, last
        self._firsts = np.array([piece.first for piece in pieces])
        self._latest: dict[_Piece, Series] = {}

    @property
    def times(self) -> Times:
        return self._whole.times

    @property
    def watts(self) -> Floats:
        return self._whole.watts

    @property
    def rows(self) -> int:
        return self._rows

    def span(self) -> tuple[int, int]:
        return self._pieces[0].first, self._last

    def known_within(self, start: int, end: int) -> Series:
        low = max(int(self._firsts.searchsorted(start, "right")) - 1, 0)
        pieces = self._pieces[low : max(int(self._firsts.searchsorted(end)), low + 1)]
        size = min(len(pieces) * _ROWS_PER_PIECE, self._rows)
        times, watts, filled = np.empty(size, np.int64), np.empty(size, np.float32), 0
        for piece in pieces:
            # One block ends in the piece in which the next begins.
            self._latest = latest = {piece: self._latest.get(piece) or self._store.unpacked(piece)}
            own = latest[piece].known_within(start, end)
            times[filled : filled + own.rows], watts[filled : filled + own.rows] = own.times, own.watts
            filled += own.rows
        return Series(times[:filled], watts[:filled])

    @property
    def _whole(self) -> Series:
        key = self._pieces[0]
        if (whole := self._store.latest_whole.get(key)) is None:
            self._store.latest_whole = {}
            whole = self.known_within(key.first, self._last + 1)
            self._store.latest_whole = {key: whole}
        return whole

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process cannot reach the store."""
        return Series, (self.times, self.watts)
