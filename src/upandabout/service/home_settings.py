"""A home's settings from JSON, by the rules of `home.toml`."""

import datetime as dt
from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter

from upandabout.model.errors import InputError
from upandabout.model.settings import WEEKDAYS, Away, Settings
from upandabout.readers.names import channel_name
from upandabout.readers.settings_file import require_known_keys, settings_from_tables
from upandabout.service.intake import MOST_CHANNELS

_ADAPTER = TypeAdapter(Settings)
_PLACE = "settings"
_MOST = dict.fromkeys(("channels", "names", "activities"), MOST_CHANNELS)
_MOST |= dict.fromkeys(("away", "visits", "routine_accepted"), 1000)
_LONGEST_TEXT, _DEEPEST = 200, 4
_YEARS = range(1990, 2100)


def settings_with(current: Settings | None, changes: Mapping[str, object]) -> Settings:
    """A JSON merge patch (RFC 7396): tables are merged, a list is replaced, and None is the default."""
    require_known_keys(_PLACE, changes, Settings)
    _require_modest(changes)
    tables = _merged(_ADAPTER.dump_python(current, mode="json") if current else {}, changes)
    for key, most in _MOST.items():
        if isinstance(tables.get(key), list | dict) and len(tables[key]) > most:
            raise InputError(f"{_PLACE}, {key}: a home has at most {most:,}; remove some")
    for visit in tables["visits"] if isinstance(tables.get("visits"), list) else ():
        # A single visit is shown with the default days, and may be sent back as it was shown.
        if isinstance(visit, dict) and "date" in visit and visit.get("days") == list(WEEKDAYS):
            del visit["days"]
    try:
        settings = settings_from_tables(_PLACE, tables)
    except OverflowError:
        raise InputError(f"{_PLACE}: a date or number is out of range; correct it") from None
    dates = [date for period in settings.away for date in (period.start, period.end)]
    _require_near_dates(*dates, *settings.routine_accepted, *(visit.date for visit in settings.visits))
    return settings


def away_period(settings: Settings, now: int, start: str | None, end: str) -> Away:
    """Each end is an ISO date or time."""
    period = {"start": start or f"{_YEARS[0]}-01-01", "end": end}
    try:
        (parsed,) = settings_with(Settings(settings.timezone), {"away": [period]}).away
    except InputError as error:
        raise InputError(str(error).replace(f"{_PLACE}, away #1", "away")) from None
    if start or parsed.bounds(settings.zone)[1] <= now:
        return parsed
    return Away(dt.datetime.fromtimestamp(now, settings.zone), parsed.end)


def _require_near_dates(*dates: dt.date | None) -> None:
    """A mistyped year would overflow wherever the home's clock is applied to it."""
    for date in dates:
        if date and date.year not in _YEARS:
            raise InputError(f"{date} is too far off; give a year from {_YEARS[0]} to {_YEARS[-1]}")


def _merged(current: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(current)
    for key, change in changes.items():
        key = channel_name(key) if channel_name(key) in current else key
        both_tables = isinstance(change, dict) and isinstance(current.get(key), dict)
        merged[key] = _merged(current[key], change) if both_tables else change
    return dict(_without_nulls(merged))


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list) else value


def _require_modest(value: object, depth: int = 0) -> None:
    if depth > _DEEPEST:
        raise InputError(f"{_PLACE}: these are nested too deeply; lay them out as in home.toml")
    if isinstance(value, str) and len(value) > _LONGEST_TEXT:
        raise InputError(f"{_PLACE}: a text has over {_LONGEST_TEXT} characters; shorten it")
    if isinstance(value, Mapping | list):
        for part in [*value, *value.values()] if isinstance(value, Mapping) else value:
            _require_modest(part, depth + 1)
