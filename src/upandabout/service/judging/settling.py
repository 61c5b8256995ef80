"""What a device reported, to the watts that the engine can believe."""

from typing import NamedTuple

import numpy as np

from upandabout.model.clock import HOUR, MINUTE
from upandabout.model.readings import Series
from upandabout.model.settings import Settings
from upandabout.model.spans import Spans
from upandabout.service.reports import Reports

LOOKS_BACK = 6 * HOUR
"""A reading depends on no report that is older by more than this."""
REACHES_BACK = 15 * MINUTE
"""A report changes no reading that is older by more than this."""


class Settled(NamedTuple):
    series: Series
    switched_off: Spans
    """When there are no readings because the plug's relay was off."""


def settled(name: str, reports: Reports, interval_s: int, until: int, settings: Settings) -> Settled:
    """`reports` are in order, one to a second, and all from before `until`."""
    said = reports[~np.isnan(reports["watts"])]
    return Settled(Series(said["at"].copy(), said["watts"].copy(), interval_s), Spans())
