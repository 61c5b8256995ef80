"""Brings a database's tables up to date, through Alembic."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, func, select

from upandabout.model.errors import InputError
from upandabout.service.store.database import Store


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


def migrate(connection: Connection, revision: str = "head") -> None:
    try:
        command.upgrade(alembic_config(connection), revision)
    except CommandError:
        raise InputError("this data is from a later version of upandabout; upgrade upandabout") from None


def bring_up_to_date(store: Store) -> None:
    with store.write() as session:
        if not store.is_sqlite:  # `serve` and `token` may start together.
            session.execute(select(func.pg_advisory_xact_lock(int.from_bytes(b"upa-ddl"))))
        migrate(session.connection())
