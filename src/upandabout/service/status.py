"""How a home stands now, for every place that shows it. Old news is never good news."""

import datetime as dt
from dataclasses import dataclass

from upandabout.model.clock import DAY, MINUTE, local_date
from upandabout.model.findings import Situation
from upandabout.model.phrases import capitalised, clock_time, spoken_moment, spoken_name
from upandabout.model.readings import is_mains
from upandabout.model.spans import Spans
from upandabout.service.store.homes import Home

STALE_AFTER = 15 * MINUTE
_DEADLINE_GRACE, _NEEDS_NO_YEAR = MINUTE, 90 * DAY


@dataclass(frozen=True)
class Status:
    situation: Situation
    summary: str
    """Whole sentences, on the home's clock."""
    as_of: int | None = None
    last_sign_at: int | None = None
    last_sign_channel: str | None = None
    deadline: int | None = None
    away_until: int | None = None


def away_spans(home: Home) -> Spans:
    return Spans.of_pairs(period.bounds(home.settings.zone) for period in home.settings.away)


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


def status_of(home: Home, now: int) -> Status:
    outlook, zone = home.outlook, home.settings.zone
    away_until = int(away_spans(home).last_end(now))
    deadline = None
    situation: Situation
    if away_until > now:
        situation, opening = "away", f"away until {spoken_date_and_time(away_until, now, zone)}"
    elif outlook is None or not outlook.channels:
        situation, opening = "cannot_see", "cannot see the home: no readings have been judged yet"
    elif outlook.situation == "no_activity":
        situation, opening = "no_activity", "nobody has been seen for longer than is usual"
    elif not _is_fresh(home, now):
        situation, opening = "cannot_see", "cannot see the home: the monitor has not judged it lately"
    elif outlook.situation == "cannot_see":
        situation, opening, deadline = "cannot_see", "cannot see the home", outlook.deadline
    elif outlook.situation == "up_and_about":
        situation, opening, deadline = "up_and_about", "up and about", outlook.deadline
    else:
        situation, opening, deadline = "waiting", "waiting for a sign of life", outlook.deadline
    if outlook and situation == "up_and_about" and outlook.until < now - STALE_AFTER:
        opening += f" as of {spoken_when(outlook.until - 1, now, zone)}, where the readings end"

    sentences = [f"{capitalised(opening)}.", last_sign_sentence(home, now)]
    if deadline and situation != "cannot_see":
        sentences.append(f"Next sign expected by {spoken_when(deadline, now, zone)}.")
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
