"""Why an entity gives no readings, in words for the administrator."""

from collections.abc import Mapping

from upandabout.model.phrases import spoken_list
from upandabout.readers.formats.home_assistant.entities import UNITS
from upandabout.readers.refusals import quoted
from upandabout.service.feeds.home_assistant.states import GONE, NO_VALUES, Row
from upandabout.service.feeds.home_assistant.tracker import Tracker

_MOST_TOLD = 3


def entity_problems(trackers: Mapping[str, Tracker], present: Mapping[str, Row]) -> list[str]:
    problems = [
        problem
        for entity_id, tracker in trackers.items()
        if tracker.standing is None and (problem := _problem(entity_id, tracker, present.get(entity_id)))
    ]
    more = len(problems) - _MOST_TOLD
    return problems[:_MOST_TOLD] + [f"Of the other entities, {more} cannot be read either."] * (more > 0)


def _problem(entity_id: str, tracker: Tracker, row: Row | None) -> str:
    if row is None:
        return f"Home Assistant has no entity {entity_id}; check its id."
    if row.state == GONE:
        return f"{entity_id} has been removed from Home Assistant, or its integration is not loaded."
    if row.state in NO_VALUES:
        return f"{entity_id} is {row.state} in Home Assistant."
    if row.value(tracker.kind) is not None:
        return f"{entity_id} has a value that may be an old one, and is unseen until it changes."
    if tracker.kind == "switch":
        return f"{entity_id} is neither on nor off, so it is not a switch."
    units = [unit for unit, (kind, _) in UNITS.items() if kind == tracker.kind]
    if row.unit in units:
        return f"The state of {entity_id} is not a number."
    has = f"is in {quoted(row.unit)}" if row.unit else "has no unit"
    return f"{entity_id} {has}, and the units that can be read are {spoken_list(units)}."
