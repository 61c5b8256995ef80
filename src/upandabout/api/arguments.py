"""What the API's functions make of their arguments."""

import datetime as dt
import os
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from upandabout.homes import located
from upandabout.model.settings import Settings
from upandabout.readers.settings_file import require_known_keys, settings_from_tables

AnyPath = str | os.PathLike[str]


def path_or_frame(source: object) -> object:
    return Path(source).expanduser() if isinstance(source, str | os.PathLike) else source


def home_in(source: object, home: str | None) -> object:
    return located(path_or_frame(source), home)


def checked_settings(timezone: str | dt.tzinfo | None, settings: dict[str, object]) -> dict[str, object]:
    """Keywords go through the same checks as `home.toml`, so dates may be text and tables may be dicts."""
    given = {key: value for key, value in settings.items() if value is not None}
    if given:
        require_known_keys("settings", given, Settings)
        checked = settings_from_tables("settings", {**_as_tables(given), "timezone": "UTC"})
        given = {key: getattr(checked, key) for key in given}
    return {**given, "timezone": timezone and str(timezone)}


def _as_tables(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        value = {key: item for key, item in vars(value).items() if item != getattr(type(value), key, None)}
    if isinstance(value, dict):
        return {key: _as_tables(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_tables(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value
