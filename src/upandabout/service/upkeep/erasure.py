"""Removes every row of a home. Once begun, it is finished even if the monitor is killed meanwhile."""

import time
from collections.abc import Iterator

from sqlalchemy import delete

from upandabout.model.errors import InputError
from upandabout.model.spans import FOREVER
from upandabout.service.audit import audit
from upandabout.service.context import Context
from upandabout.service.store.database import Store
from upandabout.service.store.homes import Arrival, Block, Channel, Home, JudgedDay
from upandabout.service.store.tables import METADATA
from upandabout.service.upkeep import BETWEEN_TURNS_S
from upandabout.service.upkeep.deleting import empty_journal, turns_deleting

_BULKY = (Arrival, Block, JudgedDay)
_TRIES_AT_JOURNAL = 10


def erase_home(context: Context, home_id: int, actor: str) -> None:
    _cut_off(context, home_id, actor)
    for _ in turns_erasing(context.store, home_id):
        time.sleep(BETWEEN_TURNS_S)
    for _ in range(_TRIES_AT_JOURNAL):
        if empty_journal(context.store):
            return
        time.sleep(10 * BETWEEN_TURNS_S)


def _cut_off(context: Context, home_id: int, actor: str) -> None:
    """In one turn it loses its name, feeds, tokens and contacts, so that nobody is told of its silence."""
    with context.store.write() as session:
        if (home := session.get(Home, home_id)) is None:
            raise InputError("there is no such home")
        if home.is_being_erased:
            return
        bulky = {table.__tablename__ for table in (*_BULKY, Channel)}
        for table in reversed(METADATA.sorted_tables):
            if "home_id" in table.c and table.name not in bulky:
                session.execute(delete(table).where(table.c.home_id == home_id))
        home.name, home.is_being_erased, home.outlook, home.deadline = "(being erased)", True, None, None
        home.revision, home.due_at = home.revision + 1, FOREVER
        audit(session, context.now(), actor, "erased a home", detail=f"home {home_id}")


def turns_erasing(store: Store, home_id: int) -> Iterator[None]:
    """The rest of a home that has been cut off."""
    for table in _BULKY:
        yield from turns_deleting(store, table, table.home_id == home_id)
    with store.write() as session:
        session.execute(delete(Home).where(Home.id == home_id))
