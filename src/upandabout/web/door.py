"""What every request passes first: its token is checked before it is routed or its body is read."""

from fastapi.security.utils import get_authorization_scheme_param
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from upandabout.service.access import Caller, caller_with
from upandabout.service.context import Context
from upandabout.web.errors import RefusedError, answer_error
from upandabout.web.rates import Rates

_PROTECTIVE_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "X-Robots-Tag": "noindex, nofollow",
}


def _needs_token(path: str) -> bool:
    """A link's secret is its own token."""
    return path != "/health" and not path.startswith("/ack/")


class Door:
    def __init__(self, app: ASGIApp, context: Context, rates: Rates) -> None:
        self._app, self._context, self._rates = app, context, rates

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, has_answered = Request(scope), False

        async def send_protected(message: Message) -> None:
            nonlocal has_answered
            if message["type"] == "http.response.start":
                has_answered, headers = True, MutableHeaders(scope=message)
                for name, value in _PROTECTIVE_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            if _needs_token(scope["path"]):
                request.state.caller = await self._caller(request)
            await self._app(scope, receive, send_protected)
        except Exception as error:
            if (
                has_answered
            ):  # The server then cuts the connection, so half an export cannot pass for a whole.
                raise
            await (await answer_error(request, error))(scope, receive, send_protected)

    async def _caller(self, request: Request) -> Caller:
        scheme, secret = get_authorization_scheme_param(request.headers.get("Authorization"))
        is_bearer = scheme.lower() == "bearer"
        caller = await run_in_threadpool(caller_with, self._context.store, secret) if is_bearer else None
        if caller is None:
            self._rates.count_failure(request)
            raise RefusedError(401, headers={"WWW-Authenticate": "Bearer"})
        self._rates.count_call(caller)
        return caller
