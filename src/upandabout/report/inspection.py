"""What was understood of a home's files, with no verdict on the home."""

from typing import NamedTuple

import numpy as np

from upandabout.model.account import Measure, SetAside
from upandabout.model.findings import Assessment, spans_of
from upandabout.model.readings import Recording, Series
from upandabout.model.settings import Role
from upandabout.model.spans import FOREVER, Spans
from upandabout.sensing.coverage import MAINS_WATTS, PLUG_WATTS

_STEPS_SAMPLED = 100_000


class InspectedChannel(NamedTuple):
    name: str
    role: Role | None
    role_reason: str
    coverage: float
    """The share of the home's span in which it could be seen."""
    measures: tuple[Measure, ...] = ()
    """Empty for a list of switch-ons."""
    readings: int = 0
    step_s: int | None = None
    """The usual time between readings, once they are read."""
    are_means: bool = False
    on_change: bool = False
    """Only changes were written. `readings` are then the file's rows, and there is no step."""


class Inspection(NamedTuple):
    home: str
    formats: tuple[str, ...]
    clocks: tuple[str, ...]
    """What the stamps were taken to be."""
    timezone: str
    start: int
    end: int
    channels: tuple[InspectedChannel, ...]
    set_aside: tuple[SetAside, ...]
    notes: tuple[str, ...]


def inspection_of(recording: Recording, assessment: Assessment) -> Inspection:
    """The assessment gives only what sensing found: roles and gaps."""
    account, readings = recording.account, recording.readings
    longest = max((series.interval_s for series in readings.power.values()), default=0)
    opening = readings.known_within(0, assessment.start + longest + 1).power.values()
    start = min([assessment.start, *(int(series.times[0]) for series in opening if len(series.times))])
    channels, set_aside = [], list(account.set_aside)
    for name, series in readings.power.items():
        channel = _as_sensed(name, assessment)._replace(measures=account.measures[name])
        # Once, as a large home's are unpacked each time.
        series = Series(series.times, series.watts, series.interval_s)
        low, high = MAINS_WATTS if channel.role == "mains" else PLUG_WATTS
        count = int(np.count_nonzero((series.watts >= low) & (series.watts <= high)))
        in_file = account.rows_in_file.get(name)
        if impossible := len(series.times) - count:
            reason = f"impossible: outside {low:,} to {high:,} W"
            set_aside.append(SetAside(name, reason, None if in_file else impossible))
        if series.interval_s:  # The engine gives a late mean some grace, which is no coverage.
            filled = count * series.interval_s / (recording.end - start)
            channel = channel._replace(are_means=True, coverage=min(channel.coverage, filled))
        on_change = bool(in_file) and not series.interval_s
        step = None if on_change else _step(series)
        channels.append(channel._replace(readings=in_file or count, step_s=step, on_change=on_change))
    for name, times in readings.switch_ons.items():
        channels.append(_as_sensed(name, assessment)._replace(readings=len(times)))
    return Inspection(
        recording.home,
        account.formats,
        account.clocks,
        assessment.settings.timezone,
        start,
        recording.end,
        tuple(channels),
        tuple(set_aside),
        recording.notes,
    )


def _as_sensed(name: str, assessment: Assessment) -> InspectedChannel:
    channel = next((each for each in assessment.channels if each.name == name and not each.meter), None)
    if channel is None:
        return InspectedChannel(name, None, "it has no readings", coverage=0.0)
    unseen = spans_of(gap for gap in assessment.gaps if gap.channel == name)
    unseen |= Spans.of(-FOREVER, channel.first_seen)
    lost = int(unseen.seconds_between(assessment.start, assessment.end))
    coverage = 1 - lost / max(assessment.end - assessment.start, 1)
    return InspectedChannel(name, channel.role, channel.role_reason, coverage)


def _step(series: Series) -> int | None:
    if series.interval_s or len(series.times) < 2:
        return series.interval_s or None
    rows = np.arange(0, len(series.times) - 1, len(series.times) // _STEPS_SAMPLED + 1)
    return round(float(np.median(series.times[rows + 1] - series.times[rows])))
