"""Whose turn it is. A passed deadline comes before everything else."""

import time
from collections.abc import Sequence

from sqlalchemy import exists, func, or_, select, update
from sqlalchemy.orm import Session

from upandabout.model.clock import MINUTE
from upandabout.service.context import Context
from upandabout.service.jobs import Job, JobError
from upandabout.service.judging.hearing import hear_home
from upandabout.service.store.homes import Arrival, Feed, Home
from upandabout.service.store.incidents import Incident

_REST_S, _LOOK_UP_AFTER_S, _TURNS = 0.25, 0.5, 50
_SECONDS_PER_HOME, _FASTEST, _SLOWEST, _WITH_INCIDENT = 0.25, 2, 5 * MINUTE, 10
_PATIENCE_WITH_FEED_S, _PATIENCE_WITH_CLOCK_S = MINUTE, 10 * MINUTE


def pace_for(homes: int) -> int:
    """The seconds between one home's turns while readings arrive, so that judging leaves time over."""
    return round(min(max(homes * _SECONDS_PER_HOME, _FASTEST), _SLOWEST))


class Judging(Job):
    name = "judging"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._awaited_since: dict[int, float] = {}
        self._clock_behind_since: float | None = None

    def step(self) -> float:
        now = self.context.now()
        with self.context.store.read() as session:
            homes, latest = session.execute(select(func.count(), func.max(Home.judged_at))).one()
            due = _due(session, now, pace := pace_for(homes), self._awaiting_feeds(session))
        self._require_sound_clock(now, latest or 0)
        look_up_at = time.monotonic() + _LOOK_UP_AFTER_S
        for home_id in due:
            hear_home(self.context, home_id, max(pace, MINUTE))
            if time.monotonic() > look_up_at or self.context.stopping.is_set():
                break
        return 0 if due else _REST_S

    def _awaiting_feeds(self, session: Session) -> set[int]:
        """The homes for which a feed may be about to bring the sign of life that it missed."""
        moment, states = time.monotonic(), self.context.feed_states
        feeds = session.connection().execute(select(Feed.id, Feed.home_id)).all()
        behind = {
            feed: home for feed, home in feeds if (state := states.get(feed)) is None or state.catching_up
        }
        self._awaited_since = {feed: self._awaited_since.get(feed, moment) for feed in behind}
        return {
            behind[feed]
            for feed, since in self._awaited_since.items()
            if moment - since < _PATIENCE_WITH_FEED_S
        }

    def _require_sound_clock(self, now: int, latest: int) -> None:
        """A small computer starts with the wrong time, until the network tells it."""
        if now >= latest - MINUTE:
            self._clock_behind_since = None
            return
        self._clock_behind_since = self._clock_behind_since or time.monotonic()
        if time.monotonic() - self._clock_behind_since < _PATIENCE_WITH_CLOCK_S:
            raise JobError("this computer's clock has gone back")
        with self.context.store.write() as session:
            session.execute(update(Home).values(judged_at=0, due_at=0))


def _due(session: Session, now: int, pace: int, awaiting: set[int]) -> Sequence[int]:
    homes = select(Home.id).where(Home.id.not_in(awaiting)).limit(_TURNS)
    if overdue := session.scalars(homes.where(Home.deadline <= now).order_by(Home.deadline)).all():
        return overdue
    has_incident = exists().where(
        Incident.home_id == Home.id,
        Incident.closed_at.is_(None),
        or_(
            Incident.kind.in_(("no_activity", "left_on")),
            (Incident.kind == "cannot_see") & Incident.channel.is_(None),
        ),
    )
    rested = or_(Home.judged_at <= now - pace, (Home.judged_at <= now - _WITH_INCIDENT) & has_incident)
    has_news = rested & exists().where(Arrival.home_id == Home.id)
    return session.scalars(homes.where(or_(Home.due_at <= now, has_news)).order_by(Home.due_at)).all()
