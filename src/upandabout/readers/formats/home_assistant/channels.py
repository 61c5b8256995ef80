"""A home's exports, of either kind, to feeds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from upandabout.model.account import UnitBasis
from upandabout.model.activities import purpose_of
from upandabout.model.arrays import Floats, Times
from upandabout.model.clock import DAY, HOUR, MINUTE, local_date
from upandabout.model.phrases import spoken_list
from upandabout.model.readings import is_mains
from upandabout.model.settings import Settings
from upandabout.model.spans import Spans
from upandabout.readers.feeds.held import BEAT, Steps, held
from upandabout.readers.feeds.hour_layout import laid_out
from upandabout.readers.feeds.hours import hours_of, joined_hours
from upandabout.readers.feeds.relays import time_switched_off
from upandabout.readers.feeds.series import tidy_series
from upandabout.readers.formats.home_assistant.choosing import Sensors, chosen_sensors
from upandabout.readers.formats.home_assistant.downtime import without_reconnection_zeros
from upandabout.readers.formats.home_assistant.endings import lost_since, note_ending, with_companions
from upandabout.readers.formats.home_assistant.histories import Export, History, joined
from upandabout.readers.formats.home_assistant.scales import with_scale
from upandabout.readers.parts import Feed, Log, Part
from upandabout.readers.plug_names import names_a_plug
from upandabout.readers.refusals import quoted, refusal, require_channels_within_limit

_ENOUGH_ROWS, _FEW_HOURS = 21 * DAY, 4 * DAY
"""A meter's rows are read alone if they last for the two weeks of learning and one more."""
_SELDOM = 2 * HOUR
_LEAST_HOURLY = 5 * MINUTE
_BEATS_HELD = 3
"""The engine lets a reading speak for this long."""
_HOUSE_REST_WATTS, _HOUSE_PEAK_WATTS = 30, 1500


def joined_exports(exports: Sequence[Export], place: str, settings: Settings) -> Part:
    part, end = Part(place, "", ""), max(export.end for export in exports)
    channels = chosen_sensors(_by_entity(exports), end, settings, part.log)
    require_channels_within_limit(place, len(channels))
    read = {name: history for name, one in channels.items() if (history := one.power or one.counter)}
    if read and not any(history.last_seen for history in read.values()):
        raise refusal(
            place,
            f"has {quoted(min(read))} only as unavailable or unknown; "
            "check that the plug is connected to Home Assistant, or export a time when it was",
        )
    has_plugs = any(not is_mains(name, settings) for name in channels)
    with_rows = Spans.union(one.power.exported for one in channels.values() if one.power)
    for name, sensors in channels.items():
        hourly = _add_channel(name, sensors, end, has_plugs, settings, part)
        if sensors.power and not is_mains(name, settings):
            hourly -= with_rows & _unchanging(sensors.power)
        if _seconds(hourly) >= _LEAST_HOURLY:
            part.hourly[name] = hourly
    if not part.feeds:
        raise refusal(
            place,
            "holds no power sensor that is known as one; export the plugs' power sensors, or name one in "
            'home.toml: for sensor.blue, write unit = "W" under [channels.blue]',
        )
    _note_assumed_units(part)
    _note_hourly(part, settings)
    _note_likely_house(part, settings)
    note_ending(exports, read, end, settings.zone, part.log)
    return part


def _by_entity(exports: Sequence[Export]) -> dict[str, History]:
    found: dict[str, list[Export]] = defaultdict(list)
    for export in exports:
        for entity_id in export.histories:
            found[entity_id].append(export)
    histories = {}
    for entity_id, holders in found.items():
        own = [export.histories[entity_id] for export in holders]
        # A download is in the unit that the database shows last.
        scale = next((history.scale for history in own if history.scale), None)
        whole = joined([one.in_units_of(scale) for one in own] if scale else own)
        histories[entity_id] = with_companions(whole, max(holders, key=lambda export: export.end), exports)
    return histories


