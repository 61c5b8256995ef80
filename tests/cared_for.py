"""A home with contacts, whose messages the test delivers or loses."""

import numpy as np
from monitored import live_until, new_home, rows, seconds
from sqlalchemy import select

from upandabout.model.findings import Alert
from upandabout.service.incidents.actions import acknowledge, record_outcome
from upandabout.service.incidents.following import follow_alerts
from upandabout.service.incidents.job import Incidents
from upandabout.service.store.access import AuditEntry
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Contact, Incident
from upandabout.service.store.messages import Message


class Family:
    """With a frame the engine judges; without one the test says which alerts are open."""

    def __init__(self, context, frame=None, names=("first", "second", "third"), care=None, **settings):
        self.context, self.frame, self.unreachable = context, frame, set()
        self.home_id = new_home(context, care=care, **settings)
        self.ids, self.alerts, self.signs = {}, [], []
        for name in names:
            self.add(name)
        self.restart()

    def restart(self):
        self.job = Incidents(self.context)

    def add(self, name, **fields):
        usual = {
            "position": len(self.ids),
            "addresses": ("json://127.0.0.1",),
            "is_resident": name == "resident",
        }
        with self.context.store.write() as session:
            session.add(contact := Contact(home_id=self.home_id, name=name, **usual | fields))
        self.ids[name] = contact.id

    def judge(self, moment):
        if self.frame is not None:
            live_until(self.context, self.home_id, self.frame, moment)
            return
        self.context.clock.set(moment)
        with self.context.store.write() as session:
            home = session.get(Home, self.home_id)
            home.judged_at = seconds(moment)
            follow_alerts(session, home.judged_at, home, self.alerts, np.array(self.signs, np.int64))

    def alarm(self, kind="no_activity", channel=None):
        self.alerts.append(Alert(kind, self.context.now(), None, "The reason.", channel))
        return self.after(0)

    def remove(self, name):
        with self.context.store.write() as session:
            session.delete(session.get(Contact, self.ids.pop(name)))

    def until(self, moment):
        """The messages that arrive when the clock has moved on."""
        self.judge(moment)
        return self.settle()

    def after(self, minutes):
        return self.until(self.context.now() + round(minutes * 60))

    def through(self, hours, every_minutes=15):
        return [own for _ in range(round(hours * 60 / every_minutes)) for own in self.after(every_minutes)]

    def settle(self):
        arrived, tried = [], True
        while tried:
            self.job.step()
            tried = self.deliver()
            arrived += [message for message in tried if message.delivery == "sent"]
        return arrived

    def deliver(self):
        now, names = self.context.now(), {own: name for name, own in self.ids.items()}
        with self.context.store.write() as session:
            due = select(Message).where(Message.delivery == "waiting", Message.next_attempt_at <= now)
            tried = session.scalars(due.order_by(Message.id)).all()
            for message in tried:
                message.to = names.get(message.contact_id)
                if message.expires_at <= now or message.to is None:
                    message.delivery = "failed"
                elif message.to in self.unreachable:
                    message.attempts, message.next_attempt_at = message.attempts + 1, now + 60
                else:
                    message.delivery = "sent"
        return tried

    def do(self, action, name, *arguments):
        """An action on the home, or on its latest incident, by that contact."""
        incidents = self.incidents
        with self.context.store.write() as session:
            if action in (acknowledge, record_outcome):
                target = session.get(Incident, incidents[-1].id)
            else:
                target = session.get(Home, self.home_id)
            contact = session.get(Contact, self.ids[name]) if name in self.ids else None
            return action(session, self.context.now(), target, name, *arguments, contact=contact)

    @property
    def incidents(self):
        return rows(self.context, Incident, Incident.home_id == self.home_id)

    @property
    def home(self):
        return rows(self.context, Home, Home.id == self.home_id)[0]

    @property
    def audited(self):
        return [entry.action for entry in rows(self.context, AuditEntry)]


def who(messages):
    return [message.to for message in messages]


def said(messages):
    return [(message.to, message.title.removeprefix("Mum: ")) for message in messages]
