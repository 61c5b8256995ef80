"""A plug whose relay is off reads 0 W whatever anyone does."""

import numpy as np

from upandabout.model.arrays import last_before
from upandabout.model.clock import MINUTE
from upandabout.model.readings import Series
from upandabout.model.spans import FOREVER, Spans
from upandabout.sensing.coverage import HOLD
from upandabout.service.judging.settling.limits import MEMORY
from upandabout.service.reports import Reports

_OWN_WATTS = 3
"""More than this flows only through a relay that is on, whatever was said of it."""
_LEAD_IN = 10 * MINUTE


def without_time_off(series: Series, reports: Reports, until: int) -> tuple[Series, Spans]:
    """Also when the relay was off. The readings at both ends of such a spell stay.

    The first ends the use that the relay cut short. The last show that what comes on with the relay
    was switched on, and is not restarting after a power cut.
    """
    times, relay = reports["at"], reports["relay"].astype(np.float32)
    is_on = (relay > 0) | (reports["watts"] > _OWN_WATTS)
    ons, said_off_at = times[is_on], last_before(times[relay == 0], times + 1)
    # A message that says "off" may still carry the last watts, which do not overrule it for later ones.
    is_off = (said_off_at >= np.maximum(last_before(ons, times + 1), times - MEMORY)) & ~is_on
    off = Spans.of(times[is_off], np.minimum(np.append(times[1:], until), times + HOLD)[is_off])

    idle = off.contains(series.times) & (series.watts <= _OWN_WATTS)
    follows_idle = np.append(False, idle)[:-1] & (np.diff(series.times, prepend=0) <= HOLD)
    next_on = np.append(ons, FOREVER)[ons.searchsorted(series.times)]
    kept = ~(idle & follows_idle) | (next_on - series.times <= _LEAD_IN)
    return Series(series.times[kept], series.watts[kept]), off
