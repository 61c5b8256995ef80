"""What the header of a column of energy says: whose it is, its unit and its interval."""

import re

from upandabout.model.clock import HOUR, MINUTE


def _words(pattern: str) -> re.Pattern[str]:
    """Whole words, where `_` parts words too."""
    return re.compile(rf"(?<![a-z0-9])(?:{pattern})(?![a-z0-9])")


ENERGY = re.compile(r"kw[\W_]?h(?![a-z])|(?<![a-z])m?wh(?![a-z])|watt.?hour|energy(?!.?sav)|consumption")
NOT_ELECTRICITY = _words(r"gas(?!_?(boiler|hob|oven|cooker|fire))|cost|price|charge|(p|c|pence|£|€)/kwh")
REGISTER = _words(
    r"cumul[a-z]*|accumulated|register|counter|lifetime|meter_?read(ing)?s?|running_total|today|so_far"
)
OTHER_UNIT = _words(r"[mg]wh|[km]?j|joules?|btu|therms?|m3")
OUTGOING = _words(r"export(ed)?|generat(ed|ion)|production|solar|pv|feed.?in|returned")

_WATT_HOURS = {
    re.compile(r"kw[\W_]?h(?![a-z])|kilo.?watt.?hours?"): 1e3,
    _words(r"wh|watt.?hours?"): 1.0,
}
_INTERVALS = {
    _words(r"hh|half.?hour(ly)?|30.?min(ute)?s?"): 30 * MINUTE,
    _words(r"quarter.?hour(ly)?|15.?min(ute)?s?"): 15 * MINUTE,
    _words(r"h|hour(ly)?|60.?min(ute)?s?"): HOUR,
}
_MEASURE = _words(
    r"(energy|electricity)?(consumption|usage)|energy|electricity|consumed|used?|value|amount|reading"
    r"|interval|per|in|verbrauch|verbruik|consommation|consumo"
)
_WHOLE_HOUSE = _words(
    r"total|net|import(ed)?|active|electric(al)?|elec|power|load|demand|supply|grid|smart|meter(ed)?"
    r"|whole|house(hold)?|home|aggregate"
)


def energy_terms(name: str) -> tuple[str, float, int]:
    """The channel, the watt-hours in one unit and the interval in seconds; empty or 0 if not named."""
    name, watt_hours = _take(name, _WATT_HOURS)
    name, interval = _take(name, _INTERVALS)
    name = REGISTER.sub(" ", name)
    channel = "_".join(re.findall(r"[^\W_]+(?:[-'.][^\W_]+)*", _MEASURE.sub(" ", name)))
    return channel if _WHOLE_HOUSE.sub("", channel).strip("_-") else "", watt_hours, int(interval)


def _take(name: str, values: dict[re.Pattern[str], float] | dict[re.Pattern[str], int]) -> tuple[str, float]:
    """The name without the first pattern that it holds, and that pattern's value."""
    for pattern, value in values.items():
        if pattern.search(name):
            return pattern.sub(" ", name), value
    return name, 0
