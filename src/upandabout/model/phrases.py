"""How channels, moments and durations are said to people."""

import datetime as dt
from collections.abc import Sequence


def spoken_name(channel: str) -> str:
    return " ".join(word.upper() if word in ("tv", "pc") else word for word in channel.split("_"))


def spoken_list(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def spoken_day(day: dt.date) -> str:
    return f"{day:%A} {day.day} {day:%B}"


def clock_time(moment: int, zone: dt.tzinfo) -> str:
    return f"{dt.datetime.fromtimestamp(moment, zone):%H:%M}"


def spoken_moment(moment: int, zone: dt.tzinfo) -> str:
    local = dt.datetime.fromtimestamp(moment, zone)
    return f"{local:%H:%M} on {spoken_day(local)}"


def spoken_count(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def spoken_duration(seconds: float) -> str:
    if seconds < 90 * 60:
        return spoken_count(round(seconds / 60), "minute")
    if seconds < 48 * 3600:
        return spoken_count(round(seconds / 3600), "hour")
    return spoken_count(round(seconds / 86_400), "day")
