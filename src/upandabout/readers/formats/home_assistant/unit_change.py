"""A plug whose unit was changed between W and kW. Home Assistant converts none of its older states."""

import datetime as dt
from dataclasses import replace

import numpy as np

from upandabout.model.phrases import spoken_moment
from upandabout.model.spans import Spans
from upandabout.readers.feeds.held import Steps
from upandabout.readers.formats.home_assistant.histories import History
from upandabout.readers.parts import Log
from upandabout.readers.refusals import quoted

_MOST_KILOWATTS, _LEAST_RUNNING_WATTS = 15, 300
_LEAST_RUNS = 3


def all_in_watts(name: str, history: History, zone: dt.tzinfo, log: Log) -> History:
    """Only on firm evidence, or a standby light would pass for a boil.

    The small runs have the large ones' length and a thousandth of their power, rest at nearly nothing, and
    never come among the large ones.
    """
    rows = history.rows
    large = rows.spans(rows.values > _LEAST_RUNNING_WATTS)
    if len(large) < _LEAST_RUNS:
        return history
    level = float(np.median(rows.values[rows.values > _LEAST_RUNNING_WATTS])) / 1000
    small = rows.spans(np.abs(rows.values - level) < 0.15 * level)
    if len(small) < _LEAST_RUNS or not 0.5 < _usual_length(small) / _usual_length(large) < 2:
        return history
    is_later = small.starts[0] >= large.ends[-1]
    in_kilowatts = rows.times >= small.starts[0] if is_later else rows.times <= small.ends[-1]
    values, seconds = rows[in_kilowatts].lasting()
    if values.max() > _MOST_KILOWATTS or 2 * seconds[values < level / 20].sum() < seconds.sum():
        return history
    moment = spoken_moment(small.starts[0] if is_later else small.ends[-1], zone)
    log.notes.append(
        f"Read {quoted(name)} as kW {'from' if is_later else 'until'} {moment}, as its uses then are like "
        f"the others but peak at {level:.3g}."
    )
    # Statistics are all in one unit, which may be either.
    hours = history.hours.scaled(1000 if history.hours.values.max(initial=0) < 2 * level else 1)
    return replace(
        history, rows=Steps(rows.times, rows.values * np.where(in_kilowatts, 1000, 1)), hours=hours
    )


def _usual_length(runs: Spans) -> float:
    return float(np.median(runs.ends - runs.starts))
