"""An administrator's changes to homes and to the service, each with its audit entry."""

from collections.abc import Mapping

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from upandabout.model.errors import InputError
from upandabout.readers.refusals import MAX_HOMES
from upandabout.service.audit import audit
from upandabout.service.changes import revised
from upandabout.service.home_settings import settings_with
from upandabout.service.homes import add_home, change_settings, judge_again
from upandabout.service.installation import installation
from upandabout.service.options import Care, ServiceOptions
from upandabout.service.store.homes import Home

Changes = Mapping[str, object]


def create_home(session: Session, now: int, actor: str, name: str, settings: Changes, care: Changes) -> Home:
    if session.execute(select(func.count(Home.id))).scalar_one() >= MAX_HOMES:
        raise InputError(f"one service watches at most {MAX_HOMES:,} homes; erase one, or start another")
    home = add_home(session, now, name, settings_with(None, settings), revised(Care(), care, "care"))
    audit(session, now, actor, "added a home", home.id)
    return home


def change_home(
    session: Session, now: int, home: Home, actor: str, name: str | None, settings: Changes, care: Changes
) -> None:
    if name is not None and name != home.name:
        home.name = name
        audit(session, now, actor, "renamed the home", home.id)
    if settings and (changed := settings_with(home.settings, settings)) != home.settings:
        audit(session, now, actor, "changed the settings", home.id, _differing(home.settings, changed))
        change_settings(session, home, changed)
    if (cared := revised(home.care, care, "care")) != home.care:
        audit(session, now, actor, "changed the care", home.id, _differing(home.care, cared))
        home.care = cared
        judge_again(home)


def change_options(session: Session, now: int, actor: str, changes: Changes) -> ServiceOptions:
    row = installation(session)
    if (options := revised(row.options, changes, "options")) != row.options:
        audit(session, now, actor, "changed the options", detail=_differing(row.options, options))
        row.options = options
    return options


def _differing(before: object, after: object) -> str:
    """The keys alone, since a value may be a secret."""
    return ", ".join(key for key, value in vars(after).items() if value != vars(before)[key])
