"""Which roles may make a call. A route that names none is for administrators alone."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute

from upandabout.service.access import Caller
from upandabout.service.store.access import TokenRole
from upandabout.web.bodies import JsonRequest
from upandabout.web.errors import RefusedError, described, no_such


def _open_to(*roles: TokenRole) -> dict[str, Any]:
    """For a route's `openapi_extra`: what the description says is the very thing that is enforced."""
    return {"x-roles": ["administrator", *roles], "security": [{"token": []}]}


READERS, CARERS, FEEDS = _open_to("carer", "viewer"), _open_to("carer"), _open_to("feed")


class GuardedRoute(APIRoute):
    """Checks the role and the home before the body is read, which a dependency would not."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        options["openapi_extra"] = _open_to() | (options.get("openapi_extra") or {})
        self.roles = options["openapi_extra"]["x-roles"]
        takes_body = not {"POST", "PUT", "PATCH"}.isdisjoint(options.get("methods") or ())
        errors = described(401, 403, 404, 422, 429, 503, *((408, 413, 415) if takes_body else ()))
        options["responses"] = errors | (options.get("responses") or {})
        super().__init__(path, endpoint, **options)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            caller: Caller = request.state.caller
            if caller.role not in self.roles:
                raise RefusedError(403, f"a {caller.role}'s token may not do that")
            own = str(caller.home_id)
            if caller.role != "administrator" and request.path_params.get("home_id", own) != own:
                raise no_such("home")
            return await handle(JsonRequest(request.scope, request.receive))

        return guarded


def api_router(tag: str, prefix: str = "/homes/{home_id}") -> APIRouter:
    return APIRouter(prefix=f"/api{prefix}", tags=[tag], route_class=GuardedRoute)
