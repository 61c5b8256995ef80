"""Runs the monitor's jobs and its API in one process."""

import gc
import ipaddress
import logging
import signal
import socket
import sys
import time
from pathlib import Path

import uvicorn
from sqlalchemy import select

from upandabout.model.errors import InputError
from upandabout.service.context import Context
from upandabout.service.logs import start_logging
from upandabout.service.monitor import running_jobs
from upandabout.service.store.access import Token
from upandabout.service.store.database import Store, StoreUnavailableError
from upandabout.service.store.schema import bring_up_to_date
from upandabout.service.store.sole_use import sole_use
from upandabout.web.app import create_app

_log = logging.getLogger(__name__)
_WAIT_FOR_DATABASE_S = 30


def serve_until_stopped(store: Store, data: Path, host: str, port: int) -> None:
    start_logging()
    # Uvicorn raises the signal again once it has stopped, and the jobs must still wind down.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(0))
    signal.signal(signal.SIGINT, lambda number, frame: sys.exit(0))
    _await_database(store)
    with sole_use(store, data), _listener(host, port) as listener:
        bring_up_to_date(store)
        context = Context(store)
        config = uvicorn.Config(
            create_app(context, data),
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=5,
        )
        with running_jobs(context):
            _announce(store, data, listener)
            gc.freeze()
            uvicorn.Server(config).run([listener])


def _await_database(store: Store) -> None:
    """After a power cut, the database server may be starting too."""
    for attempt in range(0 if store.is_sqlite else _WAIT_FOR_DATABASE_S):
        try:
            with store.read() as session:
                session.execute(select(1))
            return
        except StoreUnavailableError as error:
            if not attempt:
                _log.warning("%s; trying again for half a minute", error)
            time.sleep(1)


def _listener(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host or "127.0.0.1", port), family=family, backlog=1024)
    except (OSError, TypeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise InputError(
            f"cannot listen on {host} port {port}: {reason}; give another --host or --port"
        ) from None
    # Connections inherit it. Without it, each answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _announce(store: Store, data: Path, listener: socket.socket) -> None:
    address, port = listener.getsockname()[:2]
    kept_in = data if store.is_sqlite else "PostgreSQL"
    _log.info("listening on %s port %d; the data is in %s", address, port, kept_in)
    if not ipaddress.ip_address(address).is_loopback:
        _log.warning("other computers can connect, and the API is not encrypted; put HTTPS in front of it")
    with store.read() as session:
        if session.scalar(select(Token.id).where(Token.role == "administrator").limit(1)) is None:
            _log.info(
                "nobody can use the API yet; run `upandabout token` with the same --data and --database"
            )
