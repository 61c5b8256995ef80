"""A backup is a SQLite file with the monitor's tables, a mark in its header and a checksum of its rows."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine, event
from sqlalchemy.engine import ExceptionContext

from upandabout.model.errors import InputError
from upandabout.service.upkeep.copying import tables_of

MARK = b"upab"
_MAGIC, _APPLICATION_ID = b"SQLite format 3\0", slice(68, 72)


def is_backup(opening: bytes) -> bool:
    return opening.startswith(_MAGIC) and opening[_APPLICATION_ID] == MARK


@contextmanager
def connected(file: Path, options: str, complaint: str) -> Iterator[Connection]:
    """Any error of this file's is an InputError: the complaint, with the reason in place of `REASON`."""
    address = f"{file.absolute().as_uri()}?{options}"
    engine = create_engine(
        "sqlite://", creator=lambda: sqlite3.connect(address, uri=True), poolclass=NullPool
    )

    @event.listens_for(engine, "handle_error")
    def complain(context: ExceptionContext) -> None:
        if isinstance(error := context.original_exception, sqlite3.Error | UnicodeDecodeError):
            # SQLite's own words may quote a row.
            reason = getattr(error, "sqlite_errorname", "unreadable text")
            raise InputError(complaint.replace("REASON", reason))

    with engine.begin() as connection:
        yield connection


def checksum(connection: Connection) -> str:
    """SQLite itself notices damage only to its structure."""
    digest, quoted = hashlib.sha256(), connection.dialect.identifier_preparer.quote
    names = sorted(table.name for table in tables_of(connection))
    for name in (*names, "alembic_version", "sqlite_sequence"):
        rows = connection.exec_driver_sql(f"SELECT * FROM {quoted(name)} ORDER BY rowid")
        digest.update(ascii([name, *rows.keys()]).encode())
        for row in rows:
            for value in row:
                digest.update(value if isinstance(value, bytes) else f"{value!a},".encode())
    return digest.hexdigest()
