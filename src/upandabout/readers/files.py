"""A file on disk to a table, by what it holds rather than by what it is called."""

import gzip
import io
import stat
import zlib
from pathlib import Path

from upandabout.readers import refusals
from upandabout.readers.csv_text import csv_table
from upandabout.readers.parquet import parquet_table
from upandabout.readers.refusals import refusal
from upandabout.readers.table import Table

_GZIP, _PARQUET, _ZIP = b"\x1f\x8b", b"PAR1", b"PK\x03\x04"


def file_table(path: Path) -> Table:
    content = file_content(path)
    if content.startswith(_PARQUET):
        return parquet_table(str(path), content)
    if content.startswith(_ZIP):
        raise refusal(path, "is a spreadsheet or a zip archive; save it as CSV UTF-8, or unpack it")
    return csv_table(str(path), content)


def file_size(path: Path) -> int:
    """The size of a file that is fit to be read."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise refusal(path, "is not an ordinary file; give the path of a saved file")
    refusals.require_bytes_within_limit(path, status.st_size)
    return status.st_size


def file_content(path: Path) -> bytes:
    """Unpacked, if gzipped. Polars gets bytes, never a path that it might take for a pattern or a URL."""
    file_size(path)
    content = path.read_bytes()
    return _unpacked(path, content) if content.startswith(_GZIP) else content


def _unpacked(path: Path, packed: bytes) -> bytes:
    content = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(packed)) as archive:
            while block := archive.read(1 << 20):
                content.write(block)
                refusals.require_bytes_within_limit(path, content.tell())
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise refusal(path, "the gzip archive is cut short or damaged; copy or export it again") from None
    return content.getvalue()
