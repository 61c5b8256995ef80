"""The page behind a message's link. Chat apps fetch links by themselves, so only a POST does anything."""

from typing import Any

import jinja2
from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from sqlalchemy.orm import Session

from upandabout.model.phrases import capitalised
from upandabout.service.context import Context
from upandabout.service.incidents.actions import OUTCOMES, acknowledge, record_outcome
from upandabout.service.messages.links import find_link
from upandabout.service.store.database import StoreUnavailableError
from upandabout.service.store.incidents import Contact, Incident, Outcome
from upandabout.web.errors import RefusedError, refusal_for

router = APIRouter(prefix="/ack", include_in_schema=False)
_PAGE = jinja2.Environment(
    loader=jinja2.PackageLoader("upandabout.web"), autoescape=True, trim_blocks=True, lstrip_blocks=True
).get_template("ack.html")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'"
_CHOICES = {outcome: capitalised(words) for outcome, words in OUTCOMES.items()}


def _page(
    state: str, status: int = 200, headers: dict[str, str] | None = None, **values: Any
) -> HTMLResponse:
    return HTMLResponse(
        _PAGE.render(state=state, **values), status, {"Content-Security-Policy": _POLICY} | (headers or {})
    )


def _page_for(error: Exception) -> HTMLResponse:
    refusal = refusal_for(error)
    state = "unknown" if refusal.status_code == 404 else "try_again"
    return _page(state, refusal.status_code, dict(refusal.headers or {}))


def _linked(request: Request, session: Session, secret: str) -> tuple[Incident, Contact]:
    link = find_link(session, request.app.state.context.now(), secret)
    if link is None:
        request.app.state.rates.count_failure(request)
        raise RefusedError(404)
    request.app.state.rates.count_link(link.digest)
    return session.get_one(Incident, link.incident_id), session.get_one(Contact, link.contact_id)


@router.api_route("/{secret:path}", methods=["GET", "HEAD"])
def show_button(request: Request, secret: str) -> HTMLResponse:
    """A preview's server sees this, so it names no home, person, time or kind of alert."""
    try:
        with request.app.state.context.store.read() as session:
            incident, contact = _linked(request, session, secret)
    except (RefusedError, StoreUnavailableError) as error:
        return _page_for(error)
    is_test = incident.kind == "test"  # Each contact may answer one, even after another has.
    if incident.closed_at is not None and not is_test:
        return _page("closed")
    return _page("asking", takes_it_on=not (is_test or contact.is_resident))


@router.post("/{secret:path}")
def answer(request: Request, secret: str, outcome: Outcome | None = None) -> HTMLResponse:
    context: Context = request.app.state.context
    try:
        with context.store.read() as session:  # A stranger gets no turn at writing.
            _linked(request, session, secret)
        with context.store.write() as session:
            incident, contact = _linked(request, session, secret)
            if outcome is None or contact.is_resident:
                said = acknowledge(session, context.now(), incident, contact.name, contact=contact)
            else:
                said = record_outcome(
                    session, context.now(), incident, contact.name, outcome, contact=contact
                )
    except (RefusedError, StoreUnavailableError) as error:
        return _page_for(error)
    may_close = incident.closed_at is None and not contact.is_resident
    return _page("answered", said=said, choices=_CHOICES if may_close else {})
