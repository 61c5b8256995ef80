"""An administrator's changes to homes and to the service, each with its audit entry."""

from collections.abc import Mapping
from dataclasses import replace

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from upandabout.model.errors import InputError
from upandabout.model.settings import Settings
from upandabout.readers.refusals import MAX_HOMES
from upandabout.service.audit import audit
from upandabout.service.changes import revised
from upandabout.service.home_settings import settings_with
from upandabout.service.homes import add_home, change_settings, judge_again
from upandabout.service.incidents.away import set_away
from upandabout.service.installation import installation
from upandabout.service.options import Care, ServiceOptions
from upandabout.service.store.homes import Home

Changes = Mapping[str, object]


def create_home(session: Session, now: int, actor: str, name: str, settings: Changes, care: Changes) -> Home:
    if session.execute(select(func.count(Home.id))).scalar_one() >= MAX_HOMES:
        raise InputError(f"one service watches at most {MAX_HOMES:,} homes; erase one, or start another")
    wanted = settings_with(None, settings)
    home = add_home(session, now, name, replace(wanted, away=()), revised(Care(), care, "care"))
    audit(session, now, actor, "added a home", home.id)
    _apply(session, now, home, actor, wanted)
    return home


def change_home(
    session: Session, now: int, home: Home, actor: str, name: str | None, settings: Changes, care: Changes
) -> None:
    if name is not None and name != home.name:
        home.name = name
        audit(session, now, actor, "renamed the home", home.id)
    if settings and (changed := settings_with(home.settings, settings)) != home.settings:
        audit(session, now, actor, "changed the settings", home.id, _differing(home.settings, changed))
        _apply(session, now, home, actor, changed)
    if (cared := revised(home.care, care, "care")) != home.care:
        audit(session, now, actor, "changed the care", home.id, _differing(home.care, cared))
        home.care = cared
        judge_again(home)


def _apply(session: Session, now: int, home: Home, actor: str, settings: Settings) -> None:
    """A new away period that is not yet over has away mode's limits, and is announced."""
    coming = [
        period
        for period in settings.away
        if period not in home.settings.away and period.bounds(settings.zone)[1] > now
    ]
    others = tuple(period for period in settings.away if period not in coming)
    change_settings(session, home, replace(settings, away=others))
    for period in coming:
        set_away(session, now, home, actor, period)


def change_options(session: Session, now: int, actor: str, changes: Changes) -> ServiceOptions:
    row = installation(session)
    if (options := revised(row.options, changes, "options")) != row.options:
        audit(session, now, actor, "changed the options", detail=_differing(row.options, options))
        row.options = options
    return options


def _differing(before: object, after: object) -> str:
    """The keys alone, since a value may be a secret."""
    return ", ".join(key for key, value in vars(after).items() if value != vars(before)[key])
