"""What was understood of one home's files."""

import datetime as dt
from pathlib import Path

from upandabout.api.arguments import AnyPath, checked_settings, home_in
from upandabout.homes import inspect_home
from upandabout.report.inspection import Inspection


def inspect(
    source: object,
    timezone: str | dt.tzinfo | None = None,
    *,
    home: str | None = None,
    config: AnyPath | None = None,
    **settings: object,
) -> Inspection:
    """The format, span, clock, channels and rows set aside of one home, given as for `assess`."""
    file = Path(config).expanduser() if config else None
    return inspect_home(home_in(source, home), file, checked_settings(timezone, settings))
