"""What a column's header, or a channel's label, says about its values."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

from upandabout.model.readings import MAINS
from upandabout.readers import energy_names
from upandabout.readers.time_names import names_time

Meaning = Literal["time", "label", "home", "id", "row number", "unit", "watts", "energy", "aside", "unread"]
"""A format calls a column unread if it need not even be parsed. A table then never holds it."""

UNNAMED_ENERGY = "energy"
"""The name of energy whose header names no appliance."""
USAGE_NAMES = {
    f"{what}{use}" for what in ("", "units_", "electricity_") for use in ("usage", "use", "used", "consumed")
}
"""Alone and with no unit, they are energy."""
VALUE_NAMES = {
    *USAGE_NAMES,
    *(
        "watts",
        "watt",
        "power",
        "active_power",
        "value",
        "reading",
        "read_value",
        "consumption",
        "data",
    ),
    *("leistung", "wirkleistung", "wert", "messwert", "verbrauch", "puissance", "valeur", "consommation"),
    *("vermogen", "waarde", "verbruik", "volume", "potencia", "valor", "consumo", "potenza", "valore"),
    *("effekt", "verdi", "værdi", "värde", "forbruk", "forbrug", "förbrukning", "teho", "arvo", "kulutus"),
    UNNAMED_ENERGY,
}
"""Headers that say nothing of whose the values are."""

_MEANINGS: dict[Meaning, re.Pattern[str]] = {
    "label": re.compile(
        r"(channel|appliance|device)(_name)?|gerät|appareil|apparaat|aparato|dispositivo|elettrodomestico"
        r"|apparat|laite|kanaa?l|canale?"
    ),
    "home": re.compile(
        r"(home|house(hold)?|dwelling|flat|apartment|site|building|property|premises|address|account|resident"
        r"|customer|client|patient|person|tenant|occupant|participant|(service_?)?user|kunde|klant|bewohner"
        r"|bewoner|wohnung|woning|adresse?)_?(id|name|n[or]|num(ber|mer)?|ref(erence)?|code|#)?|lclid|mpan|cups"
    ),
    "id": re.compile(r".*_id|(meter_)?serial(_number)?|meter_(no|number)|mprn|nmi|ean(.?code)?"),
    "row number": re.compile(r"|id|index|row|n|no|nr|#|unnamed:_\d+|__index_level_\d+__|level_\d+"),
    "unit": re.compile(r"units?|uom|unit_of_measure(ment)?|einheit|unit[éà]|eenheid|unidad|enhe[td]|yksikkö"),
}
_WHOLE_HOUSE = {
    "global_active_power",
    "electricity",
    "electric",
    "elec",
    "strom",
    "stroom",
    "gesamt",
    "gesamtleistung",
    "haus",
    "maison",
    "totaal",
    "huis",
    "totale",
    "casa",
    "totalt",
    "yhteensä",
}
_LONGEST_RATE = 60
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_REMARKS = re.compile(
    r"notes?|comments?|remarks?|issues|flags?|quality|duration|year|month|week(day)?|day_of_week|minute"
    r"|tariff|stdortou|acorn(_grouped)?|(is_?)?estimated?\??|time_?zone|tz|(utc_|tz_)?offset|l[123]_(max|min)(_w)?|wochentag"
    r"|bemerkung(en)?|kommentar|commentaires?|opmerking(en)?|observaciones|notas?"
)
_REASONS = {
    "home": "names the home",
    "id": "names the meter",
    "row number": "numbers the rows",
    "time": "another date or time",
}
_SPLIT_UNIT = re.compile(r"(?<![a-z])([km])[-_](?=w_?h(?![a-z])|w[)\]])")
"""Tools that part a header's words at capitals write kWh as 'k Wh'."""
_KILOWATTS = re.compile(r"kw(?![a-z])|kilowatt")
_OTHER_QUANTITY = re.compile(
    r"(^|[\W_])(volts?|voltage|amps|current|temp|temperature|humidity|frequency|power_factor"
    r"|cost|price|rssi|linkquality|(min|max|avg|l[123])_[va]|reactive_power|intensity"
    r"|spannung|temperatuu?r|température|temperatura|kosten|preis|prijs|prix"
    r"|precio|prezzo|pris|[£€$]|lux|illuminance|brightness|light_level|co2e?|carbon|emissions|pressure"
    r"|pm_?(10|2.?5)|t?voc|gas|battery_level|soc)$|^water$"
)
_OTHER_UNITS = {
    *("v", "a", "ma", "hz", "var", "kvar", "kvarh", "%", "°c", "°f", "m3", "ft3", "l", "litres"),
    *("p", "£", "€", "$", "eur", "gbp", "usd", "kr", "g", "kg", "ppm", "lx", "lux", "dbm", "hpa"),
}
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
    tariff: str = ""
    """Which of the meter's rates, where the home's use is their sum."""

    @property
    def is_reading(self) -> bool:
        return self.meaning in ("watts", "energy")


