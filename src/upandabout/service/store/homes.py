"""The tables of a home, its readings and what the engine found in them."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Index, PrimaryKeyConstraint, Text
from sqlalchemy.orm import Mapped, mapped_column

from upandabout.model.findings import AlertKind, Day
from upandabout.model.settings import Settings
from upandabout.service.judging.outlook import Outlook
from upandabout.service.options import Care
from upandabout.service.store.columns import NEVER_REUSE_IDS, Base, Id, Json, OfHome


@dataclass(frozen=True)
class EarlierSettings:
    until: int
    """The midnight from which the next apply."""
    settings: Settings


class Home(Base):
    __tablename__ = "homes"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    name: Mapped[str]
    created_at: Mapped[int]
    settings: Mapped[Settings] = mapped_column(Json(Settings))
    """Change them through `service.homes.change_settings`."""
    earlier_settings: Mapped[tuple[EarlierSettings, ...]] = mapped_column(
        Json(tuple[EarlierSettings, ...]), default=()
    )
    """In order, for the days that a late reading has judged again."""
    care: Mapped[Care] = mapped_column(Json(Care), default=Care())
    outlook: Mapped[Outlook | None] = mapped_column(Json(Outlook))
    judged_at: Mapped[int] = mapped_column(default=0)
    due_at: Mapped[int] = mapped_column(default=0, index=True)
    """When to judge it again, even if nothing arrives."""
    deadline: Mapped[int | None]
    """The outlook's, on the monitor's clock. A home past it is judged before any other."""
    revision: Mapped[int] = mapped_column(default=0)
    """Rises when a judgement that is under way would be out of date."""
    failing_since: Mapped[int | None]
    """Set while judging it raises an error."""
    history_at: Mapped[int | None]
    """When readings last came that were over an hour old."""
    expired_before: Mapped[int | None]
    """Set once readings have expired, after which the home cannot be replayed from its start."""
    is_being_erased: Mapped[bool] = mapped_column(default=False)
    """Its readings go in many turns, which `Expiry` finishes after a crash."""
    greeted_on: Mapped[dt.date | None]
    """The day of the last morning message."""
    away_since: Mapped[int | None]
    """When away mode was last set or was seen to begin; None once its end has been told."""


class Channel(Base):
    __tablename__ = "channels"
    __table_args__ = (PrimaryKeyConstraint("home_id", "name"),)

    home_id: Mapped[OfHome]
    name: Mapped[str]
    interval_s: Mapped[int | None]
    """As `Series.interval_s`; None for a list of switch-ons. The first readings settle it."""


class Arrival(Base):
    """Reports that are accepted, and not yet merged into blocks."""

    __tablename__ = "arrivals"
    __table_args__ = (Index(None, "home_id", "id"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    home_id: Mapped[OfHome]
    channel: Mapped[str]
    reports: Mapped[bytes]


class Block(Base):
    """A few hours of one channel's reports, compressed."""

    __tablename__ = "blocks"
    __table_args__ = (PrimaryKeyConstraint("home_id", "start", "channel"),)

    home_id: Mapped[OfHome]
    start: Mapped[int]
    channel: Mapped[str]
    changed_at: Mapped[int]
    rows: Mapped[int]
    reports: Mapped[bytes]


class SavedState(Base):
    """The engine's state at a local midnight."""

    __tablename__ = "saved_states"
    __table_args__ = (PrimaryKeyConstraint("home_id", "at"),)

    home_id: Mapped[OfHome]
    at: Mapped[int]
    state: Mapped[bytes]


class JudgedDay(Base):
    __tablename__ = "days"
    __table_args__ = (PrimaryKeyConstraint("home_id", "date"),)

    home_id: Mapped[OfHome]
    date: Mapped[dt.date]
    day: Mapped[Day] = mapped_column(Json(Day))


class RaisedAlert(Base):
    """As `assess` would give it. Late readings can move or remove it, unlike an incident."""

    __tablename__ = "alerts"
    __table_args__ = (PrimaryKeyConstraint("home_id", "raised_at", "kind", "channel"),)

    home_id: Mapped[OfHome]
    raised_at: Mapped[int]
    kind: Mapped[AlertKind] = mapped_column(Text)
    channel: Mapped[str]
    """Empty for the whole home."""
    cleared_at: Mapped[int | None]
    message: Mapped[str]


class Feed(Base):
    """Its `config` never changes: a new feed takes its place."""

    __tablename__ = "feeds"
    __table_args__ = (Index(None, "home_id"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    home_id: Mapped[OfHome]
    kind: Mapped[str]
    config: Mapped[dict[str, Any]] = mapped_column(Json(dict[str, Any]))
    """Holds secrets."""
    memory: Mapped[dict[str, Any]] = mapped_column(Json(dict[str, Any]), default=dict)
    """What the feed must know after a restart."""
