"""Each slot's usual patterns, and what could not be done, in a relative's words."""

from collections import defaultdict
from typing import NamedTuple

from upandabout.model.phrases import capitalised, spoken_list, spoken_name
from upandabout.patterns.analysis import Analysis
from upandabout.patterns.found import SlotFindings
from upandabout.report.wording import shortened_list

_MOST_APPLIANCES = 4


class Habit(NamedTuple):
    activity: str
    how_often: str
    appliances: str


def how_often(support: float, slot_name: str) -> str:
    """Never "10 in 10" of what was sometimes missed."""
    if support >= 1:
        return f"on every {slot_name} seen"
    tenths = int(10 * support + 0.5)
    return f"on nearly every {slot_name}" if tenths == 10 else f"on {tenths} {slot_name}s in 10"


def habits(slot: SlotFindings) -> list[Habit]:
    return [
        Habit(
            capitalised(pattern.activity),
            how_often(pattern.support, slot.slot.name),
            shortened_list([spoken_name(name) for name in pattern.appliances], _MOST_APPLIANCES),
        )
        for pattern in slot.one_pattern_per_activity
    ]


def slot_limits(analysis: Analysis) -> list[str]:
    """What holds for several slots is said once."""
    alike: dict[tuple[str, ...], list[tuple[str, str]]] = defaultdict(list)
    for slot in analysis.slots:
        for sentence in slot.cannot:
            alike[tuple(sentence.split(slot.slot.name))].append((sentence, f"{slot.slot.name}s"))
    return [
        f"{first} The same goes for {spoken_list([slots for _, slots in rest])}." if rest else first
        for (first, _), *rest in alike.values()
    ]
