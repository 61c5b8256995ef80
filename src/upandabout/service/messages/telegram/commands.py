"""What a contact means. A whole message must match, so "not ok" and "ok?" mean nothing."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from upandabout.service.store.incidents import Outcome

Verb = Literal["ok", "outcome", "status", "away", "back", "help"]


@dataclass(frozen=True)
class Command:
    verb: Verb
    outcome: Outcome | None = None
    rest: str = ""
    """An outcome's note, or when an absence ends."""
    homes: frozenset[int] = frozenset()
    """Those that bear the name it gives, if it gives one."""
    is_about_the_writer: bool = False
    is_about_an_appliance: bool = False
    """A "switched off" answers no other alert: it could be said of a phone."""


_LONGEST = 1200
_DECORATION = re.compile("[\ufe0f\u200b-\u200f\U0001f3fb-\U0001f3ff]")
"""Skin tones, and marks that cannot be seen."""
_SLASH = re.compile(r"^/(\w+)(?:@\w+)?")
APOSTROPHE = "['\u2019]?"
_WHO = rf"(?:(?:she|he|they|all|everything|i)(?: is| are| am|{APOSTROPHE}(?:s|re|m)) |is )"
_SEEN = r"(?:okay|ok|o\.k|kk?|ack|acknowledged?|seen|got it|on it|on my way|will do|[👍👌])"
_SOON = r"(?: (?:right |just )?now| straight away| right away)?"
_CONTACT = r"(?: (?:on )?(?:her|him|them|it))?"
_THERE = r" (?:a?round|over|there)(?: there| to see (?:her|him|them)| to check)?"
_ACTING = (
    rf"(?:(?:i am |i{APOSTROPHE}m )?(?:just )?"
    rf"(?:(?:ringing|calling|phoning|checking){_CONTACT}"
    rf"|(?:going|heading|popping|driving){_THERE}|on (?:my|the) way)"
    rf"|(?:i will |will |i{APOSTROPHE}ll )(?:(?:ring|call|phone|check){_CONTACT}"
    rf"|(?:go|head|pop|drive){_THERE})){_SOON}"
)
SWITCHED_OFF = (
    rf"(?:(?:(?:i|she|he)(?: have| has|{APOSTROPHE}(?:ve|s))? |it(?: is|{APOSTROPHE}s) )?(?:just )?"
    rf"(?:switched|turned)(?: it)? off(?: now)?|it(?: is|{APOSTROPHE}s) off(?: now)?|off now)"
)
_TAKEN_ON = rf"(?:{_ACTING}|{_SEEN}|{SWITCHED_OFF})"
_VERBS: dict[Verb, str] = {
    "ok": rf"(?:(?:yes|thanks)[ ,.!]+)?{_TAKEN_ON}"
    rf"(?:[ ,.!-]*(?:{_TAKEN_ON}|thanks|thank you|thx)){{0,5}}[ .!]*",
    "status": r"status[ .!?]*",
    "back": rf"{_WHO}?(?:back(?: home| at home)?|home again)[ .!]*",
    "help": r"(?:help|start|commands|\?)[ .!?]*",
    "away": rf"{_WHO}?away\b:? ?(?P<rest>[^?]*?)[.!]*",
}
_OUTCOMES: dict[Outcome, str] = {
    "well": rf"(?:{_WHO}|all )(?:well|fine|good|okay|ok)|well(?=:|[.!]?$|!+$)",
    "false_alarm": r"false[ _]?alarm",
    "helped": r"helped",
    "equipment_fault": r"equipment[ _]fault",
    "away": rf"{_WHO}?gone out",
}
_NOTE = r"(?:\.|!*|(?: ?[:,.!\u2013\u2014]| -) ?(?P<rest>\w.*))"
_DOUBT = re.compile(
    rf"\?|\b(?:no|not|nobody|never|cannot|but|except|unless|if|maybe|probably|hope\w*|think|unsure|unwell"
    rf"|(?:ca|do|does|did|is|was|has|have|wo|could|are)n{APOSTROPHE}t)\b",
    re.IGNORECASE,
)


def tidied(text: str) -> str:
    return " ".join(_SLASH.sub(r"\1", _DECORATION.sub("", text).strip()).split())


def understood(text: str, names: Mapping[int, str]) -> Command | None:
    """`names` are those of the writer's homes, by number. One may come first or last."""
    text = tidied(text)
    if len(text) > _LONGEST:
        return None
    if (command := _command(text)) and command.verb != "away":
        return command
    # "Away until 12 May" names no home, even one that is called May.
    before_last = "(?:, ?| for )" if command else "[ ,]+(?:for )?"
    named: dict[int, Command] = {}
    for home_id, name in names.items():
        either = f"(?:{re.escape(' '.join(name.split()))}|home {home_id})"
        first = re.fullmatch(rf"{either}[ :,]+(.+)", text, re.IGNORECASE)
        last = re.fullmatch(rf"(.+?){before_last}{either}[.!]*", text, re.IGNORECASE)
        if about_it := (first and _command(first[1])) or (last and _command(last[1])):
            named[home_id] = about_it
        elif not command:  # As in "ringing Mum now".
            within = _command(re.sub(rf"(?<= ){either}(?!\w)", "her", text, flags=re.IGNORECASE))
            if within and within.verb == "ok":
                named[home_id] = within
    return replace(next(iter(named.values())), homes=frozenset(named)) if named else command


def _command(text: str) -> Command | None:
    is_about_the_writer = text[:1] in "iI" and not text.lower().startswith("is ")
    for verb, pattern in _VERBS.items():
        if match := re.fullmatch(pattern, text, re.IGNORECASE):
            if verb == "ok":
                return Command(verb, is_about_an_appliance=bool(re.search(SWITCHED_OFF, text, re.IGNORECASE)))
            return Command(
                verb, rest=match.groupdict().get("rest", ""), is_about_the_writer=is_about_the_writer
            )
    for outcome, pattern in _OUTCOMES.items():
        if match := re.fullmatch(f"(?:{pattern}){_NOTE}", text, re.IGNORECASE):
            note = match["rest"] or ""
            # "All well, but she does not answer" must not close an alert.
            if not _DOUBT.search(note):
                return Command("outcome", outcome, note, is_about_the_writer=is_about_the_writer)
    return None
