"""The tables of contacts and incidents."""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from upandabout.model.findings import AlertKind
from upandabout.service.store.columns import NEVER_REUSE_IDS, Base, Id, Json, OfHome

IncidentKind = AlertKind | Literal["test"]
Closure = Literal["cleared", "withdrawn", "outcome", "away", "answered", "expired"]
"""The last two are a test's."""
Outcome = Literal["well", "helped", "away", "false_alarm", "equipment_fault"]


@dataclass(frozen=True)
class Words:
    title: str
    body: str


@dataclass(frozen=True)
class FollowUp:
    """News for whoever turns out to have got a message that was cancelled while on its way."""

    message_ids: tuple[int, ...]
    words: Words
    to_resident: Words
    until: int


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
    __table_args__ = (
        Index(None, "home_id", "closed_at"),
        Index(None, "home_id", "alert_is_open"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[Id]
    home_id: Mapped[OfHome]
    kind: Mapped[IncidentKind] = mapped_column(Text)
    channel: Mapped[str | None]
    raised_at: Mapped[int]
    """Its alert's."""
    opened_at: Mapped[int]
    message: Mapped[str]
    alert_is_open: Mapped[bool] = mapped_column(default=False)
    """It stands for an alert that has not ended, even if an outcome or away mode has closed it."""
    alert_is_recorded: Mapped[bool] = mapped_column(default=False)
    """False for one that the monitor raised about itself, which has no `RaisedAlert`."""
    next_step_at: Mapped[int | None] = mapped_column(index=True)
    asked: Mapped[tuple[int, ...]] = mapped_column(Json(tuple[int, ...]), default=())
    """The contacts who have had their turn in this round of the chain."""
    also_told: Mapped[tuple[int, ...]] = mapped_column(Json(tuple[int, ...]), default=())
    """The contacts who heard of it when another incident closed, and so must hear of its end."""
    asked_at: Mapped[int | None]
    awaited_message_id: Mapped[int | None] = mapped_column(index=True)
    """If it fails, the chain moves on."""
    follow_up: Mapped[FollowUp | None] = mapped_column(Json(FollowUp))
    follow_up_at: Mapped[int | None] = mapped_column(index=True)
    hurried_at: Mapped[int | None]
    """When the resident last wrote something that was not good news."""
    acknowledged_at: Mapped[int | None]
    """None again once the incident has come back."""
    acknowledged_by: Mapped[str | None]
    """The last to do so, even after it has come back."""
    acknowledged_by_contact: Mapped[int | None]
    closed_at: Mapped[int | None]
    closure: Mapped[Closure | None] = mapped_column(Text)
    outcome: Mapped[Outcome | None] = mapped_column(Text)
    note: Mapped[str | None]
