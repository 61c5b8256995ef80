"""Writes a judgement's days, alerts and state over what they replace."""

from sqlalchemy import delete, func, or_, select
from sqlalchemy.orm import Session

from upandabout.model.clock import DAY, local_date
from upandabout.model.findings import Alert
from upandabout.service.judging.case import Case
from upandabout.service.judging.judgement import Judgement
from upandabout.service.options import LATE_DAYS
from upandabout.service.store.homes import JudgedDay, RaisedAlert, SavedState


def record(session: Session, home_id: int, case: Case, judgement: Judgement) -> None:
    _record_days(session, home_id, case, judgement)
    _record_alerts(session, home_id, case, judgement)
    if judgement.saved:
        _save_state(session, home_id, case, *judgement.saved)


def open_alerts(session: Session, home_id: int) -> list[Alert]:
    rows = select(RaisedAlert).where(RaisedAlert.home_id == home_id, RaisedAlert.cleared_at.is_(None))
    return [
        Alert(row.kind, row.raised_at, None, row.message, row.channel or None)
        for row in session.scalars(rows)
    ]


def _record_days(session: Session, home_id: int, case: Case, judgement: Judgement) -> None:
    found = {day.date: day for day in judgement.days}
    replaced = select(JudgedDay).where(JudgedDay.home_id == home_id)
    if case.state:
        replaced = replaced.where(JudgedDay.date >= local_date(case.start, case.settings.zone))
    for row in session.scalars(replaced).all():
        if row.date in found:
            row.day = found.pop(row.date)
        else:
            session.delete(row)
    session.add_all(JudgedDay(home_id=home_id, date=date, day=day) for date, day in found.items())


def _record_alerts(session: Session, home_id: int, case: Case, judgement: Judgement) -> None:
    found = {(alert.raised_at, alert.kind, alert.channel or ""): alert for alert in judgement.alerts}
    since = case.start if case.state else 0
    replaced = select(RaisedAlert).where(
        RaisedAlert.home_id == home_id,
        or_(RaisedAlert.raised_at >= since, RaisedAlert.raised_at.in_([key[0] for key in found])),
    )
    for row in session.scalars(replaced).all():
        if alert := found.pop((row.raised_at, row.kind, row.channel), None):
            row.cleared_at = alert.cleared_at
            # An earlier day's keeps its words: the relay that they blame is no longer in view.
            row.message = alert.message if row.raised_at >= since else row.message
        elif row.raised_at >= since:
            session.delete(row)
    session.add_all(
        RaisedAlert(
            home_id=home_id,
            raised_at=raised_at,
            kind=kind,
            channel=channel,
            cleared_at=alert.cleared_at,
            message=alert.message,
        )
        for (raised_at, kind, channel), alert in found.items()
    )


def _save_state(session: Session, home_id: int, case: Case, midnight: int, state: bytes) -> None:
    of_home = SavedState.home_id == home_id
    floor = session.scalar(
        select(func.max(SavedState.at)).where(of_home, SavedState.at <= midnight - LATE_DAYS * DAY)
    )
    session.execute(
        delete(SavedState).where(of_home, or_(SavedState.at < (floor or 0), SavedState.at > case.start))
    )
    session.add(SavedState(home_id=home_id, at=midnight, state=state))
