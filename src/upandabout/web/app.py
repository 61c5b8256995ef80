"""The HTTP face of the live monitor."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI

from upandabout.service.context import Context
from upandabout.web import ack, description
from upandabout.web.api import (
    contacts,
    feeds,
    findings,
    history,
    homes,
    incidents,
    presence,
    readings,
    service,
    tokens,
)
from upandabout.web.door import Door
from upandabout.web.errors import EXPECTED, answer_error
from upandabout.web.rates import Rates

# Routes are tried in order, so the busiest is first.
_SUBJECTS = (
    readings,
    homes,
    incidents,
    findings,
    contacts,
    feeds,
    presence,
    history,
    tokens,
    service,
    description,
    ack,
)


def create_app(context: Context, data: Path) -> FastAPI:
    """Starts no jobs. `data` is the private data folder."""
    app = FastAPI(
        title="upandabout",
        version=version("upandabout"),
        description=description.ABOUT,
        openapi_url=None,  # And with it the pages that load their scripts from elsewhere.
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys(EXPECTED, answer_error),
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.context, app.state.rates = context, Rates()
    app.state.desk, app.state.uploads = readings.Desk(context), history.Uploads(data)
    for subject in _SUBJECTS:
        app.include_router(subject.router)
    app.include_router(service.health_router)
    app.add_middleware(Door, context=context, rates=app.state.rates)
    return app
