"""What a column's header, or a channel's label, says about its values."""

import re
import unicodedata
from typing import Literal, NamedTuple

Meaning = Literal["time", "label", "home", "row number", "unit", "watts", "energy", "aside"]

_MEANINGS: dict[Meaning, str] = {
    "time": r"((local|utc|unix)_?)?(time_?(stamp)?|date(_?(and_|&_|/)?_?time)?)(_(local|utc|ms|s))?"
    r"|ts|tstp|unix|epoch|start(_time)?|last_changed",
    "label": r"(channel|appliance|device)(_name)?",
    "home": r"home|house|household|dwelling|site|building|resident|lclid|mpan|.*_id",
    "row number": r"|id|index|row|n|no\.?|#|unnamed:_\d+|__index_level_\d+__|level_\d+",
    "unit": r"units?|unit_of_measurement",
}
_REMARKS = re.compile(r"notes?|comments?|remarks?|end(_time)?|duration|year|month|(week)?day|hour|minute")
_ENERGY = re.compile(r"(^|[\W_\d])[km]?wh($|[\W_])|(watt|kilowatt)[_-]?hours?|(^|[\W_])(energy|consumption)$")
_OTHER_QUANTITY = re.compile(
    r"(^|[\W_])(volts?|voltage|amps|current|temp|temperature|humidity|frequency|power_factor"
    r"|cost|price|rssi|linkquality)$"
)
_OTHER_UNITS = {"v", "a", "ma", "hz", "%", "°c", "°f", "var", "p", "£", "€", "$"}
_WATTS_PER_UNIT = {"w": 1.0, "watt": 1.0, "watts": 1.0, "va": 1.0, "kw": 1e3, "kilowatts": 1e3, "mw": 1e-3}
_BRACKETED = re.compile(r"(.*?)_?[(\[]_?([^()\[\]]*?)_?[)\]]")
_SUFFIXED = re.compile(r"(?:(.*?)(?:_in_|_?/_?|_))?(k?w|watts|kilowatts)")


class Heading(NamedTuple):
    name: str
    """Without its unit."""
    meaning: Meaning
    watts_per_unit: float = 1.0


def channel_name(text: str) -> str:
    """Trimmed, in lower case, with `_` for each run of spaces and no control characters."""
    words = unicodedata.normalize("NFKC", text).lower().split()
    return "_".join(filter(None, ("".join(filter(str.isprintable, word)) for word in words)))


def column_heading(header: str) -> Heading:
    name = channel_name(header)
    bracketed = _BRACKETED.fullmatch(name)
    if bracketed and re.fullmatch(_MEANINGS["time"], bracketed[1]):
        return Heading(name, "time")
    for meaning, pattern in _MEANINGS.items():
        if re.fullmatch(pattern, name):
            return Heading(name, meaning)
    return Heading(name, "aside") if _REMARKS.fullmatch(name) else channel_heading(name)


def channel_heading(label: str) -> Heading:
    """Watts, unless the label names another quantity or unit."""
    name = channel_name(label)
    parts = _BRACKETED.fullmatch(name) or _SUFFIXED.fullmatch(name)
    if parts and parts[2] in _WATTS_PER_UNIT:
        return Heading(parts[1] or "watts", "watts", _WATTS_PER_UNIT[parts[2]])
    if _ENERGY.search(name):
        return Heading(name, "energy")
    if _OTHER_QUANTITY.search(name) or (parts and parts[2] in _OTHER_UNITS):
        return Heading(name, "aside")
    return Heading(name, "watts")
