"""A time in which nobody switches anything."""

import numpy as np

from upandabout.model.arrays import Floats, Ints
from upandabout.model.clock import DAY, HOUR
from upandabout.model.readings import Series
from upandabout.model.spans import Spans
from upandabout.sensing.coverage import MAINS_WATTS, PLUG_WATTS
from upandabout.sensing.kinds import suggested_by
from upandabout.study.scenarios.background import quiet_background
from upandabout.study.scenarios.draft import Draft, Uses
from upandabout.study.scenarios.loads import Load, ranges
from upandabout.study.scenarios.removing import remove_uses

_LOOKS_AROUND = 60 * DAY
_IDLE_READINGS, _RUNNING_READINGS = 2000, 40
_MOST_LEFT_ON_WATTS = 200


def _rows(series: Series, start: int, end: int) -> Ints:
    return np.arange(*series.times.searchsorted([start, end]))


def _typical(watts: Floats, count: int) -> Floats:
    """Repeats those near the median, so that a plug wavers as it always has, and does not look frozen."""
    middle = float(np.quantile(watts, 0.5, method="lower"))
    return np.resize(watts[abs(watts - middle) <= max(1, 0.15 * middle)], count)


def _still_plug(draft: Draft, uses: Uses, start: int, end: int, stays_on: bool) -> None:
    series = draft.power[uses.channel]
    running = uses.only((uses.starts < start) & (uses.ends > start))
    end = max(end, int(uses.ends[uses.starts < end].max(initial=0)))
    if len(running.starts) and stays_on:
        source = _rows(series, int(running.starts[0]), start + 1)[-_RUNNING_READINGS:]
        draft.left_on += running._replace(ends=np.full_like(running.ends, end)).listed()
    else:
        start = int(running.ends.max(initial=start))
        source = _rows(series, start - _LOOKS_AROUND, start + _LOOKS_AROUND)
        source = source[~Spans.of(uses.starts, uses.ends).contains(series.times[source])]
        place = int(series.times[source].searchsorted(start))
        source = source[max(place - _IDLE_READINGS, 0) :][:_IDLE_READINGS]
    rows = _rows(series, start, end)
    draft.write(uses.channel, rows, _typical(series.watts[source], len(rows)) if len(source) else rows * 0.0)


def _plugged(draft: Draft, power: dict[str, Series], meter: Series, rows: Ints) -> Floats:
    """What the plugs draw at these readings of the meter."""
    times, total = meter.times[rows], np.zeros(len(rows))
    for name in draft.plugs if len(rows) else ():
        own = _rows(power[name], times[0] - HOUR, times[-1] + HOUR)
        watts = power[name].watts[own]
        watts = np.where((watts >= PLUG_WATTS[0]) & (watts <= PLUG_WATTS[1]), watts, 0)
        total += Load.of_readings(power[name], own, watts).on(times, meter.interval_s)
    return total


def _still_meter(draft: Draft, meter: str, start: int, end: int, stays_on: bool) -> None:
    """The plugs as they now are, on top of the quiet background of everything else."""
    series, before = draft.original.readings.power[meter], draft.original.readings.power
    rows = _rows(series, start, end)
    if not len(rows):
        return
    begins = int(series.times[rows[0]])
    known = _rows(series, begins - _LOOKS_AROUND, begins + _LOOKS_AROUND)
    watts = series.watts[known]
    seen = ~draft.blind(meter).contains(series.times[known] + series.interval_s)
    known = known[seen & (watts >= MAINS_WATTS[0]) & (watts <= MAINS_WATTS[1])]
    times, rest = series.times[known], series.watts[known] - _plugged(draft, before, series, known)
    quiet, floor = quiet_background(times, rest, series.times[rows], draft.random)
    last_hour = rest[(times >= start - HOUR) & (times < start)]
    # What has stayed above anything that a fridge would explain is taken for lamps and screens.
    if stays_on and len(last_hour) and last_hour.min() > np.quantile(quiet, 0.9):
        quiet += min(last_hour.min() - floor, _MOST_LEFT_ON_WATTS)
    draft.write(meter, rows, (quiet + _plugged(draft, draft.power, series, rows)).round(1))


def _freeze_again(draft: Draft, channel: str, start: int, end: int) -> None:
    """A frozen feed repeats its new last value. A step back to the old one would be a sign of life."""
    series, frozen = draft.power[channel], draft.blind(channel, "frozen")
    firsts, lasts = (
        series.times.searchsorted(edge - series.interval_s) for edge in (frozen.starts, frozen.ends)
    )
    within = (frozen.starts - series.interval_s > start) & (frozen.starts < end)
    rows, owners = ranges(firsts[within], lasts[within])
    if len(rows):
        watts = series.watts.copy()
        watts[rows] = watts[firsts[within][owners] - 1]
        draft.power[channel] = Series(series.times, watts, series.interval_s)


def keep_still(draft: Draft, start: int, end: int, lamps_stay_on: bool) -> None:
    """Whatever is running at the start finishes as recorded, but for lamps and screens if they stay on."""
    for uses in draft.by_hand:
        lost = uses.only((uses.starts >= start) & (uses.starts < end))
        overruns = (lost.ends > end) & (end <= draft.original.end)
        remove_uses(draft, lost.only(overruns | (uses.channel in draft.switch_ons)))
        if uses.channel in draft.power:
            draft.removed += lost.only(~overruns).listed()
        if uses.channel in draft.plugs:
            kind = draft.settings.channel(uses.channel).kind or suggested_by(uses.channel)[1]
            _still_plug(draft, uses, start, end, lamps_stay_on and kind in ("lamp", "screen"))
            _freeze_again(draft, uses.channel, start, end)
    for meter in draft.meters:
        _still_meter(draft, meter, start, end, lamps_stay_on)
        _freeze_again(draft, meter, start, end)
