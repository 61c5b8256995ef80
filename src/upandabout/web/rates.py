"""How often anyone may call."""

import math

from starlette.requests import Request
from throttled import MemoryStore, Quota, Throttled, per_min, per_sec

from upandabout.service.access import Caller
from upandabout.web.errors import RefusedError

ADMINISTRATOR = per_sec(200, burst=20_000)
OTHER_TOKENS = per_sec(20, burst=1000)
FAILURES = per_min(30, burst=30)
LINKS = per_min(30, burst=60)
_MOST_KEYS = 20_000


class _Rate:
    def __init__(self, quota: Quota) -> None:
        self._throttle = Throttled(
            using="gcra", quota=quota, store=MemoryStore(options={"MAX_SIZE": _MOST_KEYS})
        )

    def spend(self, key: object) -> None:
        if (result := self._throttle.limit(str(key))).limited:
            raise RefusedError(429, headers={"Retry-After": str(math.ceil(result.state.retry_after))})


class Rates:
    """Each method raises once its rate is passed."""

    def __init__(self) -> None:
        self._administrators, self._others = _Rate(ADMINISTRATOR), _Rate(OTHER_TOKENS)
        self._failures, self._links = _Rate(FAILURES), _Rate(LINKS)

    def count_call(self, caller: Caller) -> None:
        (self._administrators if caller.role == "administrator" else self._others).spend(caller.token_id)

    def count_link(self, digest: str) -> None:
        self._links.spend(digest)

    def count_failure(self, request: Request) -> None:
        """Only for a secret that was looked up and is wrong, so strangers cannot lock out a right one."""
        self._failures.spend(request.client.host if request.client else None)
