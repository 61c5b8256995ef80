"""Reading a request's body, within limits of size, nesting and time."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from pydantic_core import from_json
from starlette.requests import Request

from upandabout.web.errors import RefusedError

MEBIBYTE = 1024**2
PATIENCE_S = 60
"""With a body that has stopped arriving."""


async def chunks_of(request: Request, most: int) -> AsyncIterator[bytes]:
    """A length that is declared is refused before any of it is read; a chunked body is counted."""
    too_large = RefusedError(413, f"the body is over {most // MEBIBYTE:,} MiB; send less at a time")
    if declared_length(request) > most:
        raise too_large
    chunks, size = request.stream(), 0
    while True:
        try:
            async with asyncio.timeout(PATIENCE_S):
                chunk = await anext(chunks, None)
        except TimeoutError:
            raise RefusedError(408) from None
        if chunk is None:
            return
        if (size := size + len(chunk)) > most:
            raise too_large
        yield chunk


def declared_length(request: Request) -> int:
    return int(request.headers.get("Content-Length", 0))


def media_type(request: Request) -> str:
    return request.headers.get("Content-Type", "").partition(";")[0].strip().lower()


class JsonRequest(Request):
    """What FastAPI reads a typed body from."""

    async def body(self) -> bytes:
        if not hasattr(self, "_body"):
            body = b"".join([chunk async for chunk in chunks_of(self, MEBIBYTE)])
            if body and media_type(self) not in ("application/json", "application/merge-patch+json"):
                raise RefusedError(415)
            self._body = body
        return self._body

    async def json(self) -> Any:
        """Unlike `json.loads`, this parser refuses deep nesting, NaN and half a surrogate pair."""
        try:
            return from_json(await self.body(), allow_inf_nan=False)
        except ValueError as error:
            raise RefusedError(422, f"the body is not JSON: {error}") from None
