"""Hand-operated or automatic: by behaviour, helped by the name, and decided afresh each midnight."""

from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Flags, Floats, Ints
from upandabout.model.clock import HOUR
from upandabout.model.settings import Role
from upandabout.sensing.rhythm import CYCLING_CALM_HOURS, UNKNOWN, Rhythm

_CALM_HOURS_TO_OVERRULE_A_NAME = 1
_NEVER_RESTS_WATTS = 40
_REST_OF_A_STRANGER = 3 * HOUR
"""Until a channel has a role, only a switch-on after a rest longer than any fridge's is a sign of life."""


class Roles(NamedTuple):
    verdicts: list[tuple[Role | None, str]]
    """Each with its reason."""
    daily: Ints
    """Each day's place in `verdicts`."""

    def days_as(self, *roles: Role | None) -> Flags:
        return np.array([role in roles for role, _ in self.verdicts])[self.daily]

    def trusts(self, day: Ints, rests: Ints) -> Flags:
        """Whether switch-ons on these days, after these seconds of rest, can be signs of life."""
        rested = rests >= _REST_OF_A_STRANGER
        return self.days_as("hand-operated")[day] | (self.days_as(None)[day] & rested)


def decide_roles(chosen: Role | None, named: Role | None, rhythm: Rhythm, standby: Floats) -> Roles:
    if chosen:
        return Roles([(chosen, "set in home.toml")], np.zeros(len(standby), int))
    if named in ("mains", "automatic"):
        return Roles([(named, "by its name")], np.zeros(len(standby), int))
    cycled = rhythm.calm_within(_CALM_HOURS_TO_OVERRULE_A_NAME if named else CYCLING_CALM_HOURS)
    # One day of cycling loses the trust that several calm ones are needed to win back.
    cycles = (cycled[:, -1] | rhythm.mostly(cycled))[:-1]
    rules: list[tuple[Flags | bool, Role | None, str]] = [
        (cycles, "automatic", "it cycles day and night"),
        (named is not None, "hand-operated", "by its name and behaviour"),
        (standby >= _NEVER_RESTS_WATTS, "automatic", "it never rests"),
        (rhythm.calm_hours[:-1, -1] != UNKNOWN, "hand-operated", "it rests for hours between uses"),
        (True, None, "not yet seen for a whole day"),
    ]
    applies = np.array([np.broadcast_to(days, len(standby)) for days, _, _ in rules])
    return Roles([(role, reason) for _, role, reason in rules], applies.argmax(axis=0))
