"""What the store holds for one pass of the engine over one home."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from upandabout.model.clock import DAY, HOUR
from upandabout.model.settings import Settings
from upandabout.service.archive import BLOCK, stored_reports
from upandabout.service.judging.settling import LOOKS_BACK, REACHES_BACK
from upandabout.service.options import LATE_DAYS
from upandabout.service.reports import Reports
from upandabout.service.store.homes import Block, Channel, Home, SavedState

_LEAST_SLICE, _MOST_SLICE, _REPORTS_PER_SLICE = 2 * DAY, 90 * DAY, 300_000


class Case(NamedTuple):
    settings: Settings
    state: bytes | None
    """Saved at `start`; None to start afresh."""
    start: int
    until: int
    is_present: bool
    """False for a slice of a long replay, which stops short so that other homes get their turn."""
    reports: dict[str, Reports]
    intervals: dict[str, int | None]


def case_of(session: Session, now: int, home: Home) -> Case:
    channels = select(Channel.name, Channel.interval_s).where(Channel.home_id == home.id)
    intervals = dict(session.execute(channels).all())
    present = _present(session, now, home, intervals)
    saved = session.execute(
        select(SavedState.at, SavedState.state)
        .where(SavedState.home_id == home.id, SavedState.at < present)
        .order_by(SavedState.at.desc())
        .limit(1)
    ).first()
    if saved:
        start, state = saved
    else:
        first = session.scalar(select(func.min(Block.start)).where(Block.home_id == home.id))
        start, state = min(first or present, present) - REACHES_BACK, None
    settings, until = home.settings, _end_of_slice(session, home.id, start, present)
    if saved and (earlier := next((own for own in home.earlier_settings if own.until > start), None)):
        # Absences have dates of their own.
        settings, until = replace(earlier.settings, away=settings.away), min(until, earlier.until + 1)
    since = start - LOOKS_BACK - max(filter(None, intervals.values()), default=0)
    reports = stored_reports(session, home.id, since, min(until + REACHES_BACK, present))
    return Case(settings, state, start, until, until == present, reports, intervals)


def _present(session: Session, now: int, home: Home, intervals: dict[str, int | None]) -> int:
    """The end of this second or, while a supplier's readings are only as late as usual, where they end."""
    awaited_from = now + 1 - round(home.care.readings_delay_hours * HOUR)
    if awaited_from > now:
        return now + 1
    last = session.scalar(select(func.max(Block.start)).where(Block.home_id == home.id)) or now
    newest = stored_reports(session, home.id, last - BLOCK, now + 1)
    ends = [int(own["at"][-1]) + (intervals[name] or 0) + 1 for name, own in newest.items() if len(own)]
    return min(max([awaited_from, *ends]), now + 1)


def _end_of_slice(session: Session, home_id: int, start: int, present: int) -> int:
    if present - start <= _LEAST_SLICE:
        return present
    # A stop at the edge of the days that late readings may revise leaves a state saved there.
    edge = present - LATE_DAYS * DAY
    until = min(start + _MOST_SLICE, edge if start < edge - _LEAST_SLICE else present)
    sizes = session.execute(
        select(Block.start, func.sum(Block.rows))
        .where(Block.home_id == home_id, Block.start >= start, Block.start < until)
        .group_by(Block.start)
        .order_by(Block.start)
    ).all()
    fitting = int(np.cumsum([int(rows) for _, rows in sizes]).searchsorted(_REPORTS_PER_SLICE))
    return max(sizes[fitting][0], start + _LEAST_SLICE) if fitting < len(sizes) else until
