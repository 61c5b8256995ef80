"""What a route is given: who is calling, and the way to a home's rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Path, Request
from sqlalchemy.orm import Session

from upandabout.service.access import Caller, note_look
from upandabout.service.context import Context
from upandabout.service.store.homes import Feed, Home
from upandabout.service.store.incidents import Contact, Incident
from upandabout.web.errors import no_such

LARGEST_ID = 2**53 - 1
PathId = Annotated[int, Path(ge=1, le=LARGEST_ID)]
_Row = TypeVar("_Row", Contact, Feed, Incident)


@dataclass(frozen=True)
class _Call:
    context: Context
    caller: Caller

    @property
    def actor(self) -> str:
        return self.caller.name

    @property
    def now(self) -> int:
        return self.context.now()

    @contextmanager
    def looking_at(self, home_id: int) -> Iterator[tuple[Session, Home]]:
        note_look(self.context, self.actor, home_id)
        with self.context.store.read() as session:
            yield session, _home(session, home_id)

    @contextmanager
    def changing(self, home_id: int) -> Iterator[tuple[Session, Home]]:
        with self.context.store.write() as session:
            yield session, _home(session, home_id)

    def home(self, home_id: int) -> Home:
        with self.context.store.read() as session:
            return _home(session, home_id)


async def _call(request: Request) -> _Call:
    """Async only to spare a thread."""
    return _Call(request.app.state.context, request.state.caller)


Call = Annotated[_Call, Depends(_call)]


def _home(session: Session, home_id: int) -> Home:
    if (home := session.get(Home, home_id)) is None:
        raise no_such("home")
    return home


def row_of(session: Session, home: Home, table: type[_Row], row_id: int) -> _Row:
    row = session.get(table, row_id)
    if row is None or row.home_id != home.id:
        raise no_such(table.__name__.lower())
    return row
