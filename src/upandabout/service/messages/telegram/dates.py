"""When an absence ends, from what follows the word "away". What could mean two days is asked again."""

import datetime as dt
import re
from contextlib import suppress

from upandabout.model.errors import InputError

_HOW = 'Write, say, "away until 12 March", "away until Friday" or "away 3 days".'
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_LENGTH = re.compile(rf"(?:for )?(\d{{1,3}}|an?|{'|'.join(_COUNTS)}) ?(hour|day|week|fortnight)s?")
_HOURS = {"hour": 1, "day": 24, "week": 7 * 24, "fortnight": 14 * 24}
_UNTIL = re.compile(r"(?:until|untill|till|til|to) (.+)")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_FILLERS = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|\b(?:the|of|this)\b|(?<=\bsep)t\b|[,./-]")
_DAYS_OF_YEAR = ("%d %B", "%d %b", "%B %d", "%b %d", "%d %m", "%m %d")


def end_of_absence(words: str, written_at: dt.datetime) -> dt.datetime | dt.date:
    """A date means to the end of that day."""
    words = words.casefold()
    if length := _LENGTH.fullmatch(words):
        count = (
            int(length[1])
            if length[1].isdecimal()
            else _COUNTS.index(length[1]) + 1
            if length[1] in _COUNTS
            else 1
        )
        if count:
            return written_at + dt.timedelta(hours=count * _HOURS[length[2]])
    until = _UNTIL.fullmatch(words)
    days = _days_meant(_FILLERS.sub(" ", until[1]).split(), written_at.date()) if until else set()
    if len(days) > 1:
        choices = " or ".join(f'"away until {day.day} {day:%B %Y}"' for day in sorted(days))
        raise InputError(f"that could mean two dates. Write {choices}.")
    if not days:
        raise InputError(f"away mode needs an end that I can read. {_HOW}")
    return days.pop()


def _days_meant(words: list[str], today: dt.date) -> set[dt.date]:
    if words in (["today"], ["tonight"], ["tomorrow"]):
        return {today + dt.timedelta(days=words == ["tomorrow"])}
    is_next = words[:1] == ["next"]
    first, *rest = words[is_next:] or [""]
    weekday = next(
        (n for n, name in enumerate(_WEEKDAYS) if len(first) >= 3 and name.startswith(first)), None
    )
    if weekday is None:
        return _dates(" ".join(words), today)
    if rest:
        return {day for day in _dates(" ".join(rest), today) if day.weekday() == weekday}
    coming = today + dt.timedelta(days=(weekday - today.weekday()) % 7)
    week_after = coming + dt.timedelta(days=7)
    if coming == today:
        return {week_after} if is_next else {today, week_after}
    return {coming, week_after} if is_next else {coming}


def _dates(text: str, today: dt.date) -> set[dt.date]:
    """With no year, the next such day."""
    found = _read(text, "%Y %m %d")
    for form in _DAYS_OF_YEAR:
        found += _read(text, f"{form} %Y") + _read(text, f"{form} %y")
        coming = [
            day for year in (today.year, today.year + 1) for day in _read(f"{text} {year}", f"{form} %Y")
        ]
        found += [day for day in coming if day >= today][:1]
    return set(found)


def _read(text: str, form: str) -> list[dt.date]:
    with suppress(ValueError):
        return [dt.datetime.strptime(text, form).date()]
    return []
