"""Opens the database, and hands out transactions."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection as SqliteConnection
from threading import Lock

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url
from sqlalchemy.orm import Session

from upandabout.model.errors import InputError

SQLITE_FILE = "upandabout.sqlite"
_PATIENCE_S = 20
_NOTICE_A_DEAD_SERVER = {"connect_timeout": 5, "keepalives_idle": 10, "tcp_user_timeout": 15_000}


class StoreUnavailableError(Exception):
    """The database cannot be used just now. The message holds no secret."""


def database_url(data: Path, given: str | None = None) -> URL:
    """The one given, or else SQLite in the data folder."""
    if not given:
        return URL.create("sqlite", database=str(data / SQLITE_FILE))
    try:
        url = make_url(given)
    except (exc.ArgumentError, ValueError):
        url = None
    if url is None or url.drivername not in ("postgres", "postgresql", "postgresql+psycopg"):
        raise InputError("the database URL will not do; write it as postgresql://USER:PASSWORD@HOST/NAME")
    return url.set(drivername="postgresql+psycopg")


def _sqlite_engine(url: URL) -> Engine:
    # SQLite gives its journals the same permissions.
    Path(url.database or "").touch(0o600)
    engine = create_engine(url, hide_parameters=True, max_overflow=-1, connect_args={"timeout": _PATIENCE_S})

    @event.listens_for(engine, "connect")
    def prepare(connection: SqliteConnection, _: object) -> None:
        connection.isolation_level = None
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        only_reads = connection.get_execution_options().get("only_reads")
        connection.exec_driver_sql("BEGIN" if only_reads else "BEGIN IMMEDIATE")

    return engine


def _postgresql_engine(url: URL) -> Engine:
    try:
        return create_engine(
            url, hide_parameters=True, pool_pre_ping=True, max_overflow=25, connect_args=_NOTICE_A_DEAD_SERVER
        )
    except ImportError:
        raise InputError("PostgreSQL needs its driver; run pip install '.[service,postgresql]'") from None


class Store:
    """Writers take turns, so what a writer has read stays true until it commits. Keep each turn short."""

    def __init__(self, url: URL) -> None:
        self.is_sqlite = url.drivername == "sqlite"
        self.engine = _sqlite_engine(url) if self.is_sqlite else _postgresql_engine(url)
        snapshot = {} if self.is_sqlite else {"isolation_level": "REPEATABLE READ"}
        self._reader = self.engine.execution_options(only_reads=True, **snapshot)
        self._turn = Lock()

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One consistent view. Its rows stay readable afterwards."""
        with outages_named(), Session(self._reader, autoflush=False) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """Commits at the end, durably, or changes nothing. It cannot be nested."""
        if not self._turn.acquire(timeout=_PATIENCE_S):
            raise StoreUnavailableError("the database is busy")
        try:
            with outages_named(), Session(self.engine, expire_on_commit=False) as session, session.begin():
                yield session
        finally:
            self._turn.release()

    def close(self) -> None:
        self.engine.dispose()


@contextmanager
def outages_named() -> Iterator[None]:
    try:
        yield
    except (exc.OperationalError, exc.InterfaceError) as error:
        reason = str(error.orig).partition("\n")[0]
        raise StoreUnavailableError(f"the database cannot be used: {reason}") from None
    except exc.DatabaseError as error:
        if getattr(error.orig, "sqlite_errorname", "") not in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            raise
        raise StoreUnavailableError(f"{SQLITE_FILE} is damaged; move it away and restore a backup") from None
    except exc.TimeoutError:
        raise StoreUnavailableError("the database is busy") from None
