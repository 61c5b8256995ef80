"""What an entity is, and whose, by its id and its unit."""

import re
from typing import Literal, NamedTuple

from upandabout.model.activities import name_pattern
from upandabout.model.readings import MAINS, names_whole_house
from upandabout.model.settings import Settings
from upandabout.readers.names import channel_name
from upandabout.readers.plug_names import names_a_plug

Kind = Literal["power", "counter", "switch", "other"]

UNITS: dict[str, tuple[Kind, float]] = {
    "mW": ("power", 1e-3),
    "W": ("power", 1),
    "kW": ("power", 1e3),
    "mWh": ("counter", 1e-3),
    "Wh": ("counter", 1),
    "kWh": ("counter", 1e3),
    "MWh": ("counter", 1e6),
}
"""With the watts or watt-hours in each."""
MOST_ENTITIES = 30_000
UNTELLING = "nothing says that it is power"
NO_VALUE = "unavailable or unknown"

_LONGEST_ID = 255
_PERIOD = "today|today_s|daily|day|weekly|week|monthly|month|this_month_s|yearly|year"
_COUNTER = re.compile(
    rf"(?:(.*?)_)??(?:(?:(?:total|{_PERIOD})_)?(?:energy|energie|energia|kwh)|(?:total|{_PERIOD})_consumption"
    r"|(?:current_)?summation_delivered|electric(?:ity)?_(?:consumption_kwh|import|delivered)|total_power_import)"
    rf"(?:_(?:total|{_PERIOD}|consumption|consumed|import|usage|used|meter|kwh))*"
)
_POWER = re.compile(
    r"(?:(.*?)_)??(?:(?:energy_|current_|active_|load_|total_active_)?power|current_(?:consumption|demand)"
    r"|instantaneous_demand|electric_consumption_w|(?:electricity_)?currently_delivered|watts?|wattage|k?w"
    r"|(?:derzeitige_|aktuelle_|wirk)?leistung|(?:huidig_|actief_)?vermogen|puissance|potencia|potenza|effekt)"
    r"(?:_(?:consumption|usage|import|now|active|k?w|watts?))*"
)
_POWER_FIRST = re.compile(r"power_(.+)")
_SHARE = re.compile(r"_(?:phase_(?:l?[123]|[abc])|l[123]|tariff?_[1-4]|t[1-4])(?=_|$)|(?<=_delivered)_[12]$")
_COPY = re.compile(r"_\d+$")
_DEVICE_PART = re.compile(r"_(switch_0|electrical_measurement|smartenergy_metering)$")
_METER_WORDS = re.compile(r"(?<![a-z0-9])(p1|dsmr(_reading)?|glow|linky|home|main|huis|haus)(?![a-z0-9])")
_METER_MAKES = re.compile(r"octopus_energy_electricity_|shelly_?(pro_?)?3em|tibber_pulse")

# In order, and looked for even where the unit is watts.
_NOT_USE = {
    "power made, stored or sent out": name_pattern(
        "solar photovolt produc generat export inverter return feed_in einspeis forecast envoy fronius"
        " growatt goodwe solax sungrow hoymiles opendtu balkonkraft powerwall teruglever",
        "pv yield discharge",
    ),
    "a battery's": name_pattern("batter(?!y_charger) akku iphone pixel galaxy", "ups"),
    "not active power": name_pattern("apparent reactive factor scheinleistung blindleistung", "va var"),
    "not electricity": re.compile(
        r"(?<![a-z])(gas(?!_(boiler|hob|oven|cooker|fire))|water_meter|heat_meter)"
    ),
    "not a present reading of use": name_pattern(
        "yesterday previous last_ average maximum minimum limit estimat untracked remaining",
        "max min avg mean peak cost price rate charge tx rx signal transmit cpu gpu",
    ),
}
_OTHER_QUANTITIES = {
    "a voltage or a current": name_pattern("voltage spannung amper", "volt current v a"),
    "a temperature or humidity": name_pattern("temperatur humidity", "temp"),
    "a signal's strength": name_pattern("rssi linkquality wifi", "lqi"),
}


class Entity(NamedTuple):
    kind: Kind
    channel: str = ""
    share: str = ""
    """The phase or tariff, if it is only one of them."""
    reason: str = ""
    """Why it is set aside."""
    is_guess: bool = False
    """Only its values can show that it is power."""


def understood(entity_id: str, unit: str | None, settings: Settings) -> Entity:
    domain, _, name = channel_name(entity_id).rpartition(".")
    if len(name) > _LONGEST_ID:
        return Entity("other", reason="not an entity")
    if ":" in entity_id:
        return Entity("other", reason="statistics imported from elsewhere")
    if domain == "switch":
        return Entity("switch", _DEVICE_PART.sub("", name).removesuffix("_switch"))
    if domain not in ("sensor", ""):
        return Entity("other", reason="not a sensor")
    if unit and unit not in UNITS:
        return Entity("other", reason="neither power nor energy, by its unit")
    share = "".join(_SHARE.findall(name))
    kind, stem = _by_name(_SHARE.sub("", name))
    kind = UNITS[unit][0] if unit else kind
    if stem is None:
        stem, share = name, ""
    is_chosen = stem in settings.channels
    if not is_chosen and (reason := _first_reason(_NOT_USE, name)):
        return Entity("other", reason=reason)
    if kind == "other":
        return _without_telling_name(name, settings)
    channel = stem if is_chosen else MAINS if _METER_MAKES.match(stem) else _channel(stem, name)
    return Entity(kind, channel, share)


def _first_reason(patterns: dict[str, re.Pattern[str]], name: str) -> str | None:
    return next((reason for reason, words in patterns.items() if words.search(name)), None)


def _by_name(name: str) -> tuple[Kind, str | None]:
    """Home Assistant ends the second of two like names in `_2`."""
    plain = _COPY.sub("", name)
    endings: dict[Kind, re.Pattern[str]] = {"counter": _COUNTER, "power": _POWER}
    for kind, pattern in endings.items():
        if found := pattern.fullmatch(plain):
            stem = _DEVICE_PART.sub("", found[1] or "")
            return kind, stem and stem + name[len(plain) :]
    if (found := _POWER_FIRST.fullmatch(name)) and (names_a_plug(found[1]) or _is_whole_house(found[1])):
        return "power", found[1]
    return "other", None


def _without_telling_name(name: str, settings: Settings) -> Entity:
    if name in settings.channels:
        is_counter = (settings.channel(name).unit or "").endswith("h")
        return Entity("counter" if is_counter else "power", name)
    if names_a_plug(name) or _is_whole_house(name):
        return Entity("power", _channel(name, name), is_guess=True)
    return Entity("other", name, reason=_first_reason(_OTHER_QUANTITIES, name) or UNTELLING)


def _is_whole_house(stem: str) -> bool:
    return stem == "electricity" or names_whole_house(_METER_WORDS.sub("meter", stem))


def _channel(stem: str, name: str) -> str:
    if not stem:  # A bare `sensor.power` may be anything, but these are the names of Dutch meters.
        return MAINS if re.match("(power|energy)_consumption|total_|electricity_", name) else name
    return MAINS if _is_whole_house(stem) else stem
