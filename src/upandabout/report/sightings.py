"""Signs of life from plugs and meters alike, and how each is said."""

import bisect
from collections.abc import Iterator
from typing import NamedTuple

from upandabout.model.clock import DAY, MINUTE
from upandabout.model.findings import SURE, Assessment, Meter, Use
from upandabout.model.phrases import spoken_name, the_name
from upandabout.model.spans import Spans
from upandabout.routine.diary import KEPT_DAYS
from upandabout.sensing.mains.switchings import DELAY

_SAME_SWITCHING = 2 * MINUTE


class Sighting(NamedTuple):
    at: int
    """When it became known, as in the alerts' messages."""
    channel: str
    by_meter: bool = False
    sure: bool = True
    recognised: Use | None = None
    """The use whose switching the meter saw, where there is little doubt of the appliance."""
    hourly: bool = False
    """Only the hour that begins `at` is known."""

    @property
    def moment(self) -> int:
        """The time to tell people."""
        return self.recognised.start if self.recognised else self.at

    @property
    def appliance(self) -> str | None:
        if self.recognised:
            return self.recognised.channel
        return None if self.by_meter else self.channel

    def said(self, when: str, article: bool = False) -> str:
        """Such as "kettle at 07:42", or "seen by the meter at 07:42"."""
        if self.appliance is None:
            return f"seen {'' if self.sure else 'faintly '}by the meter at {when}"
        name = the_name(self.appliance) if article else spoken_name(self.appliance)
        if self.hourly:
            return f"{name} in the hour from {when}"
        return f"{name} at {when}{', recognised by the meter' if self.by_meter else ''}"


def meter_signs_kept_from(assessment: Assessment) -> int:
    """Before this, a day without a meter's signs is not a day that had none."""
    return assessment.end - KEPT_DAYS * DAY


def sightings(assessment: Assessment) -> list[Sighting]:
    """In order. A recognised use is its meter's sign, and is not counted again."""
    found = [
        Sighting(use.start, use.channel, hourly=use.hourly)
        for use in assessment.uses
        if use.sign_of_life and not use.meter
    ]
    for meter in assessment.meters:
        found += _seen_by(meter, assessment)
    return sorted(found, key=lambda sighting: sighting.at)


def last_sighting(assessment: Assessment) -> Sighting | None:
    at, channel = assessment.standing.last_sign_at, assessment.standing.last_sign_channel or "activity"
    if at is None:
        return None
    for meter in assessment.meters:
        if meter.name == channel:
            same = (sighting for sighting in _seen_by(meter, assessment) if sighting.at == at)
            return next(same, Sighting(at, channel, by_meter=True))
    return Sighting(at, channel, hourly=bool(assessment.hourly.get(channel, Spans()).contains(at)))


def happened_within(sighting: Sighting, meter: Meter) -> tuple[int, int]:
    """The interval whose mean showed someone, or the instant of a switching."""
    if meter.readings.interval_s:
        return sighting.at - meter.readings.interval_s, sighting.at
    return sighting.at - DELAY, sighting.at - DELAY


def _seen_by(meter: Meter, assessment: Assessment) -> Iterator[Sighting]:
    uses = [
        use
        for use in assessment.uses
        if use.meter == meter.name and use.sign_of_life and use.confidence >= SURE
    ]
    starts = [use.start for use in uses]
    for at, confidence in zip(meter.signs.times.tolist(), meter.signs.confidence.tolist(), strict=True):
        sure = confidence >= SURE
        near = bisect.bisect_left(starts, at - DELAY - _SAME_SWITCHING)
        named = sure and near < len(uses) and starts[near] <= at - DELAY + _SAME_SWITCHING
        yield Sighting(at, meter.name, True, sure, uses[near] if named else None)
