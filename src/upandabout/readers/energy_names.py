"""What the header of a column of energy says: whose it is, its unit and its interval."""

import re

from upandabout.model.clock import HOUR, MINUTE


def _words(pattern: str) -> re.Pattern[str]:
    """Whole words, where `_` parts words too."""
    return re.compile(rf"(?<![a-z0-9])(?:{pattern})(?![a-z0-9])")


_USE = "consumption|verbrauch|verbruik|consommation|consumo|consumi|forbruk|forbrug|f[oö]rbrukning|kulutus"
_IMPORT = "import(ed)?|(netz)?bezug|levering|afname|soutirage|prelievo|prelevata|grid|net"
_REGISTER = (
    r"cumul[a-z]*|accumulated|register|lifetime|meter_?read(ing)?s?|running_total|today|so_far"
    r"|counter(?!_?(lamp|light|top|plug|socket))"
    r"|z(ä|ae)hlerstand|meterstand(en)?|lectura|lettura|m[åä](ler|tar)(stand|ställning)|mittarilukema"
    r"|1\.8\.0"
)

ENERGY = re.compile(
    rf"kw[\W_]?h(?![a-z])|(?<![a-z])m?wh(?![a-z])|watt.?(hour|min)|(?<![a-z])w[-.·]?min(?![a-z])"
    rf"|energy(?!.?sav)|[eé]nerg(i|ie|[ií]a)(?![a-z])|{_USE}"
)
GAS = _words(
    r"(natural|erd|aard)?_?(gas|gaz)(verbrauch|verbruik)?(?!_?(boiler|hob|oven|cooker|fire))|m3|ft3|therms?"
)
COST = _words(
    r"costs?|price|charge|(p|c|ct|pence|eur|kr|öre|øre|[£€$])(/|_per_)kwh|kosten|preis|prijs|prix|co[uû]t|precio"
    r"|coste|costo|prezzo|pris|kostnad|hinta"
)
REGISTER = _words(_REGISTER)
ONLY_A_REGISTER = re.compile(
    rf"(?!today|so_far)(?:{_REGISTER})|.+_(counter|register|meter_?reading|cumulative)"
)
"""Headers that need no word for energy. A `counter_lamp` is in the kitchen."""
OTHER_UNIT = _words(r"[mg]wh|[km]?j|joules?|btu")
OUTGOING = _words(
    r"export(ed)?|generat(ed|ion)|production|solar|pv|feed.?in|returned|einspeisung|erzeugung|teruglevering"
    r"|injecti(e|on)|productie|vertida|excedentes?|immissione|immessa|produ[kc]s?[jt]i?on|tuotanto|2\.8\.\d"
)
IMPORT = _words(rf"{_IMPORT}|1\.8\.\d")
TARIFF = _words(
    r"(t|f|rate|tariff?|tarief|register)_?[1-4]|1\.8\.[1-4]|(off|on|mid)?.?peak|shoulder|day|night|low|high"
    r"|normal|ht|nt|hp|hc|heures_(pleines|creuses)|dal|piek|normaal|laag|hoog|dag|nacht|punta|llano|valle"
)

COMPARISON = re.compile(
    r"(average|avg|typical|forecast|predicted|expected|budget|target|benchmark|neighbou?rs?|(last|previous)_"
    r"(day|week|month|year)|(similar|efficient)_(homes?|households?))(_(home|house|household))?"
)
"""What a supplier shows beside the home's own use."""
_OF_PANELS = _words(r"panels?|inverter|array|roof|output|yield|to|k?w|watts")

WATT_MINUTE = 1 / 60
_WATT_HOURS = {
    _words(r"w[-.·]?min|watt.?min(ute)?s?"): WATT_MINUTE,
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
    rf"|interval|per|in|en|(strom|stroom|energie|el|strøm|sähkön)?({_USE})|[eé]nerg(i|ie|[ií]a)|wert|menge|valeur"
    r"|waarde|volume?|valore?|index|rate|tariff?|tarief|quantity|units"
)
_WHOLE_HOUSE = _words(
    rf"{_IMPORT}|total|active|electric(al)?|elec|power|load|demand|supply|smart|meter(ed)?"
    r"|whole|house(hold)?|home|aggregate|delivered|gesamt|totaal|totale|attiva|activa|strom|stroom|elektriciteit"
    r"|[eé]lectri(que|cit[eé]|ca)"
)


def energy_terms(name: str) -> tuple[str, float, int]:
    """The channel, the watt-hours in one unit and the interval in seconds; empty or 0 if not named."""
    name, watt_hours = _take(name, _WATT_HOURS)
    name, interval = _take(name, _INTERVALS)
    name = REGISTER.sub(" ", name)
    channel = "_".join(re.findall(r"[^\W_]+(?:[-'.][^\W_]+)*", _MEASURE.sub(" ", name)))
    if channel in ("15", "30", "60"):  # As in Norway's "KWH 60 Forbruk".
        return "", watt_hours, int(channel) * MINUTE
    return channel if _WHOLE_HOUSE.sub("", channel).strip("_-") else "", watt_hours, int(interval)


def is_only_outgoing(name: str) -> bool:
    """`pv` and `grid_export` are, but a `solar_thermal_pump` uses power."""
    return bool(OUTGOING.search(name)) and not energy_terms(_OF_PANELS.sub(" ", OUTGOING.sub(" ", name)))[0]


def tariff_of(name: str) -> str:
    """Which of a meter's rates the header names, if it names no appliance, as `night_light` does."""
    found = TARIFF.search(name)
    return found[0].strip("_") if found and not energy_terms(TARIFF.sub(" ", name))[0] else ""


def _take(name: str, values: dict[re.Pattern[str], float] | dict[re.Pattern[str], int]) -> tuple[str, float]:
    """The name without the first pattern that it holds, and that pattern's value."""
    for pattern, value in values.items():
        if pattern.search(name):
            return pattern.sub(" ", name), value
    return name, 0
