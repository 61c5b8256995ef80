"""A home with a row in every table, and all that a database holds."""

from monitored import batches_of, hand_in, judged, new_home
from simulated import at, between, home
from sqlalchemy import select

from upandabout.service.audit import audit
from upandabout.service.installation import installation
from upandabout.service.messages.links import make_link
from upandabout.service.options import ServiceOptions
from upandabout.service.store.homes import Feed
from upandabout.service.store.incidents import Contact, Incident
from upandabout.service.store.messages import Message
from upandabout.service.store.tables import METADATA
from upandabout.service.tokens import issue_token

SECRET = "hunter2hunter2"
WATTS = home(days=6, falls_at=at(3, "14:00")).watts.select("time", "kettle", "television", "fridge")
NOW = at(5, "12:00")


def full_home(context, name="Mum", watts=WATTS, **settings):
    """Its resident has fallen, and its last hour is still among the arrivals. Also gives a carer's token."""
    context.clock.set(NOW)
    home_id, now = new_home(context, name, **settings), context.now()
    hand_in(context, batches_of(home_id, watts.filter(between(at(0), at(5, "11:50")))))
    judged(context, home_id)
    hand_in(context, batches_of(home_id, watts.filter(between(at(5, "11:50"), NOW))))
    with context.store.write() as session:
        incident = session.scalars(select(Incident).filter_by(home_id=home_id, closed_at=None)).first()
        address = f"json://me:{SECRET}@127.0.0.1:9/{SECRET}"
        contact = Contact(home_id=home_id, position=0, name=f"{name}'s son", addresses=(address,))
        config = {
            "kind": "mqtt",
            "url": "mqtt://127.0.0.1:9",
            "user": "me",
            "password": SECRET,
            "discovery": True,
        }
        session.add_all([contact, Feed(home_id=home_id, kind="mqtt", config=config, memory={"key": SECRET})])
        session.flush()
        session.add(message(home_id, now, title=name, contact_id=contact.id, incident_id=incident.id))
        make_link(session, now, incident.id, contact.id)
        audit(session, now, "someone", "added the home", home_id, name)
        installation(session).options = ServiceOptions(heartbeat_url=f"http://127.0.0.1:9/{SECRET}")
        return home_id, issue_token(session, now, "someone", f"{name}'s carer", "carer", home_id)[1]


def message(home_id, at, title="Hello", **more):
    return Message(
        home_id=home_id,
        asks_for_answer=False,
        title=title,
        body="...",
        created_at=at,
        expires_at=at + 60,
        **more,
    )


def everything(store):
    """By table."""
    with store.read() as session:
        return {
            table.name: sorted(map(tuple, session.execute(select(table))), key=repr)
            for table in METADATA.sorted_tables
        }