def _add_channel(
    name: str, sensors: Sensors, end: int, has_plugs: bool, settings: Settings, part: Part
) -> Spans:
    """Gives the time that rests on hourly statistics."""
    is_whole_house, counter, hourly = is_mains(name, settings), None, Spans()
    if sensors.counter:
        counter, basis = with_scale(name, sensors.counter, None, is_whole_house, settings, part.log)
        feed = _counter_feed(name, counter, basis, end)
        if is_whole_house and _changes_seldom(feed):
            part.log.leave_out(name, "its energy counter, which changes too seldom to show anyone")
        elif counter.last_seen:
            part.feeds.append(feed)
            hourly = counter.hours.spans - counter.exported
    if sensors.power:
        power, basis = with_scale(name, sensors.power, counter, is_whole_house, settings, part.log)
        power = replace(power, rows=without_reconnection_zeros(power.rows))
        if sensors.switch:
            part.switched_off[name] = time_switched_off(
                name, power.rows, sensors.switch.rows, settings.zone, part.log
            )
            power = power.unseen_in(part.switched_off[name])
        hourly = power.hours.spans - power.exported
        if not is_whole_house:
            part.feeds.append(_held_feed(name, power, _plug_rows(name, power), basis, end))
        elif _is_mostly_hourly(power):
            part.feeds.append(feed := _hourly_feed(name, power, basis, part.log))
            hourly = hourly if has_plugs else Spans.of(feed.times, feed.times + HOUR)
        else:
            part.feeds.append(_held_feed(name, power, power.rows, basis, end))
            part.log.leave_out(name, "hourly means, beside enough rows", _seconds(hourly) // HOUR)
            hourly = Spans()
    return hourly


def _unchanging(history: History) -> Spans:
    """An idle plug has statistics up to its first change, long after the others' rows begin."""
    hours = history.hours
    has_change = history.exported.contains(hours.starts + HOUR - 1)
    return hours[has_change | (np.diff(hours.values, prepend=np.nan) == 0)].spans


def _seconds(spans: Spans) -> int:
    return int((spans.ends - spans.starts).sum())


def _is_mostly_hourly(history: History) -> bool:
    if not len(history.rows):
        return len(history.hours) > 0
    hourly = _seconds(history.hours.spans - history.exported)
    return hourly >= _FEW_HOURS and _seconds(history.exported) < _ENOUGH_ROWS


def _held_feed(name: str, history: History, rows: Steps, basis: UnitBasis, end: int) -> Feed:
    # The last row says no more than that the export ends.
    kept = int(rows.times.searchsorted(end, "right"))
    times, values = held(history.place, rows.times[:kept], rows.values[:kept], end)
    if len(times) and lost_since(history, end):  # Or it would seem to be seen for some minutes more.
        recent = int(times.searchsorted(end - _BEATS_HELD * BEAT, "right"))
        made_up = recent + np.flatnonzero(~np.isin(times[recent:], rows.times))
        times, values = np.delete(times, made_up), np.delete(values, made_up)
    if not len(times) or times[-1] < end:
        times, values = np.append(times, end), np.append(values, np.nan)
    return _feed(name, history, times, values, basis)


def _feed(name: str, history: History, times: Times, values: Floats, basis: UnitBasis) -> Feed:
    in_file = history.rows_in_file
    return Feed(name, history.place, times, values, scale=history.scale, basis=basis, rows_in_file=in_file)


def _plug_rows(name: str, history: History) -> Steps:
    hours, scale = history.hours, history.scale or 1
    with_rows = history.exported.seconds_between(hours.starts, hours.starts + HOUR)
    hours, is_shared = hours[with_rows < HOUR], with_rows[with_rows < HOUR] > 0
    if not len(hours):
        return history.rows
    # The first row that is left is often the very use that is in its hour's mean.
    for hour in np.flatnonzero(is_shared):
        first, last = history.rows.times.searchsorted(hours.starts[hour] + np.array([0, HOUR]))
        shown = history.rows.values[first:last]
        if np.fmax.reduce(shown, initial=-np.inf) > hours.values[hour]:
            rest = np.fmin.reduce(np.append(shown, hours.values[max(hour - 1, 0) : hour + 1]))
            hours.values[hour] = hours.lows[hour] = hours.highs[hour] = rest
    layout = laid_out(name, hours.scaled(scale), history.rows.scaled(scale)).scaled(1 / scale)
    return layout.replaced(history.exported, history.rows)


def _hourly_feed(name: str, history: History, basis: UnitBasis, log: Log) -> Feed:
    """A house's switchings cannot be laid out from a mean, and a channel has one resolution."""
    means = joined_hours([hours_of(history.rows), history.hours])
    if len(history.rows):
        log.notes.append(
            f"Read {quoted(name)} as hourly means throughout, since its detailed rows are too few to learn "
            f"from. With {_ENOUGH_ROWS // DAY} days of them, they would be read in full."
        )
    feed = _feed(name, history, means.starts, means.values, basis)
    return replace(feed, interval_s=HOUR, stamps_mark="start")


def _changes_seldom(counter: Feed) -> bool:
    """A house always uses something, so such a counter is fetched from a supplier now and then."""
    rows = tidy_series(counter.times, counter.values)
    changes = rows.times[1:][np.diff(rows.watts) != 0]
    return len(changes) < 2 or bool(np.median(np.diff(changes)) > _SELDOM)


def _counter_feed(name: str, counter: History, basis: UnitBasis, end: int) -> Feed:
    feed = _held_feed(name, counter, counter.rows, basis, end)
    # An hour's value is known at its end only: held, it would put the next hour's use in one instant.
    ends = counter.hours.starts + HOUR
    hours = counter.hours[~counter.exported.contains(ends) & (ends <= end)]
    times, values = np.append(hours.starts + HOUR, feed.times), np.append(hours.values, feed.values)
    return replace(feed, times=times, values=values, quantity="register")


def _note_assumed_units(part: Part) -> None:
    by_unit = defaultdict(list)
    with_power = {feed.name for feed in part.feeds if isinstance(feed, Feed) and feed.quantity == "power"}
    for feed in part.feeds:
        if isinstance(feed, Feed) and feed.basis == "assumed":
            is_power = feed.quantity == "power"
            if is_power or feed.name not in with_power:
                by_unit["k" * (feed.scale != 1) + ("W" if is_power else "Wh")].append(feed.name)
    if said := [f"{unit} for {spoken_list(names)}" for unit, names in by_unit.items()]:
        part.log.notes.append(
            f"Home Assistant gave no units. Assumed: {'; '.join(said)}. If not, set unit in home.toml."
        )


def _note_likely_house(part: Part, settings: Settings) -> None:
    if any(is_mains(feed.name, settings) for feed in part.feeds):
        return
    for feed in part.feeds:
        is_known = settings.channel(feed.name).role or purpose_of(feed.name) or names_a_plug(feed.name)
        if isinstance(feed, Feed) and feed.quantity == "power" and not is_known:
            watts = feed.values[~np.isnan(feed.values)] * (feed.scale or 1)
            if watts.max(initial=0) > _HOUSE_PEAK_WATTS and np.quantile(watts, 0.02) > _HOUSE_REST_WATTS:
                part.log.notes.append(
                    f"{quoted(feed.name)} never rests and passes {_HOUSE_PEAK_WATTS:,} W. If it is the whole "
                    f'house, write role = "mains" under [channels.{feed.name}] in home.toml.'
                )


def _note_hourly(part: Part, settings: Settings) -> None:
    if len(spans := Spans.union(part.hourly.values())):
        first, last = (local_date(int(at), settings.zone) for at in (spans.starts[0], spans.ends[-1] - 1))
        part.log.notes.append(
            f"From {first} to {last}, Home Assistant kept only hourly statistics. They show the hour of a "
            "use but not its minute, and those days are marked as hourly."
        )
