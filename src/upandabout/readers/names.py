"""What a column's header, or a channel's label, says about its values."""

import re
import unicodedata
from typing import Literal, NamedTuple

from upandabout.readers import energy_names

Meaning = Literal["time", "label", "home", "id", "row number", "unit", "watts", "energy", "aside", "unread"]
"""A format calls a column unread if it need not even be parsed. A table then never holds it."""

UNNAMED_ENERGY = "energy"
"""The name of energy whose header names no appliance."""
VALUE_NAMES = {"watts", "watt", "power", "active_power", "value", "reading", "usage", UNNAMED_ENERGY}
"""Headers that say nothing of whose the values are."""

_MEANINGS: dict[Meaning, str] = {
    "time": r"((local|utc|unix)_?)?(time_?(stamp)?|date(_?(and_|&_|/)?_?time)?)(_(local|utc|ms|s))?"
    r"|ts|tstp|unix|epoch|start(_time)?|last_changed",
    "label": r"(channel|appliance|device)(_name)?",
    "home": r"(home|house(hold)?|dwelling|flat|site|building|resident|customer)_?(id|name|no|number)?"
    r"|lclid|mpan",
    "id": r".*_id",
    "row number": r"|id|index|row|n|no|#|unnamed:_\d+|__index_level_\d+__|level_\d+",
    "unit": r"units?|unit_of_measurement",
}
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_REMARKS = re.compile(
    r"notes?|comments?|remarks?|issues|flags?|quality|end(_time)?|duration|year|month|(week)?day|hour|minute"
    r"|tariff|stdortou|acorn(_grouped)?"
)
_SPLIT_UNIT = re.compile(r"(?<![a-z])([km])[-_](?=w_?h(?![a-z])|w[)\]])")
"""Tools that part a header's words at capitals write kWh as 'k Wh'."""
_KILOWATTS = re.compile(r"kw(?![a-z])|kilowatt")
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
    scale: float | None = None
    """The watts in one unit or, for energy, the watt-hours; None if it names no unit, 0 if an unknown one."""
    interval_s: int = 0
    """For energy, where the header says how long each reading is."""
    is_register: bool = False
    is_outgoing: bool = False
    """Energy that the home made or sent out, rather than used."""

    @property
    def is_reading(self) -> bool:
        return self.meaning in ("watts", "energy")


def channel_name(text: str) -> str:
    """Trimmed, in lower case, with `_` for each run of spaces and no control characters."""
    words = unicodedata.normalize("NFKC", _COLOUR_CODE.sub("", text)).lower().split()
    name = "_".join(filter(None, ("".join(filter(str.isprintable, word)) for word in words)))
    return name.rstrip(".")  # Phone keyboards add one.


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
    name = _SPLIT_UNIT.sub(r"\1", channel_name(label))
    parts = _BRACKETED.fullmatch(name) or _SUFFIXED.fullmatch(name)
    if parts and parts[2] in _WATTS_PER_UNIT:
        return Heading(parts[1] or "watts", "watts", _WATTS_PER_UNIT[parts[2]])
    if energy_names.ENERGY.search(name):
        return _energy_heading(name)
    if _OTHER_QUANTITY.search(name) or (parts and parts[2] in _OTHER_UNITS):
        return Heading(name, "aside")
    return Heading(name, "watts", _WATTS_PER_UNIT["kw"] if _KILOWATTS.search(name) else None)


def _energy_heading(name: str) -> Heading:
    if energy_names.NOT_ELECTRICITY.search(name):
        return Heading(name, "aside")
    channel, watt_hours, interval = energy_names.energy_terms(name)
    is_register, is_outgoing = energy_names.REGISTER.search(name), energy_names.OUTGOING.search(name)
    scale = watt_hours or (0 if energy_names.OTHER_UNIT.search(name) else None)
    return Heading(channel or UNNAMED_ENERGY, "energy", scale, interval, bool(is_register), bool(is_outgoing))


def mentions_other_unit(text: str) -> bool:
    """Whether a title says that what follows is energy or kilowatts."""
    return bool(re.search(r"\b(k?wh|kw)\b", text, re.IGNORECASE))
