"""How a home stands now, for every place that shows it. Old news is never good news."""

import datetime as dt
from dataclasses import dataclass
from typing import Literal

from upandabout.model.clock import DAY, HOUR, MINUTE, local_date
from upandabout.model.findings import Situation
from upandabout.model.phrases import (
    capitalised,
    clock_time,
    spoken_list,
    spoken_moment,
    spoken_name,
    the_name,
)
from upandabout.model.readings import is_mains
from upandabout.service.store.homes import Home

LiveSituation = Literal[Situation, "left_on"]
IN_DOUBT = "readings are arriving, but they cannot yet show whether anyone is about"
STALE_AFTER = 15 * MINUTE
_SIGN_KEEPS = 6 * HOUR
"""After which nobody is called up and about on the strength of it."""
_DEADLINE_GRACE, _NEEDS_NO_YEAR = MINUTE, 90 * DAY


@dataclass(frozen=True)
class Status:
    situation: LiveSituation
    summary: str
    """Whole sentences, on the home's clock."""
    as_of: int | None = None
    last_sign_at: int | None = None
    last_sign_channel: str | None = None
    deadline: int | None = None
    away_until: int | None = None


def spoken_date_and_time(moment: int, now: int, zone: dt.tzinfo) -> str:
    """With its year, where it could pass for a day of this one."""
    year = f" {local_date(moment, zone).year}" if abs(moment - now) > _NEEDS_NO_YEAR else ""
    return spoken_moment(moment, zone) + year


def spoken_when(moment: int, now: int, zone: dt.tzinfo) -> str:
    """Today's times need no date."""
    is_today = local_date(moment, zone) == local_date(now, zone)
    return clock_time(moment, zone) if is_today else spoken_date_and_time(moment, now, zone)


def last_sign_sentence(home: Home, now: int) -> str:
    outlook = home.outlook
    if outlook is None or outlook.last_sign_at is None or outlook.last_sign_channel is None:
        return "There is no recent sign of life."
    channel = outlook.last_sign_channel
    what = "activity on the meter" if is_mains(channel, home.settings) else spoken_name(channel)
    return f"Last sign of life: {what} at {spoken_when(outlook.last_sign_at, now, home.settings.zone)}."


def _situation(home: Home, now: int) -> tuple[LiveSituation, str]:
    """With the words for it. Away mode and things left on are not considered."""
    outlook = home.outlook
    if outlook is None or not outlook.channels:
        return "cannot_see", "cannot see the home: no readings have been judged yet"
    if outlook.situation == "no_activity":
        return "no_activity", "nobody has been seen for longer than is usual"
    if not _is_fresh(home, now):
        return "cannot_see", "cannot see the home: the monitor has not judged it lately"
    if outlook.situation == "cannot_see":
        return "cannot_see", IN_DOUBT if outlook.in_sight else "cannot see the home"
    if outlook.situation != "up_and_about" or (outlook.last_sign_at or 0) < outlook.until - _SIGN_KEEPS:
        return "waiting", "waiting for a sign of life"
    return "up_and_about", "up and about"


def _on_channels(home: Home) -> tuple[list[str], list[str]]:
    """Sentences on what is left on, and on the plugs that are lost."""
    channels = home.outlook.channels if home.outlook else ()
    left_on = [
        "something" if is_mains(own.name, home.settings) else the_name(own.name)
        for own in channels
        if own.is_left_on
    ]
    lost = [the_name(own.name) for own in channels if own.is_lost]
    return (
        [f"{capitalised(name)} has been left on." for name in left_on],
        [f"Cannot see {spoken_list(lost)}, so an alert may come later than usual."] if lost else [],
    )


def status_of(home: Home, now: int) -> Status:
    outlook, zone = home.outlook, home.settings.zone
    away_until = int(home.settings.away_spans.last_end(now))
    (situation, opening), (left_on, lost) = _situation(home, now), _on_channels(home)
    deadline = outlook.deadline if outlook and _is_fresh(home, now) else None
    if away_until > now:
        situation, opening, deadline = (
            "away",
            f"away until {spoken_date_and_time(away_until, now, zone)}",
            None,
        )
    elif outlook and situation in ("up_and_about", "waiting") and outlook.until < now - STALE_AFTER:
        opening += f" as of {spoken_when(outlook.until - 1, now, zone)}, where the readings end"

    sentences = [f"{capitalised(opening)}.", *left_on, last_sign_sentence(home, now), *lost]
    if deadline and situation != "cannot_see":
        sentences.append(f"Next sign expected by {spoken_when(deadline, now, zone)}.")
    if left_on and situation in ("up_and_about", "waiting"):
        situation, sentences = "left_on", sentences[1:]
    return Status(
        situation,
        " ".join(sentences),
        outlook.until - 1 if outlook else None,
        outlook.last_sign_at if outlook else None,
        outlook.last_sign_channel if outlook else None,
        deadline,
        away_until if away_until > now else None,
    )


def _is_fresh(home: Home, now: int) -> bool:
    missed_deadline = home.deadline is not None and now > home.deadline + _DEADLINE_GRACE
    return home.failing_since is None and abs(now - home.judged_at) < STALE_AFTER and not missed_deadline
