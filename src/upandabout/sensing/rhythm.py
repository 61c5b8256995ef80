"""Whether a channel keeps moving day and night, measured without any threshold that had to be learnt."""

from dataclasses import dataclass, field

import numpy as np

from upandabout.model.arrays import Flags, Ints, Times
from upandabout.model.spans import Spans
from upandabout.model.stretch import Stretch
from upandabout.sensing.coverage import Trace
from upandabout.sensing.running import recent_values

DAYS_KEPT = 7
UNKNOWN = -1
CYCLING_CALM_HOURS = 3
"""A channel that is never calm for longer than this does not sleep, so it is not a person."""
_SWING_WATTS, _SWING_SHARE = 4, 0.3
_SEEN_SHARE = 0.8


def _unknown_days() -> Ints:
    return np.full(DAYS_KEPT, UNKNOWN)


@dataclass(frozen=True)
class Rhythm:
    """The last few days that were seen, along the last axis; UNKNOWN until there are enough."""

    calm_hours: Ints = field(default_factory=_unknown_days)
    """The day's longest run of whole hours without a swing in power."""
    still_seconds: Ints = field(default_factory=_unknown_days)
    """The day's longest time at exactly one value."""

    def latest(self) -> "Rhythm":
        return Rhythm(self.calm_hours[-1], self.still_seconds[-1])

    def calm_within(self, hours: int) -> Flags:
        return np.asarray((self.calm_hours != UNKNOWN) & (self.calm_hours <= hours))

    def mostly(self, days: Flags) -> Flags:
        """Whether at least half of the known days are among these."""
        known = (self.calm_hours != UNKNOWN).sum(axis=-1)
        most: Flags = (known > 0) & (2 * days.sum(axis=-1) >= known)
        return most


def _hour_edges(stretch: Stretch) -> Times:
    lengths = np.diff(stretch.midnights)[:, None]
    return np.append(stretch.midnights[:-1, None] + lengths * np.arange(24) // 24, stretch.midnights[-1])


def swings_in_power(trace: Trace, least_use: float, stretch: Stretch) -> Flags:
    """[day, hour]: whether the power moved by about as much as switching on would move it.

    Noise under `least_use` watts could never pass for a use, so it is no reason to distrust the channel.
    """
    edges = trace.times.searchsorted(_hour_edges(stretch))
    filled = np.diff(edges) > 0
    first = edges[:-1][filled]
    high = np.maximum(np.maximum.reduceat(trace.watts, first), trace.watts[first - 1])
    low = np.minimum(np.minimum.reduceat(trace.watts, first), trace.watts[first - 1])
    swings = np.zeros(len(filled), bool)
    swings[filled] = high - low >= np.maximum(max(_SWING_WATTS, least_use), _SWING_SHARE * high)
    return swings.reshape(-1, 24)


def swings_in_switch_ons(times: Times, stretch: Stretch) -> Flags:
    return (np.diff(times.searchsorted(_hour_edges(stretch))) > 0).reshape(-1, 24)


def learn_rhythm(
    before: Rhythm, swings: Flags, changes: Times, blind: Spans, feed_moved: Flags, stretch: Stretch
) -> Rhythm:
    """One row for each midnight. A day on which nothing in the home moved may be a frozen feed: left out."""
    edges, midnights = _hour_edges(stretch), stretch.midnights
    seen = (2 * blind.seconds_between(edges[:-1], edges[1:]) < np.diff(edges)).reshape(-1, 24)
    counted = feed_moved & (seen.mean(axis=1) >= _SEEN_SHARE)

    calm = np.cumsum(seen & ~swings, axis=1)
    calm_hours: Ints = (calm - np.maximum.accumulate(np.where(swings, calm, 0), axis=1)).max(axis=1)

    changes = changes[changes.searchsorted(midnights[0]) :]
    places = changes.searchsorted(midnights)
    pauses = np.diff(np.insert(changes, places, midnights))
    still_seconds = np.maximum.reduceat(pauses, (places + np.arange(len(places)))[:-1])
    return Rhythm(
        recent_values(before.calm_hours, calm_hours, counted),
        recent_values(before.still_seconds, still_seconds, counted),
    )
