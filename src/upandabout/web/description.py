"""The OpenAPI document."""

from typing import Any

from fastapi import FastAPI, Request

from upandabout.web.roles import READERS, api_router

router = api_router("service", prefix="")
ABOUT = (
    "Each call's `x-roles` lists the roles that may make it. Every role but administrator has one home, and "
    "any other looks as if it did not exist. Times are ISO 8601 with the home's offset, or in UTC for tokens "
    "and the audit log. Answers may gain keys and values."
)
_TOKEN = {"type": "http", "scheme": "bearer", "description": "From `upandabout token` or `POST /api/tokens`."}


def description_of(app: FastAPI) -> dict[str, Any]:
    document = app.openapi()
    document["components"]["securitySchemes"] = {"token": _TOKEN}
    return document


@router.get("/openapi.json", summary="Read this description", openapi_extra=READERS)
def read_description(request: Request) -> dict[str, Any]:
    return description_of(request.app)
