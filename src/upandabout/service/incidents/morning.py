"""The optional "up and about", once a morning."""

import datetime as dt

from sqlalchemy.orm import Session

from upandabout.model.arrays import Times
from upandabout.model.clock import HOUR, MINUTE
from upandabout.service.incidents.contacts import carers
from upandabout.service.incidents.wording import titled
from upandabout.service.messages.outbox import post
from upandabout.service.status import status_of
from upandabout.service.store.homes import Home

_NIGHT_ENDS, _NOON = dt.time(4), dt.time(12)
_LEAST_WINDOW, _NEWS_KEEPS = 2 * HOUR, 30 * MINUTE


def greet(session: Session, now: int, home: Home, sure_signs: Times) -> None:
    if (chosen := home.care.morning_message_at) is None or not len(sure_signs):
        return
    zone = home.settings.zone
    today = dt.datetime.fromtimestamp(now, zone).date()
    dawn, earliest, noon = (
        dt.datetime.combine(today, time, zone).timestamp() for time in (_NIGHT_ENDS, chosen, _NOON)
    )
    is_time = earliest <= now < max(noon, earliest + _LEAST_WINDOW)
    if home.greeted_on == today or not is_time or sure_signs[-1] < dawn:
        return
    if (status := status_of(home, now)).situation != "up_and_about":
        return
    home.greeted_on = today
    words = titled(home, "Up and about", status.summary)
    worth_for = min(_NEWS_KEEPS, (status.deadline or now + _NEWS_KEEPS) - now)
    for contact in carers(session, home.id):
        if contact.morning_message:
            post(session, now, contact, words.title, words.body, worth_for=worth_for)
