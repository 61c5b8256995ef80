"""Which entities speak for which channel. One that is not surely power in use never shows a person."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from upandabout.model.activities import purpose_of
from upandabout.model.clock import DAY, HOUR, Clock
from upandabout.model.readings import MAINS
from upandabout.model.settings import Settings
from upandabout.readers.feeds.hours import hours_of, joined_hours
from upandabout.readers.formats.home_assistant.entities import UNTELLING, Kind
from upandabout.readers.formats.home_assistant.histories import History, total
from upandabout.readers.parts import Log
from upandabout.readers.plug_names import names_a_plug
from upandabout.readers.refusals import quoted

_GONE_AFTER = 60 * DAY
_MOST_STANDBY_SHARE = 0.15
_LEAST_SUNNY_DAYS = 3


@dataclass
class Sensors:
    """One channel's."""

    power: History | None = None
    counter: History | None = None
    switch: History | None = None


def chosen_sensors(
    histories: Mapping[str, History], end: int, settings: Settings, log: Log
) -> dict[str, Sensors]:
    rivals: dict[tuple[str, Kind], dict[str, History]] = defaultdict(dict)
    for entity_id, history in sorted(histories.items()):
        if reason := _objection(history, end, settings):
            log.leave_out(entity_id, reason)
            if history.entity.kind == "power":
                log.notes.append(f"{quoted(entity_id)} was set aside: {reason}.")
        else:
            rivals[history.entity.channel, history.entity.kind][entity_id] = history
    channels: dict[str, Sensors] = defaultdict(Sensors)
    for (name, kind), own in rivals.items():
        has_power = (name, "power") in rivals
        if kind == "switch":
            for entity_id in own:
                log.leave_out(entity_id, "a switch, which shows no use")
            if has_power:
                channels[name].switch = next(iter(own.values()))
        elif kind == "power":
            channels[name].power = _best(name, own, log)
        elif has_power or name in (MAINS, *settings.channels) or names_a_plug(name):
            channels[name].counter = _best(name, own, log)
        else:
            for entity_id in own:
                log.leave_out(entity_id, "energy of no known appliance")
    return dict(sorted(channels.items()))


def _objection(history: History, end: int, settings: Settings) -> str | None:
    name = history.entity.channel
    if history.entity.kind == "switch" or name in settings.channels:
        return None
    if history.entity.is_guess and not _behaves_as_power(history):
        return UNTELLING
    if 0 < history.last_seen < end - _GONE_AFTER:
        return f"it has had no value for over {_GONE_AFTER // DAY} days"
    is_unknown = history.entity.kind == "power" and name != MAINS and purpose_of(name) is None
    return (
        "it follows the sun, as solar panels do" if is_unknown and _follows_sun(history, settings) else None
    )


def _best(name: str, rivals: dict[str, History], log: Log) -> History:
    """The whole before its phases, then one that still reports, then use before import from the grid."""

    def rank(entity_id: str) -> tuple[bool, bool, int, bool, int]:
        history = rivals[entity_id]
        is_net = any(word in entity_id for word in ("grid", "meter", "net_"))
        days_silent = (latest - history.last_seen) // DAY
        return history.entity.is_guess, bool(history.entity.share), days_silent, is_net, len(entity_id)

    latest = max(history.last_seen for history in rivals.values())
    best, *others = sorted(rivals, key=rank)
    used = {rivals[best].entity.share: best}
    for entity_id in others:
        share = rivals[entity_id].entity.share
        is_sibling = share and entity_id.replace(share, "") == best.replace(rivals[best].entity.share, "")
        if rivals[best].entity.share and is_sibling and rivals[entity_id].last_seen:
            used[share] = entity_id
        else:
            log.leave_out(entity_id, f"{best} is read for {name}")
    if name == MAINS and rivals[best].entity.kind == "power":
        log.notes.append(f"Took {' + '.join(map(quoted, used.values()))} for the whole house.")
    return total([rivals[entity_id] for entity_id in used.values()])


def _behaves_as_power(history: History) -> bool:
    """A plug comes down to nearly nothing, and a house moves by much. A temperature does neither."""
    values = np.append(history.hours.values, history.rows.values)
    values = values[~np.isnan(values)]
    if not len(values):
        return False
    changes = np.diff(values)
    if np.sum(changes > 0) > max(5, 4 * int(np.sum(changes < 0))):
        return False
    if history.entity.channel == MAINS:
        return bool(values.max() > 4 * abs(np.quantile(values, 0.1)) and values.max() > 500)
    return bool(-1 <= values.min() <= _MOST_STANDBY_SHARE * values.max() and values.max() > 0)


def _follows_sun(history: History, settings: Settings) -> bool:
    """Nothing at night, something every noon, and slow to rise and to fall: nobody switches that on."""
    hours = joined_hours([hours_of(history.rows), history.hours])
    if len(hours) < _LEAST_SUNNY_DAYS * 24:
        return False
    hour = Clock(settings.zone, int(hours.starts[0]), int(hours.starts[-1])).wall(hours.starts) % DAY // HOUR
    watts = np.abs(hours.values)
    lit = watts > 0.02 * np.quantile(watts, 0.95)
    night, noon = lit[(hour >= 23) | (hour < 3)], lit[(hour >= 11) & (hour < 14)]
    if not len(night) or not len(noon) or night.mean() > 0.02 or noon.mean() < 0.9:
        return False
    dawns = np.flatnonzero(~lit[:-3] & lit[1:-2]) + 1
    # A switch reaches its level by the first whole hour.
    return len(dawns) > 0 and bool(np.median(watts[dawns + 2] / np.maximum(watts[dawns + 1], 1e-9)) > 1.15)
