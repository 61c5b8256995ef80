"""Which of the service's jobs are working."""

import time

VITAL_JOBS = ("judging", "incidents", "sending")
"""Without any one of these, an alert would not reach anybody."""
_STALLED_AFTER_S = 120


class Health:
    def __init__(self) -> None:
        self._worked_at: dict[str, float] = {}
        self._problems: dict[str, str] = {}

    def worked(self, job: str) -> None:
        self._worked_at[job] = time.monotonic()
        self._problems.pop(job, None)

    def failed(self, job: str, problem: str) -> bool:
        """Whether that is news."""
        is_news = self._problems.get(job) != problem
        self._problems[job] = problem
        return is_news

    def problems(self) -> dict[str, str]:
        """By job. A vital one has a problem until it has worked once, and when it hangs."""
        lately = time.monotonic() - _STALLED_AFTER_S
        idle = {job: "it is not running" for job in VITAL_JOBS if self._worked_at.get(job, lately) <= lately}
        return idle | self._problems

    def is_sound(self) -> bool:
        return self.problems().keys().isdisjoint(VITAL_JOBS)
