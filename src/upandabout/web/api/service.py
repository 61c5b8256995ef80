"""The service as a whole."""

from importlib.metadata import version
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Request, Response
from sqlalchemy import func, select

from upandabout.model.errors import InputError
from upandabout.service import administration
from upandabout.service.audit import audit
from upandabout.service.cautions import service_cautions
from upandabout.service.context import Context
from upandabout.service.installation import service_options
from upandabout.service.messages.heartbeat import beat_once
from upandabout.service.options import ServiceOptions
from upandabout.service.store.access import Installation
from upandabout.service.store.database import StoreUnavailableError
from upandabout.service.store.homes import Arrival, Feed, Home
from upandabout.service.store.incidents import Incident
from upandabout.service.store.messages import Message
from upandabout.web.calls import Call
from upandabout.web.roles import api_router
from upandabout.web.shapes import Answer, changes_to

router = api_router("service", prefix="/service")
health_router = APIRouter(tags=["service"])
_COUNTS = {
    "homes": select(func.count(Home.id)),
    "feeds": select(func.count(Feed.id)),
    "open_incidents": select(func.count(Incident.id)).where(Incident.closed_at.is_(None)),
    "waiting_messages": select(func.count(Message.id)).where(Message.delivery == "waiting"),
    "waiting_batches": select(func.count(Arrival.id)),
}


class Health(Answer):
    status: Literal["ok", "failing"]


class Counts(Answer):
    homes: int
    feeds: int
    open_incidents: int
    waiting_messages: int
    waiting_batches: int
    """Of readings that are stored and not yet judged."""


class ShownOptions(Answer):
    """`heartbeat_url` and `telegram_token` are secrets: null if unset, and otherwise a few words."""

    keep_readings_days: int
    public_url: str | None
    heartbeat_url: str | None
    heartbeat_seconds: float
    telegram_token: str | None
    telegram_api: str


class Service(Health):
    version: str
    problems: dict[str, str]
    """By job. One that works is absent."""
    cautions: list[str]
    """What might keep an alert from reaching anybody."""
    counts: Counts
    options: ShownOptions


class HeartbeatTrial(Answer):
    delivered: bool
    problem: str | None


@health_router.get(
    "/health",
    summary="Check that the service works",
    responses={503: {"model": Health, "description": "Failing"}},
)
def read_health(request: Request, response: Response) -> Health:
    """Needs no token. It is `ok` while the database answers and judging, incidents and sending all work."""
    context: Context = request.app.state.context
    try:
        with context.store.read() as session:
            session.execute(select(Installation.id))
        is_sound = context.health.is_sound()
    except StoreUnavailableError:
        is_sound = False
    response.status_code = 200 if is_sound else 503
    return Health(status="ok" if is_sound else "failing")


@router.get("", summary="Read the service's problems, cautions, counts and options")
def read_service(call: Call) -> Service:
    with call.context.store.read() as session:
        return Service(
            status="ok" if call.context.health.is_sound() else "failing",
            version=version("upandabout"),
            problems=call.context.health.problems(),
            cautions=service_cautions(call.context, session),
            counts=Counts.model_validate({name: session.scalar(count) for name, count in _COUNTS.items()}),
            options=ShownOptions.model_validate(service_options(session).shown()),
        )


@router.patch("/options", summary="Change the service's options")
def change_options(
    call: Call, changes: Annotated[dict[str, Any], Body(), changes_to(ServiceOptions)]
) -> ShownOptions:
    with call.context.store.write() as session:
        options = administration.change_options(session, call.now, call.actor, changes)
    return ShownOptions.model_validate(options.shown())


@router.post("/test-heartbeat", summary="Send one heartbeat now")
def test_heartbeat(call: Call) -> HeartbeatTrial:
    with call.context.store.write() as session:
        if (url := service_options(session).heartbeat_url) is None:
            raise InputError("no heartbeat_url is set; set one in the options first")
        audit(session, call.now, call.actor, "tested the heartbeat")
    problem = beat_once(url)
    return HeartbeatTrial(delivered=problem is None, problem=problem)
