"""Who is asking, what they are shown to have looked at, and the end of a token."""

from dataclasses import dataclass

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from upandabout.model.clock import HOUR
from upandabout.model.errors import InputError
from upandabout.service.audit import audit
from upandabout.service.context import Context
from upandabout.service.store.access import AuditEntry, Token, TokenRole
from upandabout.service.store.database import Store
from upandabout.service.store.homes import Home
from upandabout.service.tokens import PREFIX, digest_of

MOST_TOKENS = 500
_BY_DIGEST = select(Token.id, Token.name, Token.role, Token.home_id).where(
    Token.digest == bindparam("digest")
)


@dataclass(frozen=True)
class Caller:
    token_id: int
    name: str
    role: TokenRole
    home_id: int | None
    """None for an administrator, who has them all."""


def caller_with(store: Store, secret: str) -> Caller | None:
    """Nothing is cached, so a token ends the moment it is revoked."""
    if not secret.startswith(PREFIX):
        return None
    with store.read() as session:
        row = session.connection().execute(_BY_DIGEST, {"digest": digest_of(secret)}).first()
    return Caller(*row) if row else None


def require_room_for_token(session: Session, home_id: int | None) -> None:
    if (
        session.execute(select(func.count(Token.id)).where(Token.home_id == home_id)).scalar_one()
        >= MOST_TOKENS
    ):
        whose = "this home" if home_id else "administrators"
        raise InputError(f"there are {MOST_TOKENS} tokens for {whose} already; revoke one first")


def revoke_token(session: Session, now: int, actor: str, token: Token) -> None:
    others = select(Token.id).where(Token.role == "administrator", Token.id != token.id)
    if token.role == "administrator" and session.scalar(others.limit(1)) is None:
        raise InputError("this is the last administrator's token; issue another before you revoke it")
    audit(
        session,
        now,
        actor,
        "revoked a token",
        token.home_id,
        f"{token.name} ({token.role}, token {token.id})",
    )
    session.delete(token)


def note_look(context: Context, actor: str, home_id: int | None, action: str = "looked") -> None:
    """Once an hour, so that a dashboard cannot bury the rest of the audit log."""
    now = context.now()
    lately = select(AuditEntry.id).where(
        AuditEntry.home_id == home_id,
        AuditEntry.at.between(now - HOUR + 1, now),
        AuditEntry.actor == actor,
        AuditEntry.action == action,
    )
    with context.store.read() as session:
        if session.scalar(lately.limit(1)):
            return
    with context.store.write() as session:
        is_erased = home_id is not None and session.get(Home, home_id) is None
        if not is_erased and session.scalar(lately.limit(1)) is None:
            audit(session, now, actor, action, home_id)
