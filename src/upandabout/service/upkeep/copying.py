"""Copies tables between any two databases, as they are stored and of whichever release."""

from collections.abc import Iterable

from alembic.runtime.migration import MigrationContext
from sqlalchemy import Connection, MetaData, Table, column, delete, func, insert, select, table

_ROWS_AT_ONCE = 200
_SQLITE_SEQUENCES = table("sqlite_sequence", column("name"), column("seq"))
_NOT_DATA = ("alembic_version", "checksum")


def revision_of(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def tables_of(connection: Connection, only: Iterable[str] | None = None) -> list[Table]:
    """Each after those that it refers to."""
    metadata = MetaData()
    metadata.reflect(connection, only=None if only is None else list(only))
    return [own for own in metadata.sorted_tables if own.name not in _NOT_DATA]


def copy_tables(source: Connection, target: Connection, names: list[str]) -> int:
    """Into empty tables of the same revision. Gives the number of homes."""
    sources = {own.name: own for own in tables_of(source, names)}
    for own in tables_of(target, names):
        rows = source.execute(select(sources[own.name]).execution_options(yield_per=_ROWS_AT_ONCE))
        for some in rows.mappings().partitions():
            target.execute(insert(own), list(map(dict, some)))
        if "id" in own.c and (last := _last_id(source, own.name)):
            _set_last_id(target, own.name, last)
    return source.scalar(select(func.count()).select_from(sources["homes"])) or 0


def _last_id(connection: Connection, name: str) -> int:
    """Even that of a row which is gone, so that no home or incident takes an old one's number."""
    if connection.dialect.name == "sqlite":
        query = select(_SQLITE_SEQUENCES.c.seq).where(_SQLITE_SEQUENCES.c.name == name)
    else:
        query = select(func.pg_sequence_last_value(func.pg_get_serial_sequence(name, "id")))
    return int(connection.scalar(query) or 0)


def _set_last_id(connection: Connection, name: str, last: int) -> None:
    if connection.dialect.name == "sqlite":
        connection.execute(delete(_SQLITE_SEQUENCES).where(_SQLITE_SEQUENCES.c.name == name))
        connection.execute(insert(_SQLITE_SEQUENCES).values(name=name, seq=last))
    else:
        connection.execute(select(func.setval(func.pg_get_serial_sequence(name, "id"), last)))
