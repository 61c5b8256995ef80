"""Tokens, and the audit log."""

import datetime as dt
from typing import Annotated

from fastapi import Query
from pydantic import Field
from sqlalchemy import select

from upandabout.service import access, tokens
from upandabout.service.changes import Name
from upandabout.service.store import access as rows
from upandabout.web.calls import LARGEST_ID, Call, PathId
from upandabout.web.errors import no_such
from upandabout.web.roles import api_router
from upandabout.web.shapes import Answer, BodyId, Moment, Page, Paging, Sent

router = api_router("access", prefix="")
OneHome = Annotated[int | None, Query(ge=1, le=LARGEST_ID, description="Only this home's.")]


class NewToken(Sent):
    name: Name = Field(description="Who holds it. The audit log and messages call them this.")
    role: rows.TokenRole
    home_id: BodyId | None = Field(default=None, description="For every role but administrator.")


class Token(Answer):
    id: int
    name: str
    role: rows.TokenRole
    home_id: int | None
    created_at: Moment


class IssuedToken(Token):
    secret: str
    """Shown this once."""


class AuditEntry(Answer):
    id: int
    at: Moment
    actor: str
    action: str
    home_id: int | None
    detail: str


@router.get("/tokens", summary="List tokens")
def list_tokens(call: Call, paging: Paging, home_id: OneHome = None) -> Page[Token]:
    wanted = select(rows.Token).order_by(rows.Token.id)
    if home_id:
        wanted = wanted.where(rows.Token.home_id == home_id)
    with call.context.store.read() as session:
        return paging.page(session, wanted, lambda token: Token.of(token, dt.UTC))


@router.post("/tokens", summary="Issue a token", status_code=201)
def issue_token(call: Call, new: NewToken) -> IssuedToken:
    with call.context.store.write() as session:
        access.require_room_for_token(session, new.home_id)
        token, secret = tokens.issue_token(session, call.now, call.actor, new.name, new.role, new.home_id)
        return IssuedToken.of(token, dt.UTC, secret=secret)


@router.delete("/tokens/{token_id}", summary="Revoke a token", status_code=204)
def revoke_token(token_id: PathId, call: Call) -> None:
    with call.context.store.write() as session:
        if (token := session.get(rows.Token, token_id)) is None:
            raise no_such("token")
        access.revoke_token(session, call.now, call.actor, token)


@router.get("/audit", summary="Read the audit log, newest first")
def list_audit_entries(call: Call, paging: Paging, home_id: OneHome = None) -> Page[AuditEntry]:
    access.note_look(call.context, call.actor, home_id, "read the audit log")
    wanted = select(rows.AuditEntry).order_by(rows.AuditEntry.id.desc())
    if home_id:
        wanted = wanted.where(rows.AuditEntry.home_id == home_id)
    with call.context.store.read() as session:
        return paging.page(session, wanted, lambda entry: AuditEntry.of(entry, dt.UTC))
