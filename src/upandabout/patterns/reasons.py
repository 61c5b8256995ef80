"""Why a minute is odd, in words."""

import numpy as np

from upandabout.model.arrays import Flags
from upandabout.model.phrases import capitalised, clock_time, spoken_count, spoken_list, spoken_name
from upandabout.patterns.rarity import ENOUGH_DAYS, LEAST_DAYS
from upandabout.patterns.slots import SLOTS
from upandabout.patterns.table import MinuteTable

_MOST_NAMED = 5


def _listed(names: tuple[str, ...]) -> str:
    spoken = [spoken_name(name) for name in names]
    if len(spoken) > _MOST_NAMED:
        spoken[_MOST_NAMED - 1 :] = [f"{len(spoken) - _MOST_NAMED + 1} more"]
    return capitalised(spoken_list(spoken)) or "Nothing but the usual loads"


def with_time(table: MinuteTable, appliances: Flags, moment: int) -> str:
    return f"{_listed(table.names(appliances))} at {clock_time(moment, table.clock.zone)}"


def how_rare(table: MinuteTable, appliances: Flags, run: int) -> str:
    """Counted afresh in the whole table, so that it is true of exactly the appliances that are named."""
    days_on, hour = np.divmod(table.hours - table.hours[run] + 1, 24)
    near = (hour <= 2) & table.seen[:, appliances].all(axis=1)
    together = table.on[:, appliances].all(axis=1)
    in_slot = together & (table.slots == table.slots[run])
    days_seen = np.unique(days_on[near & (days_on != 0)])
    if np.sum(days_seen < 0) >= LEAST_DAYS:
        days_seen = days_seen[days_seen < 0]
        others, ever = f"{len(days_seen):,} earlier days", "before"
        in_slot &= table.days < table.days[run]
    else:
        days_seen = days_seen[:ENOUGH_DAYS]
        others, ever = f"the first {spoken_count(len(days_seen), 'other day')}", "before or since"
        in_slot &= table.days != table.days[run]
    if not in_slot.any():
        return f"never seen {SLOTS[table.slots[run]].during} {ever}"
    if days := np.isin(days_seen, days_on[near & together]).sum():
        return f"seen near that time on {days} of {others}"
    return "never seen near that time before" if ever == "before" else f"not seen near that time on {others}"
