"""What the commands that work on the monitor's data have in common."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from upandabout.cli.options import PATH
from upandabout.model.errors import InputError

if TYPE_CHECKING:
    from upandabout.service.store.database import Store

_Command = TypeVar("_Command", bound=Callable[..., None])
_EXTRA = (
    "alembic",
    "apprise",
    "fastapi",
    "filelock",
    "httpx",
    "paho",
    "platformdirs",
    "sqlalchemy",
    "throttled",
    "tomli_w",
    "uvicorn",
    "websockets",
)


def _data_folder(context: click.Context, parameter: click.Parameter, given: Path | None) -> Path:
    if not all(map(find_spec, _EXTRA)):
        raise InputError(
            "the live monitor is not installed; run pip install '.[service]' in upandabout's folder"
        )
    from platformdirs import user_data_path

    return given or user_data_path("upandabout", appauthor=False)


def store_options(command: _Command) -> _Command:
    """Gives the command `data: Path` and `database: str | None`."""
    data = click.option(
        "--data",
        type=PATH,
        metavar="FOLDER",
        envvar="UPANDABOUT_DATA",
        show_envvar=True,
        callback=_data_folder,
        help="Where the monitor keeps its files. Default: your account's data folder.",
    )
    database = click.option(
        "--database",
        metavar="URL",
        envvar="UPANDABOUT_DATABASE",
        show_envvar=True,
        help="Use PostgreSQL, as postgresql://USER@HOST/NAME. Default: SQLite in the data folder.",
    )
    return data(database(command))


@contextmanager
def opened_store(data: Path, database: str | None, *, create: bool) -> Iterator["Store"]:
    """With its tables as they are: `schema.bring_up_to_date` makes and migrates them."""
    from upandabout.service.store.database import SQLITE_FILE, Store, StoreUnavailableError, database_url

    os.umask(0o077)
    url = database_url(data, database)
    try:
        if not (create or database or (data / SQLITE_FILE).exists()):
            raise InputError(f"{data} holds no monitor's data; give its folder with --data, or --database")
        data.mkdir(parents=True, exist_ok=True)
        store = Store(url)
    except OSError as error:
        raise InputError(f"{data} cannot be the data folder: {error.strerror}") from None
    try:
        with closing(store):
            yield store
    except StoreUnavailableError as error:
        raise InputError(str(error)) from None
