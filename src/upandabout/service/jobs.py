"""The service's work is a few jobs, each repeated on a thread of its own."""

import logging
from abc import ABC, abstractmethod
from threading import Thread

from upandabout.service.context import Context
from upandabout.service.store.database import StoreUnavailableError

_log = logging.getLogger(__name__)
_REST_AFTER_FAILURE_S = 1.0


class JobError(Exception):
    """An expected failure. Its message is logged and shown, so it holds no secret."""


class Job(ABC):
    """What must outlast a restart is in the store, so a job can be killed at any moment."""

    name: str

    def __init__(self, context: Context) -> None:
        self.context = context

    @abstractmethod
    def step(self) -> float:
        """Does what is due, and gives the seconds to rest."""

    def close(self) -> None:  # noqa: B027
        """Lets go of connections and threads."""


def _repeat(job: Job) -> None:
    health, rest = job.context.health, 0.0
    while not job.context.stopping.wait(rest):
        try:
            rest = job.step()
        except (JobError, StoreUnavailableError) as error:
            rest = _REST_AFTER_FAILURE_S
            if health.failed(job.name, str(error)):
                _log.warning("%s: %s", job.name, error)
        except Exception as error:
            rest = _REST_AFTER_FAILURE_S
            if health.failed(job.name, f"an unexpected {type(error).__name__}"):
                _log.exception("%s failed", job.name)
        else:
            health.worked(job.name)
    job.close()


def start(job: Job) -> Thread:
    thread = Thread(target=_repeat, args=(job,), name=job.name, daemon=True)
    thread.start()
    return thread
