"""One home's turn: its arrivals are filed, it is judged, and its incidents follow."""

import logging

from sqlalchemy.orm import Session

from upandabout.model.arrays import no_times
from upandabout.model.clock import HOUR, MINUTE
from upandabout.model.findings import Alert
from upandabout.routine.alerts import HOME_UNSEEN_FOR
from upandabout.service.archive import file_arrivals
from upandabout.service.context import Context
from upandabout.service.incidents.following import follow_alerts
from upandabout.service.judging.case import case_of
from upandabout.service.judging.judgement import Judgement, judge
from upandabout.service.judging.record import open_alerts, record
from upandabout.service.store.database import StoreUnavailableError
from upandabout.service.store.homes import Home

_log = logging.getLogger(__name__)
_RETRY_AFTER, _PATIENCE_WITH_FAULT = MINUTE, 5 * MINUTE
_NEVER_HEARD = "No readings have arrived from this home yet, so nobody there can be seen."
_CANNOT_JUDGE = "The monitor has a fault and cannot judge this home, so nobody there can be seen."


def hear_home(context: Context, home_id: int, again_after: int = MINUTE) -> bool:
    """Says whether the home needs no more turns for now. A fault in one home stays that home's."""
    try:
        return _hear(context, home_id, again_after)
    except StoreUnavailableError:
        raise
    except Exception:
        if _mark_failing(context, home_id):
            _log.exception("home %d cannot be judged", home_id)
        return True


def _hear(context: Context, home_id: int, again_after: int) -> bool:
    now = context.now()
    with context.store.write() as session:
        if (home := session.get(Home, home_id)) is None:
            return True
        if not file_arrivals(session, now, home):
            home.due_at = min(home.due_at, now)
            return False
    with context.store.read() as session:
        case = case_of(session, now, home)

    judgement = judge(case)

    with context.store.write() as session:
        revision, home = home.revision, session.get(Home, home_id)
        if home is None or home.revision != revision:
            return home is None
        record(session, home_id, case, judgement)
        if case.state is None:
            home.earlier_settings = ()
        if case.is_present:
            _conclude(session, now, home, judgement)
            home.due_at = now + again_after
        else:
            home.due_at, home.deadline = now, None
    return case.is_present


def _conclude(session: Session, now: int, home: Home, judgement: Judgement) -> None:
    outlook, delay = judgement.outlook, round(home.care.readings_delay_hours * HOUR)
    home.outlook, home.judged_at, home.failing_since = outlook, now, None
    home.deadline = outlook.deadline and outlook.deadline + delay
    alerts = [alert for alert in judgement.alerts if alert.cleared_at is None]
    if not outlook.channels and now >= (expected := home.created_at + HOME_UNSEEN_FOR + delay):
        alerts.append(Alert("cannot_see", expected, None, _NEVER_HEARD))
    follow_alerts(session, now, home, alerts, judgement.sure_signs)


def _mark_failing(context: Context, home_id: int) -> bool:
    """Says whether that is news."""
    now = context.now()
    with context.store.write() as session:
        if (home := session.get(Home, home_id)) is None:
            return False
        is_news, since = home.failing_since is None, home.failing_since or now
        home.failing_since, home.judged_at, home.due_at, home.deadline = since, now, now + _RETRY_AFTER, None
        if now >= since + _PATIENCE_WITH_FAULT:
            alerts = open_alerts(session, home_id)
            if not any(alert.kind == "cannot_see" and alert.channel is None for alert in alerts):
                alerts.append(Alert("cannot_see", since, None, _CANNOT_JUDGE))
            follow_alerts(session, now, home, alerts, no_times())
    return is_news
