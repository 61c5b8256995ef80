"""When an incident's first message waits, because the home is still being set up."""

from upandabout.model.clock import DAY, MINUTE
from upandabout.routine.alerts import HOME_UNSEEN_FOR
from upandabout.routine.silences import LONGEST
from upandabout.service.judging.outlook import Outlook
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Incident

_HISTORY_SETTLES, _PATIENCE_WITH_HISTORY = 2 * MINUTE, 30 * MINUTE


def held_until(home: Home, incident: Incident, now: int) -> int:
    """When to think again; not after `now` if it need not wait."""
    if incident.asked_at:
        return 0
    return max(_for_history(home, incident), min(_for_first_readings(home, incident), now + MINUTE))


def _for_first_readings(home: Home, incident: Incident) -> int:
    """The gap between an uploaded history and the live feed is no outage."""
    if incident.kind != "cannot_see" or incident.channel or incident.raised_at >= home.created_at:
        return 0
    if home.outlook and home.outlook.in_sight:
        # A deadline is running again, and has an alert of its own.
        return home.created_at + LONGEST
    return home.created_at + HOME_UNSEEN_FOR if incident.raised_at < home.created_at - DAY else 0


def _for_history(home: Home, incident: Incident) -> int:
    """Half of a history looks like readings that have stopped, or like a change of routine."""
    if home.history_at is None:
        return 0
    if incident.kind in ("no_activity", "left_on") and not _stops_short(home.outlook):
        return 0
    return min(home.history_at + _HISTORY_SETTLES, incident.opened_at + _PATIENCE_WITH_HISTORY)


def _stops_short(outlook: Outlook | None) -> bool:
    """Then a silence may be an old holiday, whose end is in the next batch."""
    if outlook is None or not outlook.channels:
        return False
    return all((own.heard_at or 0) < outlook.until - HOME_UNSEEN_FOR for own in outlook.channels)
