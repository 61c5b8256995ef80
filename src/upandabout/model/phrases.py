"""How channels, moments and durations are said to people."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence

from upandabout.model.readings import MAINS

DESCRIBED_LOAD = re.compile(r"([\d.]+)_kw_(\w+)")
_SOMEONES = re.compile(r"[^\W\d_]+['\u2019]s\b")
_NEEDS_NO_ARTICLE = re.compile(r"^(the|my|our|his|her|their) |(\d| [a-z])$")


def spoken_name(channel: str) -> str:
    """`2.1_kw_cycling` is a "2.1 kW load (cycling)"."""
    if described := DESCRIBED_LOAD.fullmatch(channel):
        return f"{described[1]} kW load ({spoken_name(described[2])})"
    name = " ".join(word.upper() if word in ("tv", "pc") else word for word in channel.split("_"))
    return name[0].upper() + name[1:] if _SOMEONES.match(name) else name


def device_name(channel: str) -> str:
    return "meter" if channel == MAINS else spoken_name(channel)


def the_name(channel: str) -> str:
    """For the middle of a sentence: "the kettle" and "the meter", but "Mum's kettle" and "plug 3"."""
    name = device_name(channel)
    return name if _SOMEONES.match(name) or _NEEDS_NO_ARTICLE.search(name) else f"the {name}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, leaves "hall TV" its capitals."""
    return text[:1].upper() + text[1:]


def spoken_list(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def spoken_names(channels: Iterable[str]) -> str:
    return spoken_list([spoken_name(channel) for channel in channels])


def spoken_day(day: dt.date) -> str:
    return f"{day:%A} {day.day} {day:%B}"


def clock_time(moment: int, zone: dt.tzinfo) -> str:
    return f"{dt.datetime.fromtimestamp(moment, zone):%H:%M}"


def spoken_moment(moment: int, zone: dt.tzinfo) -> str:
    local = dt.datetime.fromtimestamp(moment, zone)
    return f"{local:%H:%M} on {spoken_day(local)}"


def spoken_count(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def spoken_step(seconds: int) -> str:
    """Exact, where `spoken_duration` rounds."""
    return spoken_count(seconds, "second") if seconds % 60 else spoken_count(seconds // 60, "minute")


def spoken_duration(seconds: float) -> str:
    if seconds < 90 * 60:
        return spoken_count(round(seconds / 60), "minute")
    if seconds < 48 * 3600:
        return spoken_count(round(seconds / 3600), "hour")
    return spoken_count(round(seconds / 86_400), "day")
