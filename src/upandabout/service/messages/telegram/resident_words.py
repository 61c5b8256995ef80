"""The few things that the resident can write and be sure to need nobody. A whole message must match."""

import re
from typing import Literal

from upandabout.service.messages.telegram.commands import APOSTROPHE, SWITCHED_OFF, tidied

Meaning = Literal["well", "yes", "switched_off", "ok", "thanks"]

_LONGEST = 100
_FINE = r"(?:(?:very |quite )?(?:well|fine|good)|all ?right|okay|ok)"
_PHRASES: dict[Meaning, str] = {
    "well": rf"(?:i am|i{APOSTROPHE}m|(?:all|everything)(?: is|{APOSTROPHE}s)?) {_FINE}"
    r"|(?:very |quite )?fine|(?:very |quite )well|all ?right|false[ _]?alarm|gone out|^well(?=[.!]?$)",
    "yes": r"yes(?:,? i am(?=$|[,.!]| thank))?|yeah|yep|aye",
    "switched_off": SWITCHED_OFF,
    "ok": r"okay|ok|o\.k|[👍👌]",
    "thanks": r"(?:thanks|thank you)(?: very much)?|dear|love|x+\b",
}
"""The first that a message holds is its meaning."""
_PHRASE = re.compile(
    "(?:{})(?:[ ,!]|\\.(?!\\.))*".format("|".join(f"(?P<{name}>{own})" for name, own in _PHRASES.items())),
    re.IGNORECASE,
)


def meaning_of(text: str) -> Meaning | None:
    """None for all else, such as "yes but I fell", "yes please" and "well..."."""
    text, at, found = tidied(text), 0, set()
    while len(text) <= _LONGEST and (phrase := _PHRASE.match(text, at)):
        found.add(phrase.lastgroup)
        at = phrase.end()
    return next((own for own in _PHRASES if own in found), None) if at == len(text) else None