@lru_cache(maxsize=1024)
def channel_name(text: str) -> str:
    """Trimmed, in lower case, with `_` for each run of spaces and no control characters."""
    words = unicodedata.normalize("NFKC", _COLOUR_CODE.sub("", text)).lower().split()
    name = "_".join(filter(None, ("".join(filter(str.isprintable, word)) for word in words)))
    return name.rstrip(".")  # Phone keyboards add one.


def unaccented(text: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFD", text) if not unicodedata.combining(char))


@lru_cache(maxsize=1024)
def column_heading(header: str) -> Heading:
    name = channel_name(header)
    heading = channel_heading(name)
    bracketed = _BRACKETED.fullmatch(name)
    if heading.scale is None and names_time(unaccented(bracketed[1] if bracketed else name)):
        return Heading(name, "time")
    for meaning, pattern in _MEANINGS.items():
        if pattern.fullmatch(name):
            return Heading(name, meaning)
    if _REMARKS.fullmatch(name):
        return Heading(name, "aside")
    return heading._replace(name=MAINS) if heading.name in _WHOLE_HOUSE else heading


def channel_heading(label: str) -> Heading:
    """Watts, unless the label names another quantity or unit."""
    name = _SPLIT_UNIT.sub(r"\1", channel_name(label))
    parts = _BRACKETED.fullmatch(name) or _SUFFIXED.fullmatch(name)
    if parts and parts[2] in _WATTS_PER_UNIT:
        is_outgoing = energy_names.is_only_outgoing(parts[1] or "")
        return Heading(parts[1] or "watts", "watts", _WATTS_PER_UNIT[parts[2]], is_outgoing=is_outgoing)
    if parts and parts[2] in _OTHER_UNITS:
        return Heading(name, "aside")
    if energy_names.ENERGY.search(name) or energy_names.ONLY_A_REGISTER.fullmatch(name):
        return _energy_heading(name)
    if parts and energy_names.OTHER_UNIT.fullmatch(parts[2]):
        return _energy_heading(name)
    if _OTHER_QUANTITY.search(name):
        return Heading(name, "aside")
    scale = _WATTS_PER_UNIT["kw"] if _KILOWATTS.search(name) else None
    return Heading(name, "watts", scale, is_outgoing=energy_names.is_only_outgoing(name))


def rates_without_units(header: list[str]) -> dict[str, Heading]:
    """Alone, `Day` is a date and `Low` a plug. Beside `Night` and `Normal`, they are a meter's rates."""
    rates: dict[str, Heading] = {}
    for cell in header:
        if len(cell) < _LONGEST_RATE and energy_names.TARIFF.search(channel_name(cell)):
            own = channel_heading(cell)
            rate = own if own.scale is not None or not own.is_reading else channel_heading(f"{cell} energy")
            rates |= {cell: rate} if rate.tariff and not rate.is_outgoing else {}
    names = {rate.tariff for rate in rates.values()}
    if not names & {"night", "nacht"}:
        names -= {"day", "dag"}
    # Beside plugs, these are rather thermometers.
    if any(column_heading(cell).meaning == "watts" for cell in header if cell not in rates):
        names = {name for name in names if not re.fullmatch(r"[tf]_?\d|high|low", name)}
    if len(names) < 2:
        return {}
    return {cell: rate for cell, rate in rates.items() if rate.tariff in names and rate.scale is None}


def _energy_heading(name: str) -> Heading:
    if energy_names.GAS.search(name) or energy_names.COST.search(name):
        return Heading(name, "aside")
    tariff = energy_names.tariff_of(name)
    channel, watt_hours, interval = energy_names.energy_terms(name.replace(tariff, " ") if tariff else name)
    if energy_names.COMPARISON.fullmatch(channel):
        return Heading(name, "aside")
    is_register = bool(energy_names.REGISTER.search(name) or tariff.startswith("1.8"))
    is_outgoing = bool(energy_names.OUTGOING.search(name))
    scale = watt_hours or (0 if energy_names.OTHER_UNIT.search(name) else None)
    channel = "" if tariff else channel
    return Heading(channel or UNNAMED_ENERGY, "energy", scale, interval, is_register, is_outgoing, tariff)


def why_set_aside(heading: Heading) -> str:
    if heading.meaning in _REASONS:
        return _REASONS[heading.meaning]
    if energy_names.COST.search(heading.name):
        return "a cost"
    if energy_names.GAS.search(heading.name):
        return "gas"
    return "a remark" if _REMARKS.fullmatch(heading.name) else "not electricity used"
