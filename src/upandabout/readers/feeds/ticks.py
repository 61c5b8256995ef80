"""A register whose last digit turns so seldom that standby alone would show as bursts of use."""

import numpy as np

from upandabout.model.arrays import Flags, Floats, Ints
from upandabout.readers.parts import Feed, Log
from upandabout.readers.refusals import quoted, refusal

_LEAST_RISES = 20
LESS_THAN_A_USE, _MOST_WATT_HOURS = 20, 400


def coarse_tick(feed: Feed, used: Floats, is_mains: bool, log: Log) -> float:
    """The watt-hours of its last digit, if it often waits for that to turn; otherwise 0."""
    rises = used[used > 0]
    if len(rises) < _LEAST_RISES or len(rises) > 0.99 * len(used):
        return 0
    tick = round(float(rises.min()), 3)
    if not is_mains:
        return tick if tick <= LESS_THAN_A_USE else 0
    steps = f"counts in steps of {tick / 1000:g} kWh"
    if tick > _MOST_WATT_HOURS:
        raise refusal(feed.place, f"{steps}, too coarse to show a person; export it with its decimals")
    if tick > LESS_THAN_A_USE:
        log.notes.append(
            f"The register of {quoted(feed.name)} {steps}, which hide small uses: expect more false alarms, "
            "or export it with three decimals."
        )
    return tick


def with_ticks_spread(used: Floats, seconds: Ints, unknown: Flags, tick: float) -> Floats:
    """A digit that turns was used over the time since it last turned."""
    ends = np.flatnonzero((used > 0) | unknown)
    wait = ends.searchsorted(np.arange(len(used)))
    turns = np.append(~unknown[ends], False)[wait]
    share = seconds / np.bincount(wait, seconds)[wait]
    return np.asarray(used + tick * turns * (share - (used > 0)))
