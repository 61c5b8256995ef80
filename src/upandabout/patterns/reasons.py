"""Why a minute is odd, in words."""

import numpy as np

from upandabout.model.arrays import Flags
from upandabout.model.clock import MINUTE
from upandabout.model.phrases import (
    capitalised,
    clock_time,
    spoken_count,
    spoken_duration,
    spoken_list,
    spoken_name,
)
from upandabout.model.spans import Spans
from upandabout.patterns.rarity import ENOUGH_DAYS, LEAST_DAYS
from upandabout.patterns.slots import SLOTS
from upandabout.patterns.table import MinuteTable

_MOST_NAMED = 5
_A_WHILE = 15 * MINUTE


def _listed(names: tuple[str, ...]) -> str:
    spoken = [spoken_name(name) for name in names]
    if len(spoken) > _MOST_NAMED:
        spoken[_MOST_NAMED - 1 :] = [f"{len(spoken) - _MOST_NAMED + 1} more"]
    return capitalised(spoken_list(spoken)) or "Nothing but the usual loads"


def at_time(table: MinuteTable, appliances: Flags, moment: int) -> str:
    return f"{_listed(table.names(appliances))} at {clock_time(moment, table.clock.zone)}"


def since_when(table: MinuteTable, appliances: Flags, moment: int) -> str:
    """The time must not pass for a switch-on if it is only when their being on became odd."""
    together = table.on[:, appliances].all(axis=1)
    spells = Spans.of(table.starts[together], table.ends[together])
    since = int(np.append(moment, spells.starts)[spells.starts.searchsorted(moment, "right")])
    if moment - since < _A_WHILE:
        return at_time(table, appliances, moment)
    names, zone = _listed(table.names(appliances)), table.clock.zone
    return f"{names} still on at {clock_time(moment, zone)}, after {spoken_duration(moment - since)}"


def how_rare(table: MinuteTable, appliances: Flags, run: int) -> str:
    """Counted afresh in the whole table, so that it is true of exactly the appliances that are named."""
    days_on, hour = np.divmod(table.hours - table.hours[run] + 1, 24)
    near = (hour <= 2) & table.seen[:, appliances].all(axis=1)
    together = table.on[:, appliances].all(axis=1)
    in_slot = table.slots == table.slots[run]
    days_seen = np.unique(days_on[near & (days_on != 0)])
    if np.sum(days_seen < 0) >= LEAST_DAYS:
        days_seen = days_seen[days_seen < 0]
        others, ever = f"{len(days_seen):,} earlier days", "before"
        in_slot &= table.days < table.days[run]
    else:
        days_seen = days_seen[:ENOUGH_DAYS]
        others, ever = f"the first {spoken_count(len(days_seen), 'other day')}", "before or since"
        in_slot &= table.days != table.days[run]
    how = "together " * bool(appliances.sum() > 1 and table.on[:, appliances][in_slot].any(axis=0).all())
    if not (in_slot & together).any():
        return f"never seen {how}{SLOTS[table.slots[run]].during} {ever}"
    if days := np.isin(days_seen, days_on[near & together]).sum():
        return f"seen {how}near that time on {days} of {others}"
    return (
        f"never seen {how}near that time before"
        if ever == "before"
        else f"not seen {how}near that time on {others}"
    )
