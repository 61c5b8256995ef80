"""One channel's reports, through each rule that applies to it."""

from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Flags
from upandabout.model.clock import MINUTE
from upandabout.model.readings import Series, is_mains
from upandabout.model.settings import WATCHED_ROLES, Settings
from upandabout.model.spans import Spans
from upandabout.sensing.coverage import HOLD, MAINS_WATTS
from upandabout.sensing.kinds import suggested_by
from upandabout.service.judging.settling.counted_watts import counted_watts
from upandabout.service.judging.settling.counter import counter_of
from upandabout.service.judging.settling.limits import MEMORY
from upandabout.service.judging.settling.means import continued
from upandabout.service.judging.settling.missed_uses import missed_uses
from upandabout.service.judging.settling.relay import without_time_off
from upandabout.service.judging.settling.stuck_power import is_stuck
from upandabout.service.reports import Reports

_MOST_PLUG_WATTS = 4000
"""16 A."""
_MOST_WATT_HOURS = 1e12
_METER_SLOT = 5 * MINUTE
"""Over less, a meter's last digit would look like an appliance."""


class Settled(NamedTuple):
    series: Series
    switched_off: Spans
    """When there are no readings because the plug's relay was off."""


def settled(name: str, reports: Reports, interval_s: int, until: int, settings: Settings) -> Settled:
    """`reports` are in order, one to a second, and all from before `until`."""
    if not interval_s:
        return _instants(name, reports, until, settings)
    supplied = _said(reports, interval_s)
    live = reports.copy()
    live["watts"] = live["spot_watts"]
    spots, switched_off = _instants(name, live, until, settings)
    return Settled(continued(supplied, spots, settings.zone), switched_off)


def _said(reports: Reports, interval_s: int = 0) -> Series:
    return _only(Series(reports["at"], reports["watts"], interval_s), ~np.isnan(reports["watts"]))


def _only(series: Series, kept: Flags) -> Series:
    return Series(series.times[kept], series.watts[kept], series.interval_s)


def _instants(name: str, reports: Reports, until: int, settings: Settings) -> Settled:
    series, counted = _said(reports), np.abs(reports["counter_wh"]) < _MOST_WATT_HOURS
    if is_mains(name, settings):
        return Settled(_with_meters_counter(series, reports[counted]) if counted.any() else series, Spans())
    if counted.any():
        series = _with_plugs_counter(name, series, reports[counted], settings)
    # A lamp's relay is its switch.
    if (settings.channel(name).kind or suggested_by(name)[1]) == "lamp" or not (reports["relay"] == 0).any():
        return Settled(series, Spans())
    return Settled(*without_time_off(series, reports, until))


def _with_meters_counter(seen: Series, counted: Reports) -> Series:
    """It only stands in for watts that the meter does not give."""
    watched = Spans.of(seen.times, seen.times + MEMORY)
    counted = counted[np.diff(counted["at"] // _METER_SLOT, prepend=-1) > 0]
    own = counted_watts(counter_of(counted["at"], counted["counter_wh"], MAINS_WATTS[1]), seen)
    return seen.joined(_only(own, ~watched.contains(own.times)))


def _with_plugs_counter(name: str, seen: Series, counted: Reports, settings: Settings) -> Series:
    chosen = settings.channel(name)
    counter = counter_of(counted["at"], counted["counter_wh"], _MOST_PLUG_WATTS)
    hold = min(round(chosen.gap_minutes * MINUTE), MEMORY) if chosen.gap_minutes else HOLD
    watched = Spans.of(seen.times, seen.times + hold + 1)
    series = _only(seen, ~is_stuck(seen, counter))
    if not watched.contains(counter.times).all():
        own = counted_watts(counter, seen)
        series = series.joined(_only(own, ~watched.contains(own.times)))
    if (chosen.role or suggested_by(name)[0]) not in WATCHED_ROLES:
        return series
    running, readings = missed_uses(counter, seen, watched)
    return _only(series, ~running.contains(series.times)).joined(readings)
