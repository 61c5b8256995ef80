"""The text of a `home.toml` to `Settings`."""

import dataclasses
import datetime as dt
import difflib
import json
import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from upandabout.model.errors import NoTimeZoneError
from upandabout.model.settings import WEEKDAYS, Away, ChannelSettings, Settings, Unit, Visit
from upandabout.readers.names import channel_name
from upandabout.readers.refusals import quoted, refusal, unopenable

if TYPE_CHECKING:
    from pydantic import TypeAdapter
    from pydantic_core import ErrorDetails

_MAX_BYTES = 1024**2
_CHOICES = ("role", "kind", "detector", "method", "unit", "date_order", "stamps_mark")
_UNITS = {unit.lower(): unit for unit in get_args(Unit)}
_DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def settings_from_file(file: Path, timezone: str | None, usual_zone: str | None) -> Settings:
    """`timezone` takes the place of the file's, and `usual_zone` stands in for both."""
    document = _parse(file)
    require_known_keys(file, document, Settings)
    _require_settings_at_top(file, document)
    if timezone is not None:
        document["timezone"] = timezone
    if usual_zone is not None:
        document.setdefault("timezone", usual_zone)
    if "timezone" not in document:
        raise refusal(
            file,
            'no time zone is given; pass --timezone, or set timezone = "Europe/London" here',
            NoTimeZoneError,
        )
    return settings_from_tables(file, document)


def settings_from_tables(source: object, tables: dict[str, Any]) -> Settings:
    """Laid out as in the file."""
    document = _with_choices_in_any_case(tables)
    document["channels"] = _channels(source, document.get("channels", {}))
    document["names"] = _names(source, document.get("names", {}))
    document["activities"] = _activities(source, document.get("activities", {}))
    _require_dates(source, document, "train_until")
    accepted = document.get("routine_accepted", [])
    document["routine_accepted"] = accepted if isinstance(accepted, list) else [accepted]
    for date in document["routine_accepted"]:
        _require_dates(source, {"routine_accepted": date}, "routine_accepted")
    for place, away in _entries(source, document, "away", Away):
        _require_dates(place, away, "start", "end")
    document["visits"] = [_visit(*entry) for entry in _entries(source, document, "visits", Visit)]

    from pydantic import ValidationError  # Slow to import, and most runs have no settings file.

    try:
        # Strict JSON mode keeps dates and date-times apart, and takes neither `true` nor 8 for a time.
        return _adapter().validate_json(json.dumps(document, default=str), strict=True)
    except ValidationError as error:
        raise refusal(*_explained(source, error.errors()[0])) from None


def require_known_keys(place: object, table: Mapping[str, object], shape: type) -> None:
    known = [field.name for field in dataclasses.fields(shape)]
    for key in table:
        if key not in known:
            close = difflib.get_close_matches(key.lower(), known, n=1)
            cure = f"did you mean {close[0]}?" if close else f"the keys here are {', '.join(known)}"
            raise refusal(place, f"unknown key {quoted(key)}; {cure}")


def _require_settings_at_top(file: Path, document: dict[str, Any]) -> None:
    """In TOML, a line that is added at the end of the file belongs to the last table."""
    settings = {field.name for field in dataclasses.fields(Settings)}
    settings -= {field.name for field in dataclasses.fields(ChannelSettings)}
    for outer in _tables_in(document):
        for table in (outer, *_tables_in(outer)):
            for key, value in table.items():
                if key in settings and not isinstance(value, dict):
                    raise refusal(file, f"{key} is inside a table; move its line above the first [table]")


def _tables_in(table: dict[str, Any]) -> list[dict[str, Any]]:
    values = (value if isinstance(value, list) else [value] for value in table.values())
    return [item for items in values for item in items if isinstance(item, dict)]


@cache
def _adapter() -> "TypeAdapter[Settings]":
    from pydantic import TypeAdapter

    return TypeAdapter(Settings)


