"""Every table, for what must cover them all: migrations, backups and exports."""

from upandabout.service.store import access, homes, incidents, messages
from upandabout.service.store.columns import Base

__all__ = ["METADATA", "access", "homes", "incidents", "messages"]

METADATA = Base.metadata
