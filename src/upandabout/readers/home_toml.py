"""Finds a home's settings file, and lays the caller's choices over it."""

import dataclasses
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from upandabout.model.errors import InputError, NoTimeZoneError
from upandabout.model.settings import Settings, find_zone
from upandabout.readers.finding import FoundHome
from upandabout.readers.names import channel_name
from upandabout.readers.paths import is_file, is_folder
from upandabout.readers.refusals import refusal
from upandabout.readers.settings_file import require_known_keys, settings_from_file

_FILE_NAME = "home.toml"


def own_settings_file(home: FoundHome) -> Path:
    """Where settings for this home alone belong: a folder's `home.toml`, or else `<home name>.toml`."""
    folder = home.path if is_folder(home.path) else home.path.parent
    if folder == home.path and not home.is_one_of_several:
        return folder / _FILE_NAME
    # The name may come from a cell of the file, and must not lead out of the folder.
    return folder / (re.sub(r"[/\\:]", "_", home.name) + ".toml")


def find_settings_file(home: FoundHome) -> Path | None:
    """Its own, or else `home.toml` beside it."""
    own = own_settings_file(home)
    file = next(filter(is_file, (own, own.with_name(_FILE_NAME))), None)
    if file and file != own and home.is_one_of_several:
        raise shared_by_several(home, file)
    return file


def shared_by_several(home: FoundHome, file: Path) -> InputError:
    """One home's holiday would silence its neighbours' alerts."""
    return refusal(home.place, f"{file} lies beside several homes; name it after its own home")


def load_settings(
    file: Path | None, overrides: Mapping[str, object], usual_zone: str | None = None
) -> Settings:
    """`overrides` are fields of `Settings`, and win over the file. One that is None counts as not given.

    `usual_zone` is for when neither gives a time zone.
    """
    given: dict[str, Any] = {key: value for key, value in overrides.items() if value is not None}
    require_known_keys("settings", given, Settings)
    if "channels" in given:
        given["channels"] = {channel_name(name): channel for name, channel in given["channels"].items()}
    if "timezone" in given:
        find_zone(given["timezone"])  # Now, so that the file is not blamed for it.
    if file is not None:
        return dataclasses.replace(settings_from_file(file, given.get("timezone"), usual_zone), **given)
    if usual_zone:
        given.setdefault("timezone", usual_zone)
    if "timezone" not in given:
        raise NoTimeZoneError(
            "no time zone is given; pass --timezone Europe/London, say, or set it in home.toml"
        )
    return Settings(**given)
