"""Deletes many rows in short turns, so that no alert waits behind it."""

from collections.abc import Iterator
from contextlib import closing
from sqlite3 import OperationalError, connect

from sqlalchemy import ColumnElement, delete, select, tuple_
from sqlalchemy.orm import Session

from upandabout.service.store.columns import Base
from upandabout.service.store.database import Store

ROWS_AT_ONCE = 250
"""A block of readings may be 100 kB."""
_PATIENCE_WITH_READERS_S = 0.25


def delete_some(session: Session, table: type[Base], *conditions: ColumnElement[bool]) -> int:
    """How many went, in the order of the table's key. If it is `ROWS_AT_ONCE`, more may remain."""
    key = list(table.__mapper__.primary_key)
    some = select(*key).where(*conditions).order_by(*key).limit(ROWS_AT_ONCE)
    return session.connection().execute(delete(table).where(tuple_(*key).in_(some))).rowcount


def turns_deleting(store: Store, table: type[Base], *conditions: ColumnElement[bool]) -> Iterator[None]:
    """Yields after each turn but the last, for the caller to let others have one."""
    while True:
        with store.write() as session:
            if delete_some(session, table, *conditions) < ROWS_AT_ONCE:
                return
        yield


def empty_journal(store: Store) -> bool:
    """SQLite's log keeps old copies of deleted rows. Says whether none remain; a long read can prevent it."""
    if not store.is_sqlite:
        return True
    # Writers wait while this does, so it has a connection of its own with less patience.
    try:
        with closing(connect(store.engine.url.database or "", _PATIENCE_WITH_READERS_S)) as connection:
            return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    except OperationalError:
        return False
