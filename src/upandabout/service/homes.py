"""Adding a home, and changing what the engine is told of it."""

from dataclasses import replace

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from upandabout.model.errors import InputError
from upandabout.model.settings import Settings
from upandabout.service.options import Care
from upandabout.service.store.homes import EarlierSettings, Home, SavedState


def add_home(session: Session, now: int, name: str, settings: Settings, care: Care | None = None) -> Home:
    _require_live_method(settings)
    session.add(home := Home(name=name, created_at=now, settings=settings, care=care or Care()))
    session.flush()
    return home


def judge_again(home: Home) -> None:
    """At once, and setting aside a judgement that is under way."""
    home.revision += 1
    home.due_at = 0


def change_settings(session: Session, home: Home, settings: Settings) -> None:
    """They apply from the last midnight. A new time zone replays the home from its start."""
    _require_live_method(settings)
    if settings.timezone != home.settings.timezone:
        if home.expired_before is not None:
            raise InputError("the time zone cannot change once readings have expired; add a new home")
        session.execute(delete(SavedState).where(SavedState.home_id == home.id))
    _remember_settings(session, home, settings)
    home.settings = settings
    judge_again(home)


def _remember_settings(session: Session, home: Home, coming: Settings) -> None:
    saved = select(func.min(SavedState.at), func.max(SavedState.at)).where(SavedState.home_id == home.id)
    oldest, latest = session.execute(saved).one()
    kept = tuple(earlier for earlier in home.earlier_settings if oldest and earlier.until > oldest)
    differs = replace(coming, away=home.settings.away) != home.settings
    if differs and latest and (not kept or kept[-1].until < latest):
        kept = (*kept, EarlierSettings(latest, replace(home.settings, away=())))
    home.earlier_settings = kept


def _require_live_method(settings: Settings) -> None:
    if settings.method != "default":
        raise InputError(f"the method {settings.method} scores finished recordings only; leave method out")
