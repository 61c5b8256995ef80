"""The outbox, and the links that its messages carry."""

from typing import Literal

from sqlalchemy import ForeignKey, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from upandabout.service.store.columns import NEVER_REUSE_IDS, Base, Id, Json, OfHome

Delivery = Literal["waiting", "sent", "failed", "cancelled"]


class Message(Base):
    __tablename__ = "messages"
    __table_args__ = (Index(None, "home_id"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    home_id: Mapped[OfHome]
    contact_id: Mapped[int | None] = mapped_column(ForeignKey("contacts.id", ondelete="SET NULL"), index=True)
    incident_id: Mapped[int | None] = mapped_column(
        ForeignKey("incidents.id", ondelete="CASCADE"), index=True
    )
    asks_for_answer: Mapped[bool]
    """The sender then adds how this contact can acknowledge."""
    title: Mapped[str]
    body: Mapped[str]
    created_at: Mapped[int]
    expires_at: Mapped[int]
    """After which it is no longer worth sending."""
    delivery: Mapped[Delivery] = mapped_column(Text, default="waiting")
    attempts: Mapped[int] = mapped_column(default=0)
    """Those that failed."""
    next_attempt_at: Mapped[int | None] = mapped_column(index=True)
    sent_at: Mapped[int | None]
    problem: Mapped[str | None]
    """Which addresses failed at the last attempt and why, with no secret in it. A sent one can have some."""
    dead_servers: Mapped[tuple[str, ...]] = mapped_column(Json(tuple[str, ...]), default=())
    """Those that were down at the last attempt, as `Route.server`."""


class Link(Base):
    """Lets one contact acknowledge one incident."""

    __tablename__ = "links"

    digest: Mapped[str] = mapped_column(primary_key=True)
    incident_id: Mapped[int] = mapped_column(ForeignKey("incidents.id", ondelete="CASCADE"), index=True)
    contact_id: Mapped[int] = mapped_column(ForeignKey("contacts.id", ondelete="CASCADE"), index=True)
    expires_at: Mapped[int]
