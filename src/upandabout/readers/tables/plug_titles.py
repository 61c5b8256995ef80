"""The plug that a file or a sheet is named after."""

import re

from upandabout.model.readings import names_whole_house
from upandabout.readers.names import channel_name
from upandabout.readers.plug_names import names_a_plug
from upandabout.readers.tables.time_words import is_month

_WORD = re.compile(r"(?:plug|socket|outlet)_?\d\d?(?![\d.]|[-_]\d\d(?!\d))|[^\W\d_]+")
_SAYS_NOTHING = re.compile(
    r"power|energy|electricity|consumption|usage|use|k?wh?|watts|data|readings?|history|log|export|download"
    r"|sensor|copy|of|to|from|part|week|old|new|final|latest|q|t|z|st|nd|rd|th|house|home|flat|smart"
)
_INSTRUMENT = re.compile(r"(energy|power|electricity|home|house|smart)[\W_]*monitor")
_MACHINE = re.compile(r"heater|boiler|immersion|(heat)?pump|router|dehumidifier")
_ENDING = re.compile(r"(s|y?ers?|ing|maker|machine)$")


def plug_in(title: str) -> str:
    """`kettle`, of "Kettle 2026-01" and of "kettle_power (2)"; empty if it names no appliance or plug."""
    text = _INSTRUMENT.sub("meter", channel_name(re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", title)))
    words = [word for word in _WORD.findall(text) if not _SAYS_NOTHING.fullmatch(word) and not is_month(word)]
    if not words or any(names_whole_house(word) or word in ("import", "without") for word in words):
        return ""
    return "_".join(words) if any(map(_is_appliance, words)) else ""


def _is_appliance(word: str) -> bool:
    """The list matches within words, but Coventry is no oven and Mrs Lampard no lamp."""
    word = word.rstrip("_0123456789")
    if _MACHINE.fullmatch(word):
        return True
    return any(names_a_plug(stem) and not names_a_plug(stem[:-1]) for stem in (word, _ENDING.sub("", word)))
