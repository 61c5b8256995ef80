"""Finds a home's settings file, and lays the caller's choices over it."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from upandabout.model.errors import InputError
from upandabout.model.settings import Settings, find_zone
from upandabout.readers.names import channel_name
from upandabout.readers.paths import home_name, is_file, is_folder
from upandabout.readers.settings_file import require_known_keys, settings_from_file

_FILE_NAME = "home.toml"


def find_settings_file(path: Path) -> Path | None:
    """A folder's `home.toml`; for a file, `<home name>.toml` beside it, or else `home.toml` beside it."""
    if is_folder(path):
        candidates = [path / _FILE_NAME]
    else:
        candidates = [path.parent / f"{home_name(path)}.toml", path.parent / _FILE_NAME]
    return next(filter(is_file, candidates), None)


def load_settings(file: Path | None, overrides: Mapping[str, object]) -> Settings:
    """`overrides` are fields of `Settings`, and win over the file. One that is None counts as not given."""
    given: dict[str, Any] = {key: value for key, value in overrides.items() if value is not None}
    require_known_keys("settings", given, Settings)
    if "channels" in given:
        given["channels"] = {channel_name(name): channel for name, channel in given["channels"].items()}
    if "timezone" in given:
        find_zone(given["timezone"])  # Now, so that the file is not blamed for it.
    if file is not None:
        return dataclasses.replace(settings_from_file(file, given.get("timezone")), **given)
    if "timezone" not in given:
        raise InputError("no time zone is given; pass --timezone Europe/London, say, or set it in home.toml")
    return Settings(**given)