def _parse(file: Path) -> dict[str, Any]:
    try:
        with file.open("rb") as handle:
            content = handle.read(_MAX_BYTES + 1)
        if len(content) > _MAX_BYTES:
            raise refusal(file, "is over 1 MiB, too large for settings; name the home's .toml file")
        return tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise unopenable(file, error) from None
    except UnicodeDecodeError:
        raise refusal(file, "is not UTF-8 text; save the file as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise refusal(file, f'{error}; correct the TOML (text and "08:00" go in straight quotes)') from None


def _with_choices_in_any_case(table: dict[str, Any]) -> dict[str, Any]:
    typed = {key: table[key].strip().lower() for key in _CHOICES if isinstance(table.get(key), str)}
    return table | {key: _UNITS.get(choice, choice) for key, choice in typed.items()}


def _channels(file: object, tables: object) -> dict[str, Any]:
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise refusal(
            file, "channels is not a set of tables; start each with a line such as [channels.kettle]"
        )
    channels = {}
    for key, table in tables.items():
        place = f"{file}, channels.{key}"
        require_known_keys(place, table, ChannelSettings)
        if channel_name(key) in channels:
            raise refusal(place, f"is a second table for {channel_name(key)}; merge the two")
        channels[channel_name(key)] = _with_choices_in_any_case(table)
    return channels


def _names(file: object, table: object) -> dict[str, str]:
    # An unquoted 2.1_kw_cycling is a table inside a table, so it is refused here too.
    if not isinstance(table, dict) or not all(
        isinstance(new, str) and channel_name(new) for new in table.values()
    ):
        raise refusal(file, 'names will not do; under [names], write lines such as "2.1_kw_cycling" = "oven"')
    return {channel_name(str(old)): channel_name(new) for old, new in table.items()}


def _activities(file: object, table: object) -> dict[str, str]:
    if not isinstance(table, dict) or not all(
        isinstance(label, str) and label.strip() for label in table.values()
    ):
        raise refusal(
            file, 'activities will not do; under [activities], write lines such as "iron + tv" = "ironing"'
        )
    labels = {channel_name(str(names)): " ".join(label.split()) for names, label in table.items()}
    if len(labels) < len(table):
        raise refusal(file, "under [activities], two lines name the same appliances; remove one")
    return labels


def _entries(
    file: object, document: dict[str, Any], key: str, shape: type
) -> list[tuple[str, dict[str, Any]]]:
    """Each table of a list, with its place."""
    tables = document.get(key, [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise refusal(file, f"{key} is not a list of tables; start each with [[{key}]], in double brackets")
    entries = [(f"{file}, {key} #{number}", table) for number, table in enumerate(tables, 1)]
    for place, table in entries:
        require_known_keys(place, table, shape)
    return entries


def _require_dates(place: object, table: dict[str, Any], *keys: str) -> None:
    """Pydantic would take a string of digits for seconds since 1970."""
    for key in keys:
        if key in table and not re.match(r"\d{4}-\d\d-\d\d", str(table[key])):
            raise refusal(place, f"{key} is {quoted(table[key])}; write dates year-first, as 2026-08-01")


def _visit(place: str, table: dict[str, Any]) -> dict[str, Any]:
    _require_dates(place, table, "date")
    visit = table | {key: _clock_time(place, key, table[key]) for key in ("start", "end") if key in table}
    if "days" in table:
        if "date" in table or not table["days"]:
            raise refusal(
                place, 'give either days, such as ["mon", "thu"], or a date; for every day, neither'
            )
        days = table["days"] if isinstance(table["days"], list) else [table["days"]]
        visit["days"] = [_weekday(day) for day in days]
    return visit


def _clock_time(place: str, key: str, value: object) -> str:
    text = str(value).strip()
    if not isinstance(value, str | dt.time) or not re.fullmatch(r"\d\d?:\d\d(:\d\d)?", text):
        raise refusal(place, f'{key} is {quoted(value)}; write a time on the 24-hour clock, such as "08:00"')
    return "00:00" if text == "24:00" else re.sub(r"^(\d):", r"0\1:", text)


def _weekday(day: object) -> object:
    """The short name; anything else is left for validation to refuse."""
    text = str(day).strip().lower()
    matches = (short for short, name in zip(WEEKDAYS, _DAY_NAMES, strict=True) if name.startswith(text))
    return next(matches, day) if len(text) >= 3 else day


def _explained(file: object, error: "ErrorDetails") -> tuple[str, str]:
    """The place and the problem."""
    steps = error["loc"][:3]  # Any further step is a position in `days`, or a member of a union.
    path = "".join(f" #{step + 1}" if isinstance(step, int) else f".{step}" for step in steps).lstrip(".")
    place = f"{file}, {path}" if path else str(file)
    if error["type"] == "value_error":
        return place, str(error["ctx"]["error"])
    if error["type"] == "missing":
        return place, "is missing; add it"
    return place, f"{quoted(error['input'])} will not do; {error['msg'].replace('Input should', 'it should')}"
