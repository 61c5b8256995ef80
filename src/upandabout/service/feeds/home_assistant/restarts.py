"""Finds Home Assistant's restarts in its history, since its API does not tell when it was running.

No state outlives a restart: every entity is written anew, often as it was before or with no value.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from upandabout.model.clock import MINUTE
from upandabout.service.feeds.home_assistant.states import NO_VALUES, Row

ZONE = "zone.home"
WITNESSES = (ZONE, "sun.sun")
"""Nearly every installation has them. Each start writes the zone; the sun changes every 2 to 20 minutes."""
STARTING_TAKES = 5 * MINUTE


class Restart(NamedTuple):
    at: float
    """When the first row came that shows it."""
    restored_from: dict[str, list[float]]
    """By entity, the moments from which its next value may be a restored one."""


def restarts_in(before: Mapping[str, Row], rows: Sequence[Row], latest: float) -> list[Restart]:
    """`before` stood when the rows began. Home Assistant is known to have been running since `latest`."""
    written: dict[str, list[float]] = defaultdict(list)
    for row in rows:
        if row.is_new:
            written[row.entity_id].append(row.at)
    moments = [row.at for row in rows]
    states = {entity_id: row.state for entity_id, row in before.items()}
    found: list[Restart] = []
    for row in rows:
        previous = states.get(row.entity_id)
        is_odd = previous in (None, row.state) or row.state in NO_VALUES or row.entity_id in WITNESSES
        is_apart = not found or row.at > found[-1].at + STARTING_TAKES
        if row.is_new and is_odd and is_apart and row.at <= latest + STARTING_TAKES:
            valued = [entity_id for entity_id, state in states.items() if state not in NO_VALUES]
            all_anew = all(any(_around(written[entity_id], row.at)) for entity_id in valued)
            if all_anew or (row.entity_id == ZONE and previous == row.state):
                found.append(_restart(row.at, written, moments))
        states[row.entity_id] = row.state
    return found


def _around(moments: Sequence[float], at: float) -> tuple[Sequence[float], Sequence[float]]:
    """Those just before, and those from then on."""
    first, middle, last = (
        bisect_left(moments, at + offset) for offset in (-STARTING_TAKES, 0, STARTING_TAKES)
    )
    return moments[first:middle], moments[middle:last]


def _restart(at: float, written: Mapping[str, Sequence[float]], moments: Sequence[float]) -> Restart:
    """An entity may be set up before the one that shows the restart."""
    first = bisect_left(moments, at - STARTING_TAKES)
    ends_silence = first == 0 or moments[first] - moments[first - 1] > STARTING_TAKES
    restored_from = {}
    for entity_id, own in written.items():
        earlier, later = _around(own, at)
        if earlier and not later:
            restored_from[entity_id] = [earlier[0] if ends_silence else earlier[-1]]
        elif earlier and ends_silence:
            restored_from[entity_id] = [earlier[0], at]
    return Restart(at, restored_from)
