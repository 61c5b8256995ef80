"""The unit of an entity for which Home Assistant gave none, as in every history CSV."""

from dataclasses import replace

import numpy as np

from upandabout.model.account import UnitBasis
from upandabout.model.activities import purpose_of
from upandabout.model.clock import DAY, HOUR, MINUTE
from upandabout.model.settings import Settings
from upandabout.readers.formats.home_assistant.entities import UNITS
from upandabout.readers.formats.home_assistant.histories import History
from upandabout.readers.formats.home_assistant.unit_change import all_in_watts
from upandabout.readers.parts import Log
from upandabout.readers.refusals import quoted, refusal

_STRONG = ("hot_drink", "meal", "housework", "hygiene")
_LEAST_KILOWATTS, _MOST_KILOWATTS, _MOST_MAINS_KILOWATTS = 0.5, 15, 30
_LEAST_MEAN_KILOWATTS = 0.03
_MOST_USES_A_DAY, _BRIEF = 30, 10 * MINUTE
_MOST_MEAN_WATTS, _LEAST_WATT_HOURS_A_RISE = 15_000, 5


def with_scale(
    name: str, history: History, counter: History | None, is_mains: bool, settings: Settings, log: Log
) -> tuple[History, UnitBasis]:
    """`counter` is the channel's own, and has its scale."""
    if history.scale is not None:
        return history, "in the file"
    for unit in (settings.channel(name).unit, settings.unit):
        if unit and UNITS[unit][0] == history.entity.kind:
            return replace(history, scale=UNITS[unit][1]), "by your settings"
    if history.entity.kind == "counter":
        return replace(history, scale=_counter_scale(history, is_mains)), "assumed"
    if not is_mains:
        history = all_in_watts(name, history, settings.zone, log)
    return replace(history, scale=_power_scale(name, history, counter, is_mains, log)), "assumed"


def _counter_scale(history: History, is_mains: bool) -> float:
    """Home Assistant shows nearly all in kWh. In Wh, they would seem to use too much, or in whole kWh."""
    totals = history.rows.values if len(history.rows) > len(history.hours) else history.hours.values
    rises = np.diff(totals[totals > 0])  # A passing zero is no rise of the whole total.
    rises = rises[rises > 0]
    if not len(rises):
        return 1e3
    hours = int((history.exported | history.hours.spans).seconds_between(0, history.last_seen)) / HOUR
    usual = float(np.median(rises))
    is_too_much = usual * len(rises) * 1e3 / max(hours, 1) > _MOST_MEAN_WATTS / (1 if is_mains else 10)
    return 1 if is_too_much or usual >= _LEAST_WATT_HOURS_A_RISE else 1e3


def _power_scale(name: str, history: History, counter: History | None, is_mains: bool, log: Log) -> float:
    values = np.append(history.rows.values, history.hours.values)
    if is_mains:  # Not the very highest, which may be a meter's error code.
        sample = values[:: len(values) // 10_000 + 1]
        return 1e3 if 0 < np.nanquantile(np.append(sample, 0), 0.99) < _MOST_MAINS_KILOWATTS else 1
    peak = float(np.fmax.reduce(values, initial=0))
    if not 0 < peak <= _MOST_KILOWATTS:
        return 1
    if counter and (ratio := _counted_per_unit(history, counter)) is not None:
        return 1e3 if 300 < ratio < 3000 else 1
    setting = f'under [channels.{name}] in home.toml, write unit = "kW"'
    if _looks_like_kilowatts(name, history, peak):
        # Taken for kW, a flicker of standby would pass for a boil. Taken for W, every boil would be missed.
        raise refusal(
            history.place, f'never passes {peak:.3g}, which may be kilowatts or standby; {setting} or "W"'
        )
    if peak < 1 or (peak < 4 and purpose_of(name) is None and peak % 1):
        log.notes.append(
            f"{quoted(name)} never passes {peak:.3g}, so it seems unused. If that is kW, {setting}."
        )
    return 1


def _counted_per_unit(history: History, counter: History) -> float | None:
    """The watt-hours on its counter for each unit of power for an hour."""
    both = history.exported & counter.exported
    rows = history.rows
    used = np.nansum(rows.values[:-1] * both.seconds_between(rows.times[:-1], rows.times[1:])) / HOUR
    totals = counter.rows.values[both.contains(counter.rows.times) & ~np.isnan(counter.rows.values)]
    if used < 0.2 or not len(totals):
        return None
    rises = np.diff(totals[totals > 0])
    return float(rises[rises > 0].sum() * (counter.scale or 1) / used)


def _looks_like_kilowatts(name: str, history: History, peak: float) -> bool:
    purpose, rows = purpose_of(name), history.rows
    if not len(rows):
        busy = history.hours.values > max(peak / 4, _LEAST_MEAN_KILOWATTS)
        is_sporadic = 0 < busy.mean() < 0.3 and np.median(history.hours.values) < peak / 20
        return purpose in _STRONG and bool(is_sporadic)
    watts, seconds = rows.lasting()
    runs = rows.spans(rows.values > max(peak / 2, _LEAST_KILOWATTS))
    lengths = runs.ends - runs.starts
    rests = seconds[watts < peak / 20].sum() > 0.7 * seconds.sum()
    # Many a plug in watts flickers between 0 and 1.
    if not len(runs) or not rests or peak == 1 or len(runs) > _MOST_USES_A_DAY * (seconds.sum() / DAY + 1):
        return False
    return purpose in _STRONG or (purpose is None and bool(MINUTE < np.median(lengths) < _BRIEF))
