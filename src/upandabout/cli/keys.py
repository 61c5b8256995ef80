"""The work of the `token` command."""

import datetime as dt
import time
from typing import cast

from sqlalchemy import select

from upandabout.cli.console import tell
from upandabout.model.errors import InputError
from upandabout.report.wording import printable
from upandabout.service.access import revoke_token
from upandabout.service.store.access import Token, TokenRole
from upandabout.service.store.database import Store
from upandabout.service.tokens import issue_token
from upandabout.service.upkeep import COMMAND_LINE

_LONGEST_NAME = 100


def create(store: Store, name: str | None, role: str, home_id: int | None, kept_in: str) -> None:
    name = role if name is None else name.strip()
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
        raise InputError(f"a token's name needs 1 to {_LONGEST_NAME} printable characters")
    with store.write() as session:
        token, secret = issue_token(
            session, int(time.time()), COMMAND_LINE, name, cast(TokenRole, role), home_id
        )
    print(secret)
    tell([f"That is token {token.id} ({role}) of the monitor in {kept_in}. It cannot be shown again."])


def list_tokens(store: Store) -> None:
    with store.read() as session:
        tokens = session.scalars(select(Token).order_by(Token.id)).all()
    print(f"{'number':<8}{'role':<15}{'home':<6}{'issued':<12}name")
    for token in tokens:
        issued = dt.datetime.fromtimestamp(token.created_at, dt.UTC).date()
        print(f"{token.id:<8}{token.role:<15}{token.home_id or 'all':<6}{issued}  {printable(token.name)}")


def revoke(store: Store, number: int) -> None:
    with store.write() as session:
        if (token := session.get(Token, number)) is None:
            raise InputError(f"there is no token {number}; see `upandabout token --list`")
        revoke_token(session, int(time.time()), COMMAND_LINE, token)
    tell([f"Token {number} no longer works."])
