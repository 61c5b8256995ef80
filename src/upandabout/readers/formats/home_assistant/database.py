"""An SQLite file that may be in use, or hostile, opened so that nothing is changed or made beside it."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator, Mapping, Set
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from upandabout.readers.refusals import first_line_of, refusal

_MAGIC = b"SQLite format 3\0"
_WAIT_SECONDS = 2
_LONGEST_VALUE = 1 << 20
_STEPS_A_CHECK, _LEAST_STEPS, _STEPS_A_BYTE = 100_000, 30_000_000, 20
"""Reading every row takes about one of SQLite's steps for each byte."""


@contextmanager
def opened_database(file: Path) -> Iterator[sqlite3.Connection]:
    """One view of it, however long the reading takes."""
    real = file.resolve()
    with real.open("rb") as handle:
        header = handle.read(20)
    if not header.startswith(_MAGIC):
        raise refusal(file, "is a compressed database; unpack it first")
    before = real.stat()
    with ExitStack() as stack:
        path, options = _way_in(real, header[18:19] == b"\2", stack)
        try:
            connection = sqlite3.connect(f"{path.as_uri()}?mode=ro{options}", _WAIT_SECONDS, uri=True)
            stack.enter_context(closing(connection))
            _restrain(connection, before.st_size + _size(_beside(real, "-wal")))
            yield connection
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise refusal(file, _explained(error)) from None
    if "immutable" in options and real.stat().st_mtime_ns != before.st_mtime_ns:
        raise refusal(file, "changed while it was being read; try again")


def may_lack_rows(file: Path) -> bool:
    """Whether it keeps its newest rows in a log, and the log is not there."""
    with file.open("rb") as handle:
        return handle.read(20)[18:19] == b"\2" and not _beside(file.resolve(), "-wal").exists()


def _beside(file: Path, ending: str) -> Path:
    return file.with_name(file.name + ending)


def _size(file: Path) -> int:
    return file.stat().st_size if file.is_file() else 0


def _way_in(file: Path, has_log: bool, stack: ExitStack) -> tuple[Path, str]:
    """Even in read-only mode, SQLite would make a missing -wal or -shm file, and write to the latter."""
    log = _beside(file, "-wal")
    if log.is_file() and _size(_beside(file, "-shm")):
        return file, "&readonly_shm=1"
    if _size(log):  # Only the -shm file makes the log readable, so it has to be made somewhere else.
        copy = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "copy.db"
        shutil.copyfile(file, copy)
        shutil.copyfile(log, _beside(copy, "-wal"))
        return copy, ""
    return file, "&immutable=1" if has_log else ""


def _restrain(connection: sqlite3.Connection, size: int) -> None:
    checks = iter(range((_LEAST_STEPS + _STEPS_A_BYTE * size) // _STEPS_A_CHECK))
    connection.set_progress_handler(lambda: next(checks, None) is None, _STEPS_A_CHECK)
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
    connection.text_factory = lambda text: text.decode(errors="replace")
    connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON; BEGIN")


def _explained(error: Exception) -> str:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_PROTOCOL")):
        return "is locked by another program; try again, or give a copy from a backup"
    if name == "SQLITE_INTERRUPT":
        return "takes far more work to read than its size explains; give Home Assistant's own, unaltered file"
    if name.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY")):
        return (
            "cannot be read as it stands; copy it and the files that share its name to a folder of your own"
        )
    return f"is damaged or cut short ({first_line_of(error)}); copy it again with Home Assistant stopped"


def plain_tables(connection: sqlite3.Connection, wanted: Set[str]) -> Mapping[str, set[str]]:
    """The columns of each. A view, a virtual table or a computed column would run the file's own SQL."""
    listed = connection.execute(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0 AND sql LIKE 'CREATE TABLE%'"
    )
    return {
        name: {column[1] for column in connection.execute(f"PRAGMA table_xinfo({name})") if not column[-1]}
        for name in wanted & {name for (name,) in listed}
    }
