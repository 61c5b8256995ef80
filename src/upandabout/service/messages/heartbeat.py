"""Tells an outside watcher that alerts would get through. The watcher raises the alarm when it stops."""

import httpx

from upandabout.model.clock import MINUTE
from upandabout.service.context import Context
from upandabout.service.health import VITAL_JOBS
from upandabout.service.installation import service_options
from upandabout.service.jobs import Job, JobError
from upandabout.service.messages.telegram.job import TelegramReplies
from upandabout.service.messages.vital_signs import why_alerts_may_fail

_TIMEOUT_S, _LOOK_AGAIN_S, _STARTING_S, _PATIENCE_WITH_TELEGRAM_S = 10, 10, 10, 10 * MINUTE


def beat_once(url: str) -> str | None:
    """The problem, if any. The answer's body is never read."""
    try:
        with httpx.stream("GET", url, timeout=_TIMEOUT_S, follow_redirects=False) as response:
            status = response.status_code
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        return f"the heartbeat's address cannot be reached ({type(error).__name__})"
    if httpx.codes.is_redirect(status):
        return f"the heartbeat's address redirects (status {status}); give the final address"
    return (
        None if httpx.codes.is_success(status) else f"the heartbeat's address answered with status {status}"
    )


class Heartbeat(Job):
    name = "heartbeat"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._started_at = self._tried_at = context.clock()
        self._url: str | None = None
        self._problem: str | None = None
        self._telegram_failing_since: float | None = None

    def step(self) -> float:
        now = self.context.clock()
        with self.context.store.read() as session:
            options = service_options(session)
        is_starting = abs(now - self._started_at) < _STARTING_S and not self.context.health.is_sound()
        if options.heartbeat_url is None or is_starting:
            return 1
        every = min(options.heartbeat_seconds, _LOOK_AGAIN_S) if self._problem else options.heartbeat_seconds
        if options.heartbeat_url != self._url or abs(now - self._tried_at) >= every:
            reason = self._reason_to_stop(int(now))
            self._problem = f"held back, because {reason}" if reason else beat_once(options.heartbeat_url)
            self._url, self._tried_at = options.heartbeat_url, now
        if self._problem:
            raise JobError(self._problem)
        return min(max(self._tried_at + options.heartbeat_seconds - now, 0), 1)

    def _reason_to_stop(self, now: int) -> str | None:
        problems = self.context.health.problems()
        is_failing = TelegramReplies.name in problems
        self._telegram_failing_since = (self._telegram_failing_since or now) if is_failing else None
        if failing := [job for job in VITAL_JOBS if job in problems]:
            return f"{failing[0]} fails: {problems[failing[0]]}"
        if now - (self._telegram_failing_since or now) >= _PATIENCE_WITH_TELEGRAM_S:
            return "replies on Telegram cannot be read"
        with self.context.store.read() as session:
            return why_alerts_may_fail(session, now)
