"""Homes, and how each stands."""

from typing import Annotated, Any

from fastapi.responses import StreamingResponse
from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from upandabout.model.settings import Role, Settings
from upandabout.service import administration
from upandabout.service.access import note_look
from upandabout.service.audit import audit
from upandabout.service.cautions import home_cautions
from upandabout.service.changes import Name
from upandabout.service.context import Context
from upandabout.service.incidents.actions import open_incidents
from upandabout.service.options import Care
from upandabout.service.status import LiveSituation, status_of
from upandabout.service.store import homes as rows
from upandabout.service.upkeep import erasure, export
from upandabout.web.api.incidents import Incident, shown_incident
from upandabout.web.calls import Call, PathId
from upandabout.web.roles import READERS, api_router
from upandabout.web.shapes import Answer, Moment, Page, Paging, Sent, changes_to, laid_out_as

router = api_router("homes", prefix="/homes")
_ZIP: dict[str, Any] = {"content": {"application/zip": {"schema": {"type": "string", "format": "binary"}}}}


class NewHome(Sent):
    name: Name
    settings: Annotated[dict[str, Any], laid_out_as(Settings)]
    care: Annotated[dict[str, Any], laid_out_as(Care)] = Field(default_factory=dict)


class HomeChanges(Sent):
    name: Name | None = None
    settings: Annotated[dict[str, Any], changes_to(Settings)] = Field(default_factory=dict)
    care: Annotated[dict[str, Any], changes_to(Care)] = Field(default_factory=dict)


class Status(Answer):
    situation: LiveSituation
    """`cannot_see` as well when the last judgement is old."""
    summary: str
    as_of: Moment | None
    last_sign_at: Moment | None
    last_sign_channel: str | None
    deadline: Moment | None
    """When an alert follows if nobody is seen."""
    away_until: Moment | None


class Channel(Answer):
    name: str
    role: Role | None
    role_reason: str
    heard_at: Moment | None
    unseen_because: str | None


class Outlook(Answer):
    """From the last judgement, at the status's `as_of`."""

    typical_hours_to_alert: float | None
    worst_hours_to_alert: float | None
    learning_days_left: int
    advice: list[str]
    channels: list[Channel]


class ListedHome(Answer):
    id: int
    name: str
    status: Status


class Home(ListedHome):
    created_at: Moment
    outlook: Outlook | None
    open_incidents: list[Incident]
    cautions: list[str]
    """What might keep an alert from reaching anybody."""
    settings: Settings
    care: Care


def _listed(home: rows.Home, now: int) -> ListedHome:
    return ListedHome(id=home.id, name=home.name, status=Status.of(status_of(home, now), home.settings.zone))


def _in_full(context: Context, session: Session, home: rows.Home) -> Home:
    zone, outlook = home.settings.zone, home.outlook
    return Home.of(
        home,
        zone,
        status=_listed(home, context.now()).status,
        outlook=outlook
        and Outlook.of(outlook, zone, channels=[Channel.of(own, zone) for own in outlook.channels]),
        open_incidents=[shown_incident(incident, home) for incident in open_incidents(session, home.id)],
        cautions=home_cautions(context, session, home),
    )


@router.get("", summary="List the homes that this token may see", openapi_extra=READERS)
def list_homes(call: Call, paging: Paging) -> Page[ListedHome]:
    homes, own = select(rows.Home).order_by(rows.Home.id), call.caller.home_id
    if call.caller.role != "administrator":
        homes = homes.where(rows.Home.id == own)
    note_look(call.context, call.actor, own, "looked" if own else "listed the homes")
    with call.context.store.read() as session:
        return paging.page(session, homes, lambda home: _listed(home, call.now))


@router.post("", summary="Add a home", status_code=201)
def add_home(call: Call, new: NewHome) -> Home:
    """`settings` has the keys of `home.toml`, and needs `timezone`."""
    with call.context.store.write() as session:
        home = administration.create_home(session, call.now, call.actor, new.name, new.settings, new.care)
        return _in_full(call.context, session, home)


@router.get("/{home_id}", summary="Read a home", openapi_extra=READERS)
def read_home(home_id: PathId, call: Call) -> Home:
    with call.looking_at(home_id) as (session, home):
        return _in_full(call.context, session, home)


@router.patch("/{home_id}", summary="Change a home's name, settings or care")
def change_home(home_id: PathId, call: Call, changes: HomeChanges) -> Home:
    """Objects are merged, a list is replaced whole, and null puts a value back to its default."""
    with call.changing(home_id) as (session, home):
        administration.change_home(
            session, call.now, home, call.actor, changes.name, changes.settings, changes.care
        )
        return _in_full(call.context, session, home)


@router.delete("/{home_id}", summary="Erase a home and all that is known of it", status_code=204)
def erase_home(home_id: PathId, call: Call) -> None:
    erasure.erase_home(call.context, call.home(home_id).id, call.actor)


@router.get(
    "/{home_id}/export",
    summary="Export a home as a zip",
    response_class=StreamingResponse,
    responses={200: _ZIP},
)
def export_home(home_id: PathId, call: Call) -> StreamingResponse:
    with call.changing(home_id) as (session, _):
        audit(session, call.now, call.actor, "exported the home", home_id)
    return StreamingResponse(
        export.export_home(call.context.store, home_id),
        media_type="application/zip",
        headers={"Content-Disposition": f'attachment; filename="home-{home_id}.zip"'},
    )
