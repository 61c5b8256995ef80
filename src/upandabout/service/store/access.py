"""The tables of who may do what, who did what, and the service's own options."""

from typing import Literal

from sqlalchemy import ForeignKey, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from upandabout.service.options import ServiceOptions
from upandabout.service.store.columns import NEVER_REUSE_IDS, Base, Id, Json

TokenRole = Literal["administrator", "carer", "viewer", "feed"]


class Token(Base):
    __tablename__ = "tokens"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    digest: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    role: Mapped[TokenRole] = mapped_column(Text)
    home_id: Mapped[int | None] = mapped_column(ForeignKey("homes.id", ondelete="CASCADE"), index=True)
    """None for an administrator's."""
    created_at: Mapped[int]


class AuditEntry(Base):
    __tablename__ = "audit"
    __table_args__ = (Index(None, "home_id", "at"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    at: Mapped[int]
    actor: Mapped[str]
    action: Mapped[str]
    home_id: Mapped[int | None] = mapped_column(ForeignKey("homes.id", ondelete="CASCADE"))
    detail: Mapped[str]


class Installation(Base):
    """One row."""

    __tablename__ = "installation"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    options: Mapped[ServiceOptions] = mapped_column(Json(ServiceOptions))
    telegram_offset: Mapped[int] = mapped_column(default=0)
    """Of the next update to ask the bot for."""
    telegram_bot: Mapped[str | None]
    """Whose offset that is."""
