"""What is held about a home besides its readings, less every secret."""

import datetime as dt
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json
from sqlalchemy import select, tuple_

from upandabout.service.feeds.kinds import config_of
from upandabout.service.messages.addresses import shown_address
from upandabout.service.store.access import AuditEntry, Token
from upandabout.service.store.database import Store
from upandabout.service.store.homes import Channel, Feed, Home, JudgedDay, RaisedAlert, SavedState
from upandabout.service.store.incidents import Contact, Incident
from upandabout.service.store.messages import Message
from upandabout.service.upkeep.spreadsheets import csv_lines

_ROWS_AT_ONCE = 200
_MOMENTS = ("_at", "_since", "_before")


def _shown_feed(feed: Feed) -> object:
    try:
        return config_of(feed).shown()
    except ValidationError:
        return None


TABLES: dict[Any, Mapping[str, Callable[[Any], object] | None]] = {
    Channel: {},
    JudgedDay: {},
    RaisedAlert: {},
    Incident: {},
    Contact: {"addresses": lambda contact: list(map(shown_address, contact.addresses))},
    Message: {"dead_servers": None},
    Feed: {"config": _shown_feed, "memory": None},
    Token: {"digest": None},
    AuditEntry: {},
}
"""Each with the columns that may hold a secret: how to show one without it, or None to leave it out."""


def record_files(store: Store, home: Home) -> Iterator[tuple[str, Iterator[bytes]]]:
    described = {name: _plain(name, getattr(home, name)) for name in _columns(Home)}
    yield "home.json", iter([to_json(described, indent=2)])
    for table, secrets in TABLES.items():
        yield f"{table.__tablename__}.csv", _table(store, home.id, table, secrets)
    with store.read() as session:
        saved = session.scalars(select(SavedState).where(SavedState.home_id == home.id)).all()
    for own in saved:
        date = dt.datetime.fromtimestamp(own.at, home.settings.zone).date()
        yield f"learnt/{date}.json.gz", iter([own.state])


def _columns(table: Any) -> list[str]:
    return [column.name for column in table.__table__.columns if column.name != "home_id"]


def _plain(name: str, value: object) -> object:
    if isinstance(value, int) and (name in ("at", "deadline") or name.endswith(_MOMENTS)):
        return f"{dt.datetime.fromtimestamp(value, dt.UTC):%Y-%m-%dT%H:%M:%SZ}"
    return value


def _cell(value: object) -> object:
    return value if isinstance(value, str | int | dt.date | None) else to_json(value).decode()


def _table(
    store: Store, home_id: int, table: Any, secrets: Mapping[str, Callable[[Any], object] | None]
) -> Iterator[bytes]:
    shown = {name: secrets.get(name) for name in _columns(table) if secrets.get(name, True)}
    yield csv_lines([list(shown)])
    key = list(table.__table__.primary_key)
    page = first_page = select(table).where(table.home_id == home_id).order_by(*key).limit(_ROWS_AT_ONCE)
    while True:
        with store.read() as session:
            rows = session.scalars(page).all()
        if not rows:
            return
        yield csv_lines(
            [_cell(show(row) if show else _plain(name, getattr(row, name))) for name, show in shown.items()]
            for row in rows
        )
        page = first_page.where(tuple_(*key) > tuple(getattr(rows[-1], column.name) for column in key))
