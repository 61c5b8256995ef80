"""Contacts, messages and options for the tests of what goes out and comes back."""

from monitored import new_home, rows
from servers import eventually

from upandabout.service.installation import installation
from upandabout.service.messages.outbox import post
from upandabout.service.options import ServiceOptions
from upandabout.service.store.incidents import Contact, Incident
from upandabout.service.store.messages import Message


def set_options(context, **options):
    """Telegram's address is on loopback unless a mock's is given."""
    with context.store.write() as session:
        installation(session).options = ServiceOptions(**{"telegram_api": "http://127.0.0.1:1", **options})


def add(context, row):
    with context.store.write() as session:
        session.add(row)
    return row


def new_contact(context, *addresses, home_id=None, **fields):
    fields = {"name": "Daughter", "position": 0, **fields}
    return add(context, Contact(home_id=home_id or new_home(context), addresses=addresses, **fields))


def new_incident(context, home_id, kind="no_activity"):
    now = context.now()
    return add(
        context, Incident(home_id=home_id, kind=kind, raised_at=now, opened_at=now, message="Nothing.")
    )


def posted(context, contact, title="Title", body="Body", **more):
    with context.store.write() as session:
        return post(session, context.now(), contact, title, body, **more)


def alerted(context, contact, title="Alert", body="Body", incident=None):
    incident = incident or new_incident(context, contact.home_id)
    return posted(context, contact, title, body, incident_id=incident.id, asks_for_answer=True)


def fresh(context, row):
    (found,) = rows(context, type(row), type(row).id == row.id)
    return found


def step_until(job, check):
    def stepped():
        job.step()
        return check()

    return eventually(stepped)


def drain(sending):
    """Until nothing is due or in flight."""
    step_until(sending, sending.is_idle)


def fail_repeatedly(context, sending, times=3):
    for _ in range(times):
        drain(sending)
        context.clock.set(min(filter(None, (message.next_attempt_at for message in rows(context, Message)))))
