"""Run by Alembic, on the connection that `schema.py` gives it."""

from typing import Any, Literal

from alembic import context

from upandabout.service.store.columns import Json
from upandabout.service.store.tables import METADATA


def _as_stored(kind: str, item: Any, _: object) -> str | Literal[False]:
    """A migration names the column's own type, and none of our classes."""
    return "sa.Text()" if kind == "type" and isinstance(item, Json) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=METADATA,
    render_item=_as_stored,
)
context.run_migrations()
