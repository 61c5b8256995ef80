"""The tables of contacts and incidents."""

from typing import Literal

from sqlalchemy import Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from upandabout.model.findings import AlertKind
from upandabout.service.store.columns import NEVER_REUSE_IDS, Base, Id, Json, OfHome

IncidentKind = AlertKind | Literal["test"]
Closure = Literal["cleared", "withdrawn", "outcome", "away"]


class Contact(Base):
    __tablename__ = "contacts"
    __table_args__ = (Index(None, "home_id"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    home_id: Mapped[OfHome]
    position: Mapped[int]
    """In the chain, lowest first."""
    name: Mapped[str]
    addresses: Mapped[tuple[str, ...]] = mapped_column(Json(tuple[str, ...]), default=())
    """Apprise URLs, which hold secrets."""
    telegram_id: Mapped[int | None] = mapped_column(index=True)
    """Their private chat with the service's bot, for messages and for replies."""
    is_resident: Mapped[bool] = mapped_column(default=False)
    morning_message: Mapped[bool] = mapped_column(default=True)


class Incident(Base):
    __tablename__ = "incidents"
    __table_args__ = (Index(None, "home_id", "closed_at"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    home_id: Mapped[OfHome]
    kind: Mapped[IncidentKind] = mapped_column(Text)
    channel: Mapped[str | None]
    raised_at: Mapped[int]
    """Its alert's."""
    opened_at: Mapped[int]
    message: Mapped[str]
    next_step_at: Mapped[int | None] = mapped_column(index=True)
    acknowledged_at: Mapped[int | None]
    acknowledged_by: Mapped[str | None]
    closed_at: Mapped[int | None]
    closure: Mapped[Closure | None] = mapped_column(Text)
    outcome: Mapped[str | None]
    note: Mapped[str | None]
