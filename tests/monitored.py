"""Homes in the live monitor, on a clock that the test moves."""

import datetime as dt

import polars as pl
from simulated import ZONE
from sqlalchemy import select

from upandabout.model.settings import Settings
from upandabout.service.homes import add_home
from upandabout.service.intake import Batch, accept
from upandabout.service.judging.hearing import hear_home
from upandabout.service.options import Care
from upandabout.service.reports import reports_from
from upandabout.service.store.homes import Home


def seconds(moment):
    return int(moment.timestamp()) if isinstance(moment, dt.datetime) else moment


class HandClock:
    def __init__(self, moment):
        self.set(moment)

    def set(self, moment):
        self.seconds = seconds(moment)

    def __call__(self):
        return self.seconds


def new_home(context, name="Mum", care=None, **settings):
    with context.store.write() as session:
        return add_home(session, context.now(), name, Settings(ZONE.key, **settings), Care(**care or {})).id


def batches_of(home_id, frame, interval_s=0):
    """From a frame of `time` and watts by channel."""
    parts = {
        name: frame.select(pl.col("time").dt.epoch("s"), name).drop_nulls() for name in frame.columns[1:]
    }
    return [
        Batch(home_id, name, reports_from(part["time"], part[name]), interval_s)
        for name, part in parts.items()
    ]


def hand_in(context, batches):
    with context.store.write() as session:
        return accept(session, context.now(), batches)


def judged(context, home_id):
    """The home, after as many turns as it needs."""
    while not hear_home(context, home_id):
        pass
    (home,) = rows(context, Home, Home.id == home_id)
    assert home.failing_since is None
    return home


def live_until(context, home_id, frame, moment, interval_s=0):
    """Moves the clock on, hands in what became known meanwhile, and judges the home."""
    known = pl.col("time").dt.epoch("s") + interval_s
    part = frame.filter(known.is_between(context.now(), seconds(moment)))
    context.clock.set(moment)
    hand_in(context, batches_of(home_id, part, interval_s))
    return judged(context, home_id)


def rows(context, table, *conditions):
    with context.store.read() as session:
        return session.scalars(select(table).where(*conditions).order_by(*table.__table__.primary_key)).all()
