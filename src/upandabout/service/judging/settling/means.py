"""Lets a live meter continue a supplier's history, by averaging its watts into the same intervals."""

import datetime as dt

import numpy as np

from upandabout.model.arrays import Ints, Times
from upandabout.model.clock import MINUTE
from upandabout.model.readings import Series
from upandabout.sensing.coverage import MAINS_WATTS

_SPEAKS_FOR = 10 * MINUTE
_WELL_COVERED = 0.8


def continued(supplied: Series, spots: Series, zone: dt.tzinfo) -> Series:
    """Where both cover a time, the supplier's word stands."""
    interval = supplied.interval_s
    possible = (spots.watts >= MAINS_WATTS[0]) & (spots.watts <= MAINS_WATTS[1])
    if not possible.any():
        return supplied
    times = spots.times[possible]
    # Whole numbers add up alike wherever the sum begins. A supplier counts no export.
    milliwatts = np.rint(spots.watts[possible].clip(0) * 1000.0).astype(np.int64)
    lasting = np.minimum(np.diff(times, append=times[-1] + _SPEAKS_FOR), _SPEAKS_FOR)

    local = dt.datetime.fromtimestamp(int(times[0]), zone)
    offset = int(((local.utcoffset() or dt.timedelta()) - (local.dst() or dt.timedelta())).total_seconds())
    starts = np.unique((times + offset) // interval) * interval - offset
    overlapping = supplied.times.searchsorted(starts - interval, "right")
    starts = starts[overlapping == supplied.times.searchsorted(starts + interval)]

    def within(rates: Ints) -> Ints:
        totals = np.cumsum(rates * lasting)

        def before(moments: Times) -> Ints:
            last = times.searchsorted(moments, "right") - 1
            to_come = rates[last] * (times[last] + lasting[last] - moments).clip(0)
            return np.where(last < 0, 0, totals[last] - to_come)

        return np.asarray(before(starts + interval) - before(starts))

    covered, energy = within(np.ones_like(times)), within(milliwatts)
    good = covered >= _WELL_COVERED * interval
    means = np.round(energy[good] / covered[good] / 1000, 1).astype(np.float32)
    return Series(starts[good], means, interval).joined(supplied)
