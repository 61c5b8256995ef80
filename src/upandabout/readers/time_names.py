"""Which headers name a date or a time, in the languages of western Europe. Names come without accents."""

import re
from typing import Literal

Edge = Literal["start", "end", ""]

_MOMENT = (
    "time|stamp|date|day|hour|ts|tstp|unix|epoch|zeit|zeitpunkt|stempel|uhrzeit|datum|tag|stunde|heure|jour"
    "|horodate|horodatage|tijd|tijdstip|dag|uur|fecha|hora|dia|tiempo|data|ora|orario|giorno|dato|tid"
    "|tidspunkt|tidpunkt|tidsstampel|tidsstempel|klokkeslett|klokkeslæt|klockslag|kl|klo|timme|aika|aikaleima"
    "|ajankohta|kellonaika|paivamaara|paiva|pvm|tunti"
)
_SPAN = "interval|intervall|period|periode|periodo|zeitraum|settlement"
_START = "start|starting|starts|begin|beginning|from|von|beginn|debut|van|inicio|desde|inizio|fra|fran|alku"
_END = "end|ending|ends|to|until|bis|ende|fin|tot|eind|einde|hasta|fine|til|till|slut|slutt|loppu"
_QUALIFIER = "local|utc|gmt|read|reading|meter|usage|measurement|lokal|lokale|locale|mess|ablese"
_JOINERS = {
    "and",
    "und",
    "et",
    "en",
    "y",
    "e",
    "og",
    "och",
    "ja",
    "de",
    "di",
    "of",
    "at",
    "in",
    "s",
    "ms",
    "iso",
}

_COMPOUND = re.compile(f"(?!today)(?:{_MOMENT}|{_SPAN}|{_START}|{_END}|{_QUALIFIER}){{1,3}}")
_ONLY_QUALIFIES = re.compile(f"(?:{_QUALIFIER})+")
_OTHERS = f"(?:{_MOMENT}|{_SPAN}|{_QUALIFIER})*"
_EDGES: dict[Edge, re.Pattern[str]] = {
    "start": re.compile(f"{_OTHERS}(?:{_START}){_OTHERS}"),
    "end": re.compile(f"{_OTHERS}(?:{_END}){_OTHERS}"),
}
_OFFSET = re.compile(r"(?<=utc|gmt)_?[-+]_?[\d:]+")
_LONGEST = 60

ALSO_READINGS = {"data", "van", "tot"}
"""In English, these are no times."""


def names_time(name: str) -> bool:
    words = _words(name)
    if len(name) > _LONGEST or not all(map(_COMPOUND.fullmatch, words)):
        return name == "last_changed"
    return not all(map(_ONLY_QUALIFIES.fullmatch, words))


def edge_of(name: str) -> Edge:
    """Which end of an interval a time's header names."""
    edges = [edge for edge, pattern in _EDGES.items() if any(map(pattern.fullmatch, _words(name)))]
    return edges[0] if len(edges) == 1 else ""


def _words(name: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", _OFFSET.sub("", name)) if word not in _JOINERS]
