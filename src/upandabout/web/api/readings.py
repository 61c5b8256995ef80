"""The hot path: readings from a script or a device."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from fastapi import Request
from starlette.concurrency import run_in_threadpool

from upandabout.model.errors import InputError
from upandabout.service.context import Context
from upandabout.service.feeds.posted import READINGS, accept_posts, batches_in
from upandabout.service.intake import Batch, Receipt
from upandabout.web.bodies import MEBIBYTE, chunks_of
from upandabout.web.calls import Call, PathId
from upandabout.web.errors import RefusedError
from upandabout.web.roles import FEEDS, api_router
from upandabout.web.shapes import Answer

router = api_router("readings")
MOST_BYTES = 24 * MEBIBYTE
_SMALL_BYTES = 64 * 1024
_MOST_BYTES_HELD, _MOST_BYTES_HELD_FOR_A_HOME = 3 * MOST_BYTES, 3 * MOST_BYTES // 2
_BODY = {"required": True, "content": {"application/json": {"schema": READINGS.json_schema()}}}
"""The route parses its own body, a large one away from the event loop, so FastAPI does not see its type."""


class ReadingsReceipt(Answer):
    accepted: int
    """Safely stored. A repeat counts, and changes nothing."""
    too_old: int
    """Left out: from before the days that can still be revised."""
    in_the_future: int
    """Left out: over five minutes ahead of the service's clock."""


@dataclass
class _Post:
    batches: list[Batch]
    result: Receipt | Exception | None = None


class Desk:
    """Posts that arrive while one commit is under way share the next, so a slow disk costs no throughput."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._waiting: list[_Post] = []
        self._committing, self._parsing = asyncio.Lock(), asyncio.Lock()
        self._held: dict[object, tuple[int, int]] = {}

    async def take(self, request: Request, home_id: int) -> Receipt:
        now, body = self._context.now(), bytearray()
        try:
            async for chunk in chunks_of(request, MOST_BYTES):
                body += chunk
                if len(body) > _SMALL_BYTES:
                    self._hold(request, home_id, len(body))
            if len(body) <= _SMALL_BYTES:
                return await self._commit(batches_in(body, home_id, now))
            async with self._parsing:
                batches = await run_in_threadpool(batches_in, body, home_id, now)
            return await self._commit(batches)
        finally:
            self._held.pop(id(request), None)

    def _hold(self, request: Request, home_id: int, size: int) -> None:
        """Bounds the memory of large bodies, and leaves room for other homes'."""
        self._held[id(request)] = home_id, size
        own = sum(size for home, size in self._held.values() if home == home_id)
        if (
            own > _MOST_BYTES_HELD_FOR_A_HOME
            or sum(size for _, size in self._held.values()) > _MOST_BYTES_HELD
        ):
            raise RefusedError(
                429, "too many large batches are arriving at once; send them in turn", {"Retry-After": "2"}
            )

    async def _commit(self, batches: list[Batch]) -> Receipt:
        self._waiting.append(own := _Post(batches))
        async with self._committing:
            if own.result is None:
                posts, self._waiting = self._waiting, []
                results: Sequence[Receipt | Exception]
                try:
                    results = await run_in_threadpool(
                        accept_posts, self._context, [post.batches for post in posts]
                    )
                except Exception as error:
                    results = [error] * len(posts)
                for place, post in enumerate(posts):
                    post.result = results[place]
        if not isinstance(own.result, Receipt):
            raise own.result or RefusedError(503, headers={"Retry-After": "5"})
        return own.result


@router.post("/readings", summary="Add readings", openapi_extra=FEEDS | {"requestBody": _BODY})
async def add_readings(home_id: PathId, call: Call, request: Request) -> ReadingsReceipt:
    """Answers once they are safely stored. If any is refused, none is stored. Sending again is safe."""
    if call.caller.home_id is None:  # A home's own token is erased with it.
        await run_in_threadpool(call.home, home_id)
    receipt = await request.app.state.desk.take(request, home_id)
    if receipt.refusal:
        raise InputError(receipt.refusal)
    return ReadingsReceipt(
        accepted=receipt.accepted, too_old=receipt.too_old, in_the_future=receipt.in_the_future
    )
