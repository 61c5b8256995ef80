"""A file's bytes, unpacked if it is gzipped, within the limits on size."""

import codecs
import gzip
import io
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from upandabout.readers import refusals
from upandabout.readers.refusals import refusal

HEAD_BYTES = 65_536
_GZIP = b"\x1f\x8b"


def file_size(path: Path) -> int:
    """The size of a file that is fit to be read."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise refusal(path, "is not an ordinary file; give the path of a saved file")
    return status.st_size


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedIOBase]:
    file_size(path)
    with path.open("rb") as handle:
        if not handle.peek(2).startswith(_GZIP):
            yield handle
            return
        try:
            yield gzip.GzipFile(fileobj=handle)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise refusal(path, "the gzip archive is cut short or damaged; copy or export it again") from None


def file_head(path: Path) -> bytes:
    with opened(path) as handle:
        return handle.read(HEAD_BYTES)


def file_content(path: Path) -> bytes:
    """Polars gets bytes, never a path that it might take for a pattern or a URL."""
    refusals.require_bytes_within_limit(path, file_size(path))
    with opened(path) as handle:
        if not isinstance(handle, gzip.GzipFile):
            return path.read_bytes()
        content = io.BytesIO()
        while block := handle.read(1 << 20):
            content.write(block)
            refusals.require_bytes_within_limit(path, content.tell())
        return content.getvalue()


def decoded(source: str, content: bytes) -> str:
    """UTF-8 text, less a character that is cut short at the end."""
    try:
        return codecs.getincrementaldecoder("utf-8-sig")().decode(content)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise refusal(
            f"{source}, line {line}",
            "is not UTF-8 text; save the file as UTF-8 (in Excel, as 'CSV UTF-8' or xlsx)",
        ) from None
