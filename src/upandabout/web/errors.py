"""Every error has one shape, and repeats nothing that was sent."""

import logging
from collections.abc import Mapping
from typing import Any, Literal

from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from upandabout.model.errors import InputError
from upandabout.service.changes import explained
from upandabout.service.store.database import StoreUnavailableError

_log = logging.getLogger(__name__)
Code = Literal[
    "unauthorized",
    "forbidden",
    "not_found",
    "method_not_allowed",
    "timeout",
    "busy",
    "too_large",
    "unsupported_media_type",
    "invalid",
    "rate_limited",
    "internal",
    "unavailable",
    "no_space",
]
_KINDS: dict[int, tuple[Code, str]] = {
    401: ("unauthorized", "send a valid token, as Authorization: Bearer TOKEN"),
    403: ("forbidden", "this token's role may not do that"),
    404: ("not_found", "there is nothing here; /api/openapi.json lists the calls"),
    405: ("method_not_allowed", "this path does not take that method"),
    408: ("timeout", "the body stopped arriving; send it again"),
    409: ("busy", "another upload is under way; try again when it has finished"),
    413: ("too_large", "the body is too large"),
    415: ("unsupported_media_type", "send JSON, with Content-Type: application/json"),
    422: ("invalid", "something that was sent cannot be used, and nothing has changed"),
    429: ("rate_limited", "too many calls; wait for the seconds in Retry-After"),
    500: ("internal", "the service has a fault; its log says more"),
    503: ("unavailable", "the database cannot be used just now; try again after the seconds in Retry-After"),
    507: ("no_space", "the service's disk is too full for this file"),
}


class Error(BaseModel):
    error: Code = Field(description="For programs.")
    message: str = Field(description="For people. Its words may change.")


class RefusedError(HTTPException):
    def __init__(
        self, status: int, message: str | None = None, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(status, message or _KINDS[status][1], headers)


def no_such(thing: str) -> RefusedError:
    return RefusedError(404, f"there is no such {thing}")


def described(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`."""
    return {status: {"model": Error, "description": ": ".join(_KINDS[status])} for status in statuses}


EXPECTED = (HTTPException, InputError, RequestValidationError, StoreUnavailableError, ClientDisconnect)


def refusal_for(error: Exception) -> RefusedError:
    match error:
        case RefusedError():
            return error
        case HTTPException():  # FastAPI's own 400 is a body that broke off.
            return RefusedError(408 if error.status_code == 400 else error.status_code, headers=error.headers)
        case InputError():
            return RefusedError(422, str(error))
        case RequestValidationError():
            first = error.errors()[0]
            return RefusedError(422, str(explained({**first, "loc": first["loc"][1:]})))
        case StoreUnavailableError():
            return RefusedError(503, headers={"Retry-After": "5"})
        case ClientDisconnect():
            return RefusedError(408)
    _log.error("a call failed", exc_info=error)
    return RefusedError(500)


async def answer_error(request: Request, error: Exception) -> JSONResponse:
    refusal = refusal_for(error)
    body = Error(error=_KINDS[refusal.status_code][0], message=refusal.detail)
    return JSONResponse(body.model_dump(), refusal.status_code, refusal.headers)
