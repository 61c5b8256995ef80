"""Two monitors on one database would send every message twice."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import func, select, text

from upandabout.model.errors import InputError
from upandabout.service.store.database import Store, outages_named

_ADVISORY_KEY = int.from_bytes(b"upandabo")
_PATIENCE_S = 3


@contextmanager
def sole_use(store: Store, data: Path) -> Iterator[None]:
    """The locks go with the process, however it ends."""
    try:
        held = FileLock(data / "monitor.lock", mode=0o600).acquire(timeout=_PATIENCE_S)
    except Timeout:
        raise InputError(f"a monitor is already running on {data}; stop it first") from None
    with held, _advisory_lock(store):
        yield


@contextmanager
def _advisory_lock(store: Store) -> Iterator[None]:
    if store.is_sqlite:
        yield
        return
    with outages_named():
        connection = store.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
    try:
        with outages_named():
            # So that the server soon lets go of the lock of a computer that has lost power.
            connection.execute(text("SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 2"))
            if not connection.scalar(select(func.pg_try_advisory_lock(_ADVISORY_KEY))):
                raise InputError("a monitor is already running on that database; stop it first")
        yield
    finally:
        connection.invalidate()
