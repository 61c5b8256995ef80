"""The words and symbols that the terminal and the page share."""

import datetime as dt
import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from upandabout.model.findings import SURE, Day, Standing, Status
from upandabout.model.phrases import DESCRIBED_LOAD, spoken_count, spoken_list, spoken_name
from upandabout.model.readings import MAINS


class Mark(NamedTuple):
    """A symbol and a word, so that nothing is told by colour alone."""

    symbol: str
    word: str


STATUS_MARKS: dict[Status, Mark] = {
    "usual": Mark("✓", "usual"),
    "uncertain": Mark("?", "uncertain"),
    "unusual": Mark("!", "unusual"),
    "no_data": Mark("-", "no data"),
    "away": Mark("→", "away"),
    "learning": Mark("…", "learning"),
}

DISCLAIMER = (
    "This is not a medical device or an emergency alarm, and it has been tried on simulated emergencies only."
)

_VERY_LIKELY = 0.9

# Control codes drive a terminal, direction overrides reorder the text around them, and the lone
# surrogates of an undecodable file name cannot be written out.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def cell_text(text: str) -> str:
    """Marked as text, where a spreadsheet would run it as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def uncapitalised(text: str) -> str:
    """Leaves "TV" as it is."""
    return text if text[:2].isupper() and text[:2].isalpha() else text[:1].lower() + text[1:]


def cut_short(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def shortened_list(items: Sequence[str], most: int, rest: str = "more") -> str:
    """One over the limit is named too, as "and 1 more" would be no shorter."""
    return spoken_list([*items[:most], f"{len(items) - most} {rest}"] if len(items) > most + 1 else items)


def meter_title(channel: str) -> str:
    return "Whole-house meter" if channel == MAINS else f"Whole-house meter ({spoken_name(channel)})"


def how_to_rename(recognised: Iterable[str]) -> str | None:
    """None unless one of them is known only by its description."""
    described = next(filter(DESCRIBED_LOAD.fullmatch, recognised), None)
    return described and (
        f'If you know what a load is, name it under [names] in home.toml, such as "{described}" = "oven".'
    )


def confidence_word(confidence: float) -> str:
    return "very likely" if confidence >= _VERY_LIKELY else "likely" if confidence >= SURE else "possible"


def rough_watts(watts: float) -> str:
    """Two figures, since a learnt level is no more exact than that."""
    return f"{round(float(f'{watts:.2g}')):,}\N{NO-BREAK SPACE}W".replace("-", "\N{MINUS SIGN}")


def score_text(score: float) -> str:
    """A busy home's mixture scores and their threshold are all nearly 1, and must not round to it."""
    nines = -math.floor(math.log10(1 - score)) if 0.99 < score < 1 else 1
    return f"{score:.{nines + 1}f}"


def status_word(day: Day) -> str:
    word = STATUS_MARKS[day.status].word
    if not day.finished and day.status not in ("learning", "away"):
        word = f"{word} so far"
    return f"{word} (hourly)" if day.hourly else word


def full_date(date: dt.date) -> str:
    return f"{date.day} {date:%B %Y}"


def short_date(date: dt.date) -> str:
    return f"{date.day} {date:%b %Y}"


def full_moment(moment: int, zone: dt.tzinfo) -> str:
    local = dt.datetime.fromtimestamp(moment, zone)
    return f"{local:%H:%M} on {local:%A} {full_date(local)}"


def time_to_alert(standing: Standing) -> str:
    typical, worst = standing.typical_hours_to_alert, standing.worst_hours_to_alert
    if not math.isfinite(typical + worst):
        return "How long an alert would take here is not known. This replaces no pendant alarm."
    return (
        f"If all activity stopped, an alert here would typically take about {_hours(typical)}, "
        f"and at worst {_hours(math.ceil(round(worst, 1)))}. "
        "That is hours, not minutes: it replaces no pendant alarm."
    )


def _hours(hours: float) -> str:
    return spoken_count(max(1, round(hours)), "hour")
