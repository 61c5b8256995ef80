"""What a combination of appliances says that someone is doing. The built-in table is model-labelled."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from upandabout.model.activities import Purpose, name_pattern, purpose_of
from upandabout.model.arrays import Flags
from upandabout.model.phrases import DESCRIBED_LOAD, the_name
from upandabout.model.settings import Settings
from upandabout.patterns.rows import as_numbers, distinct_rows

NO_ACTIVITY = "no activity"
LIGHTS = "having lights on"
UNATTENDED = (LIGHTS, "washing up", "doing the laundry")
"""These go on whether or not anyone is up."""
_MEAL, _DRINK = "making a meal", "making a hot drink"
TELEVISION, MUSIC = "watching television", "listening to music"
_ANY_NAME = re.compile("")
_BUILT_IN: dict[str, tuple[Purpose, re.Pattern[str]]] = {
    "washing": ("hygiene", name_pattern("shower toothbrush", "bath")),
    "grooming": ("hygiene", _ANY_NAME),
    _MEAL: ("meal", _ANY_NAME),
    _DRINK: ("hot_drink", _ANY_NAME),
    "ironing": ("housework", name_pattern("", "iron")),
    "vacuuming": ("housework", name_pattern("hoover vacuum", "")),
    "sewing": ("housework", name_pattern("sewing", "")),
    "soldering": ("leisure", name_pattern("solder", "")),
    "using a computer": ("leisure", name_pattern("laptop computer monitor", "pc lcd")),
    TELEVISION: ("leisure", name_pattern("television telly entertainment console", "tv")),
    MUSIC: ("leisure", _ANY_NAME),
    "washing up": ("housework", name_pattern("dish", "")),
    "doing the laundry": ("housework", _ANY_NAME),
    LIGHTS: ("light", _ANY_NAME),
}
"""The first that fits a name is its activity. Those that take the most attention come first."""
_PART_OF = {_DRINK: _MEAL, MUSIC: TELEVISION}
_MEALS = ("making breakfast", "making lunch", "making dinner", "making a late meal")
_JOINER = re.compile(r"_?[+,]_?")


class _Rule(NamedTuple):
    appliances: int
    """A bit for each; all must be on."""
    activity: int
    aside: bool = False
    """Named only when there is nothing else to name."""


def _built_in(name: str) -> str | None:
    fitting = (
        activity
        for activity, (purpose, words) in _BUILT_IN.items()
        if purpose == purpose_of(name) and words.search(name.lower())
    )
    return next(fitting, None)


class Labels:
    """The table of activities, for one home's appliances. Only those used by hand get a built-in one."""

    def __init__(self, appliances: Sequence[str], by_hand: Collection[str], settings: Settings) -> None:
        own = {
            frozenset([key] if key in appliances else _JOINER.split(key)): activity
            for key, activity in settings.activities.items()
        }
        self.strangers = sorted({name for names in own for name in names} - set(appliances))
        """Named in the user's labels, and not in the table."""
        rules = [(names, own[names], False) for names in sorted(own, key=len, reverse=True)]
        rest = {
            name: _built_in(name) if settings.built_in_activities else None
            for name in appliances
            if name in by_hand and frozenset([name]) not in own
        }
        for activity in (*(known for known in _BUILT_IN if known != LIGHTS), None, LIGHTS):
            rules += [
                (frozenset([name]), activity or f"using {the_name(name)}", activity in (None, LIGHTS))
                for name in rest
                if rest[name] == activity
            ]
        rules = [rule for rule in rules if rule[0] <= set(appliances)]
        self.activities = tuple(dict.fromkeys(activity for _, activity, _ in rules))
        self._bits = {name: 1 << place for place, name in enumerate(appliances)}
        self._rules = [
            _Rule(sum(self._bits[name] for name in names), self.activities.index(activity), aside)
            for names, activity, aside in rules
        ]
        self._columns = [[appliances.index(name) for name in names] for names, _, _ in rules]
        self.serving = np.zeros((len(appliances), len(self.activities)), bool)
        """[appliance, activity]"""
        for rule, columns in zip(self._rules, self._columns, strict=True):
            self.serving[columns, rule.activity] = True
        described = {f"using {the_name(name)}" for name in appliances if DESCRIBED_LOAD.fullmatch(name)}
        self.unnamed = self.is_among(*described)
        """By activity: those of loads in a meter that are known only by their size."""

    def spoken(self, activity: int, slot: int) -> str:
        name = self.activities[activity]
        return _MEALS[slot] if name == _MEAL else name

    def is_among(self, *activities: str) -> Flags:
        return np.array([activity in activities for activity in self.activities], bool)

    def going_on(self, on: Flags) -> Flags:
        """[row, activity], from [row, appliance]."""
        first, which = distinct_rows(on)
        on, going = on[first], np.zeros((len(first), len(self.activities)), bool)
        for rule, columns in zip(self._rules, self._columns, strict=True):
            going[:, rule.activity] |= on[:, columns].all(axis=1)
        return going[which]

    def _foremost(self, on: int) -> list[int]:
        """One activity, or two at once. An appliance counts towards one rule only."""
        found: dict[int, bool] = {}
        for rule in self._rules:
            if on & rule.appliances == rule.appliances:
                on ^= rule.appliances
                found.setdefault(rule.activity, rule.aside)
        names = {self.activities[activity] for activity in found}
        chosen = [activity for activity, aside in found.items() if not aside]
        chosen = chosen or [activity for activity in found if self.activities[activity] != LIGHTS]
        chosen = [activity for activity in chosen if _PART_OF.get(self.activities[activity]) not in names]
        return (chosen or list(found))[:2]

    def _label(self, on: int, slot: int) -> str:
        parts = list(dict.fromkeys(self.spoken(activity, slot) for activity in self._foremost(on)))
        return parts[0] if " while " in "".join(parts) else " while ".join(parts) or NO_ACTIVITY

    def of_names(self, appliances: Collection[str], slot: int) -> str:
        return self._label(sum(self._bits[name] for name in appliances), slot)

    def of_rows(self, on: Flags, slot: int) -> list[str]:
        return [self._label(row, slot) for row in as_numbers(on)]

    def foremost(self, on: Flags) -> Flags:
        """[row, activity]: those that each row's label names."""
        named = np.zeros((len(on), len(self.activities)), bool)
        for row, number in enumerate(as_numbers(on)):
            named[row, self._foremost(number)] = True
        return named
