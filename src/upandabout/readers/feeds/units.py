"""The unit of a feed whose source names none: from the settings, or else from its values."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from upandabout.model.account import UnitBasis
from upandabout.model.clock import DAY, HOUR, Clock
from upandabout.model.phrases import spoken_step
from upandabout.model.readings import is_mains
from upandabout.model.settings import Settings, Unit
from upandabout.readers.feeds.energy import interval_of
from upandabout.readers.feeds.grid import regular_interval
from upandabout.readers.feeds.registers import is_register
from upandabout.readers.feeds.strays import EARLIEST, LATEST
from upandabout.readers.parts import Feed, Log
from upandabout.readers.refusals import quoted

_SCALES: dict[Unit, float] = {"W": 1, "kW": 1e3, "Wh": 1, "kWh": 1e3}
_LEAST_MAINS_PEAK_WATTS, _MOST_KILOWATTS = 30, 50
_SAMPLED, _RISES_OF_A_REGISTER = 20_000, 20
_MOST_MEAN_WATTS = 15_000
"""No home averages this, and a meter in Wh would seem to if it were read as kWh."""


def with_unit(feed: Feed, settings: Settings, log: Log) -> tuple[Feed, UnitBasis]:
    """The feed's rows are tidy."""
    if feed.scale is not None:
        return feed, feed.basis
    chosen = settings.channel(feed.name)
    is_energy = feed.quantity != "power"
    for unit in (chosen.unit, settings.unit):
        if unit and (unit.endswith("h") or not is_energy):
            _doubt_kilowatts(feed, unit, log)
            return _in(feed, unit), "by your settings"
    if not is_energy and _rises_like_a_register(feed, settings):
        feed = replace(feed, quantity="register")
    unit = _likeliest(feed, is_mains(feed.name, settings)) if len(feed.times) else "W"
    if unit != "W":
        log.notes.append(
            f"No unit is given for {quoted(feed.name)}; from its values it was assumed to be {unit}. "
            "If it is not, set unit in home.toml or pass --unit."
        )
    return _in(feed, unit), "assumed"


def described(feed: Feed) -> str:
    unit = {1: "W", 1e3: "kW", 1e-3: "mW"}.get(feed.scale or 1, f"{feed.scale:.3g} W")
    if feed.quantity == "power":
        return unit
    if feed.quantity == "register":
        return f"{unit}h, cumulative"
    return f"{unit}h per {spoken_step(interval_of(feed))}" if interval_of(feed) else f"{unit}h"


def _in(feed: Feed, unit: Unit) -> Feed:
    is_energy = unit.endswith("h")
    quantity = "power" if not is_energy else "energy" if feed.quantity == "power" else feed.quantity
    return replace(feed, quantity=quantity, scale=_SCALES[unit])


def _doubt_kilowatts(feed: Feed, unit: Unit, log: Log) -> None:
    if unit == "kW" and np.count_nonzero(feed.values > _MOST_KILOWATTS) > len(feed.values) / 1000:
        log.notes.append(f"Your settings give {quoted(feed.name)} in kW, but its values look like watts.")


def _sample(rows: NDArray[Any]) -> NDArray[Any]:
    return rows[:: len(rows) // _SAMPLED + 1]


def _rises_like_a_register(feed: Feed, settings: Settings) -> bool:
    times, values = _sample(feed.times), _sample(feed.values)
    rises, falls = int(np.sum(values[1:] > values[:-1])), np.flatnonzero(values[1:] < values[:-1])
    if rises <= _RISES_OF_A_REGISTER:
        return False
    # A plug may well warm up steadily, but not for days.
    if times[-1] - times[0] <= 2 * DAY and not is_mains(feed.name, settings):
        return False
    if rises > _RISES_OF_A_REGISTER * len(falls):
        return True
    # A counter for the day falls at midnight only, and holds its value for most of the day.
    if rises < 1.5 * len(falls) or len(falls) > (times[-1] - times[0]) / DAY + 1 or np.median(values) <= 0:
        return False
    before, after = times[falls].clip(EARLIEST, LATEST) - HOUR, times[falls + 1].clip(EARLIEST, LATEST) + HOUR
    clock = Clock(settings.zone, int(before[0]), int(after[-1]))
    return bool(np.mean(clock.day(before) < clock.day(after)) > 0.9)


def _likeliest(feed: Feed, is_mains: bool) -> Unit:
    if feed.quantity != "power":
        return "Wh" if _mean_use_an_hour(feed, is_mains) * 1e3 > _MOST_MEAN_WATTS else "kWh"
    # Not the very highest, which may be a meter's error code.
    if is_mains and 0 < np.quantile(_sample(feed.values), 0.99, method="higher") < _LEAST_MAINS_PEAK_WATTS:
        return "kWh" if regular_interval(feed.times) else "kW"
    return "W"


def _mean_use_an_hour(feed: Feed, is_mains: bool) -> float:
    """Of the middle rows, which neither a reset nor an error code can move. For a plug, while it is on."""
    amounts, seconds = feed.values[1:], np.diff(feed.times)
    if feed.quantity == "register" or is_register(replace(feed, scale=1)):
        amounts = np.diff(feed.values)
        if len(filled := feed.values[feed.values > 0]) and np.all(filled[1:] >= filled[:-1]):
            amounts[feed.values[:-1] == 0] = 0  # The return from a passing zero.
    else:
        seconds = np.minimum(seconds, interval_of(feed) or HOUR)
    rising = amounts > 0
    if not rising.any():
        return 0.0
    counted = amounts >= 0 if is_mains else rising
    ordinary = counted & (amounts <= np.quantile(amounts[rising], 0.9, method="lower"))
    return float(amounts[ordinary].sum() * HOUR / seconds[ordinary].sum())
