"""Starts the service's jobs, and winds them down."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from upandabout.service.context import Context
from upandabout.service.feeds.job import Feeds
from upandabout.service.incidents.job import Incidents
from upandabout.service.jobs import start
from upandabout.service.judging.job import Judging
from upandabout.service.messages.heartbeat import Heartbeat
from upandabout.service.messages.sending import Sending
from upandabout.service.messages.telegram.job import TelegramReplies
from upandabout.service.upkeep.expiry import Expiry

_JOBS = (Feeds, Judging, Incidents, Sending, TelegramReplies, Heartbeat, Expiry)
_WIND_DOWN_S = 5


@contextmanager
def running_jobs(context: Context) -> Iterator[None]:
    threads = [start(job(context)) for job in _JOBS]
    try:
        yield
    finally:
        context.stopping.set()
        limit = time.monotonic() + _WIND_DOWN_S
        for thread in threads:
            thread.join(max(limit - time.monotonic(), 0))
