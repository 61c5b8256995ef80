"""What a plug or meter said, as feeds hand it over and as it is stored."""

import math
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Reports: TypeAlias = NDArray[np.void]
"""One channel's, as an array of `LAYOUT`."""
LAYOUT = np.dtype(
    [("at", "<i8"), ("watts", "<f4"), ("counter_wh", "<f8"), ("relay", "<f2"), ("spot_watts", "<f4")]
)
"""Stored as it is, so a change needs a migration."""
_VALUES = ("watts", "counter_wh", "relay", "spot_watts")


class Report(NamedTuple):
    """NaN is a thing that was not said."""

    at: int
    watts: float = math.nan
    counter_wh: float = math.nan
    """The device's running total of energy."""
    relay: float = math.nan
    """1 for on, 0 for off."""
    spot_watts: float = math.nan
    """Watts at an instant, on a channel whose `watts` are means. `intake` moves them here."""


def reports_of(rows: Iterable[Report] = ()) -> Reports:
    with np.errstate(over="ignore"):
        return np.array(list(rows), LAYOUT)


def reports_from(times: ArrayLike, watts: ArrayLike = math.nan) -> Reports:
    reports: Reports = np.full(np.shape(times), reports_of([Report(0)])[0], LAYOUT)
    with np.errstate(over="ignore"):
        reports["at"], reports["watts"] = times, watts
    return reports


def merged(earlier: Reports, later: Reports) -> Reports:
    """In order of time, one to a second. Of two words on the same value, the later stands."""
    both: Reports = np.concatenate([earlier, later])
    if (np.diff(both["at"]) > 0).all():
        return both
    times, places = np.unique(both["at"], return_inverse=True)
    result = reports_from(times)
    for name in _VALUES:
        said = np.flatnonzero(~np.isnan(both[name]))
        last = np.full(len(times), -1)
        np.maximum.at(last, places[said], said)
        result[name][last >= 0] = both[name][last[last >= 0]]
    return result


def first_difference(before: Reports, after: Reports) -> int | None:
    """The time of the first report in `after` that is new or changed. `after` has all of `before`'s times."""
    head = after[: len(before)]
    differs = head["at"] != before["at"]
    for name in _VALUES:
        differs |= (head[name] != before[name]) & ~(np.isnan(head[name]) & np.isnan(before[name]))
    place = int(differs.argmax()) if differs.any() else len(before)
    return int(after["at"][place]) if place < len(after) else None
