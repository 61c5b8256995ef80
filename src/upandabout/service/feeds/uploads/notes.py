"""What whoever uploads a history needs to know of what will follow."""

from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from upandabout.model.clock import DAY, HOUR
from upandabout.model.phrases import spoken_count, spoken_list, spoken_moment, spoken_step
from upandabout.routine.alerts import HOME_UNSEEN_FOR
from upandabout.service.archive import stored_reports
from upandabout.service.feeds.uploads.history import Summary
from upandabout.service.installation import service_options
from upandabout.service.store.homes import Arrival, Home


def _named(channels: set[str]) -> str:
    return spoken_list([repr(name) for name in sorted(channels)])


def _live_channels(session: Session, now: int, home_id: int, after: int) -> set[str]:
    recent = stored_reports(session, home_id, max(after + 1, now - 6 * HOUR), now + 1)
    arriving = session.scalars(select(Arrival.channel).where(Arrival.home_id == home_id).distinct())
    return {name for name, reports in recent.items() if len(reports)} | set(arriving)


def notes_on(session: Session, now: int, home: Home, summary: Summary) -> Iterator[str]:
    """Before any of it is stored."""
    live = _live_channels(session, now, home.id, summary.last)
    channels = {name for name in summary.intervals if home.settings.channel(name).role != "ignored"}
    if not live:
        yield (
            f"Give the live feed the same channel names: {_named(set(summary.intervals))}. One that it does "
            "not send will be reported as lost, unless its role is set to ignored."
        )
    elif missing := channels - live:
        yield (
            f"The live feed has not sent {_named(missing)}, which will be reported as lost. Give the feed "
            f"and the file the same names (the feed has {_named(live)}), or set the role to ignored."
        )
    if not live and summary.last < now - HOME_UNSEEN_FOR:
        yield (
            f"The readings end at {spoken_moment(summary.last, home.settings.zone)}. Until newer ones arrive "
            "an alert will stand, and any contacts will be told."
        )
    if listed := {name for name in channels if summary.intervals[name] is None}:
        yield (
            f"A list of switch-ons cannot show a gap, so any time with none of {_named(listed)} counts as "
            "nobody using them, also after the file ends."
        )
    for interval in sorted(set(filter(None, summary.intervals.values()))):
        means = {name for name, own in summary.intervals.items() if own == interval}
        yield f"Live watts of {_named(means)} will be averaged over {spoken_step(interval)} too."
    if summary.first < now - (days := service_options(session).keep_readings_days) * DAY:
        yield (
            f"Readings over {spoken_count(days, 'day')} old are deleted after a day, and what was learnt "
            "from them stays. Upload any older history before then."
        )
