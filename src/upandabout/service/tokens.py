"""Secrets that are shown once, and stored only as digests."""

import hashlib
import secrets

from sqlalchemy.orm import Session

from upandabout.model.errors import InputError
from upandabout.service.audit import audit
from upandabout.service.store.access import Token, TokenRole
from upandabout.service.store.homes import Home

PREFIX = "upa_"
"""So that a log filter or a secret scanner can know one."""


def new_secret() -> str:
    return PREFIX + secrets.token_hex(24)


def digest_of(secret: str) -> str:
    """A fast hash is enough: 192 random bits cannot be guessed."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue_token(
    session: Session, now: int, actor: str, name: str, role: TokenRole, home_id: int | None = None
) -> tuple[Token, str]:
    """With its secret."""
    if role == "administrator" and home_id is not None:
        raise InputError("an administrator's token is for every home; name no home, or choose another role")
    if role != "administrator" and (home_id is None or session.get(Home, home_id) is None):
        raise InputError(f"a {role}'s token is for one home; give the number of a home that exists")
    secret = new_secret()
    session.add(
        token := Token(digest=digest_of(secret), name=name, role=role, home_id=home_id, created_at=now)
    )
    session.flush()
    audit(session, now, actor, "issued a token", home_id, f"{name} ({role}, token {token.id})")
    return token, secret
