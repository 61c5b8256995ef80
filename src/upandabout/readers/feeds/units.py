"""The unit of a feed whose source names none: from the settings, or else from its values."""

from dataclasses import replace

import numpy as np

from upandabout.model.account import UnitBasis
from upandabout.model.clock import DAY, HOUR
from upandabout.model.phrases import spoken_step
from upandabout.model.readings import names_whole_house
from upandabout.model.settings import Settings, Unit
from upandabout.readers.feeds.energy import interval_of
from upandabout.readers.feeds.grid import regular_interval
from upandabout.readers.feeds.registers import is_register
from upandabout.readers.parts import Feed, Log
from upandabout.readers.refusals import quoted

_SCALES: dict[Unit, float] = {"W": 1, "kW": 1e3, "Wh": 1, "kWh": 1e3}
_LEAST_MAINS_PEAK_WATTS = 30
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
            return _in(feed, unit), "by your settings"
    is_mains = chosen.role == "mains" or (chosen.role is None and names_whole_house(feed.name))
    unit = _likeliest(feed, is_mains) if len(feed.times) else "W"
    if unit != "W":
        log.notes.append(
            f"No unit is given for {quoted(feed.name)}; from its values it was assumed to be {unit}. "
            "If it is not, set unit in home.toml or pass --unit."
        )
    return _in(feed, unit), "assumed"


def described(feed: Feed) -> str:
    unit = {1: "W", 1e3: "kW", 1e-3: "mW"}.get(feed.scale or 1, f"{feed.scale:g} W")
    if feed.quantity == "power":
        return unit
    if feed.quantity == "register":
        return f"{unit}h, cumulative"
    return f"{unit}h per {spoken_step(interval_of(feed))}" if interval_of(feed) else f"{unit}h"


def _in(feed: Feed, unit: Unit) -> Feed:
    is_energy = unit.endswith("h")
    quantity = "power" if not is_energy else "energy" if feed.quantity == "power" else feed.quantity
    return replace(feed, quantity=quantity, scale=_SCALES[unit])


def _likeliest(feed: Feed, is_mains: bool) -> Unit:
    if feed.quantity != "power":
        return "Wh" if _mean_use_an_hour(feed) * 1e3 > _MOST_MEAN_WATTS else "kWh"
    sample = feed.values[:: len(feed.values) // _SAMPLED + 1]
    rises, falls = int(np.sum(sample[1:] > sample[:-1])), int(np.sum(sample[1:] < sample[:-1]))
    # A plug may well warm up steadily, but not for days.
    is_telling = is_mains or feed.times[-1] - feed.times[0] > 2 * DAY
    if is_telling and rises > _RISES_OF_A_REGISTER * max(falls, 1):
        return _likeliest(replace(feed, quantity="register"), is_mains)
    # Not the very highest, which may be a meter's error code.
    if is_mains and 0 < np.quantile(sample, 0.99, method="higher") < _LEAST_MAINS_PEAK_WATTS:
        return "kWh" if regular_interval(feed.times) else "kW"
    return "W"


def _mean_use_an_hour(feed: Feed) -> float:
    """Of the middle rows, which neither a reset nor an error code can move."""
    amounts, seconds = feed.values[1:], np.diff(feed.times)
    if feed.quantity == "register" or is_register(replace(feed, scale=1)):
        amounts = np.diff(feed.values)
    else:
        seconds = np.minimum(seconds, interval_of(feed) or HOUR)
    rising = amounts > 0
    if not rising.any():
        return 0.0
    ordinary = rising & (amounts <= np.quantile(amounts[rising], 0.9, method="lower"))
    return float(amounts[ordinary].sum() * HOUR / seconds[ordinary].sum())
