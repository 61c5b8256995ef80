"""How soon, how often and at what hours each kind of incident is pursued."""

import datetime as dt
from typing import NamedTuple

from upandabout.model.clock import DAY, HOUR, MINUTE
from upandabout.model.findings import Alert
from upandabout.report.alert_kinds import LASTING
from upandabout.service.options import Care
from upandabout.service.store.incidents import Incident

_DAY_BEGINS, _DAY_ENDS = dt.time(9), dt.time(20)
AWAY_SILENCES = ("no_activity", "cannot_see")


class Pace(NamedTuple):
    """In seconds."""

    wait: int
    repeat: int | None
    """None goes through the chain once."""
    comes_back: int


def is_about_the_resident(matter: Incident | Alert) -> bool:
    """While one of these is open, nobody can say that they are well."""
    return matter.kind == "no_activity" or (matter.kind == "cannot_see" and matter.channel is None)


def is_urgent(matter: Incident | Alert) -> bool:
    return is_about_the_resident(matter) or matter.kind == "left_on"


def pace_of(incident: Incident, care: Care) -> Pace:
    if not is_urgent(incident):
        return Pace(DAY, None, 7 * DAY)
    return Pace(*(round(m * MINUTE) for m in (care.wait_minutes, care.repeat_minutes, care.return_minutes)))


def outcome_holds_for(incident: Incident) -> int | None:
    """An alert that stays open cannot be raised again, so an outcome must not quieten it for good."""
    if incident.kind in LASTING:
        return None
    if incident.kind == "left_on":
        return 3 * HOUR
    return DAY if is_urgent(incident) else 7 * DAY


def in_daytime(moment: int, zone: dt.tzinfo) -> int:
    """That moment, or else the start of the next day's waking hours."""
    local = dt.datetime.fromtimestamp(moment, zone)
    if _DAY_BEGINS <= local.time() < _DAY_ENDS:
        return moment
    day = local.date() + dt.timedelta(days=local.time() >= _DAY_ENDS)
    return int(dt.datetime.combine(day, _DAY_BEGINS, zone).timestamp())


def fit_moment(incident: Incident, moment: int, zone: dt.tzinfo) -> int:
    """The first, from `moment`, at which this is worth disturbing someone for."""
    return moment if is_urgent(incident) else in_daytime(moment, zone)
