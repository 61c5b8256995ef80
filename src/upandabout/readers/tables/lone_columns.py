"""Whose readings a table holds, when it has one channel and its header does not say."""

import re
from dataclasses import replace

import numpy as np

from upandabout.model.arrays import Floats
from upandabout.model.readings import MAINS, names_whole_house
from upandabout.model.settings import Settings
from upandabout.readers import energy_names
from upandabout.readers.feeds.grid import regular_interval
from upandabout.readers.feeds.series import tidy_series
from upandabout.readers.feeds.units import with_unit
from upandabout.readers.names import USAGE_NAMES, VALUE_NAMES, Heading
from upandabout.readers.parts import Log, Part
from upandabout.readers.refusals import quoted
from upandabout.readers.tables.columns import Columns
from upandabout.readers.tables.table import Table
from upandabout.readers.tables.table_feeds import Channel, is_counting
from upandabout.readers.tables.timing import Timing

_WHOLE_HOUSE_WATTS = {"consumption", "verbrauch", "verbruik", "consommation", "consumo"}
_SAYS_POWER = re.compile("^mains$|watt|power|leistung|puissance|vermogen|poten|effekt|teho")
_MOST_STANDBY_WATTS, _FEWEST_ROWS, _SAMPLED = 15, 10, 5000


def are_one_channel(headings: list[Heading]) -> bool:
    """One column, or its power beside its energy, that names neither an appliance nor the house."""
    return len({heading.meaning for heading in headings}) == len(headings) and not any(
        one.tariff
        or names_whole_house(one.name)
        or (one.name not in VALUE_NAMES and energy_names.energy_terms(one.name)[0])
        for one in headings
    )


def as_one_channel(
    table: Table, channels: list[Channel], columns: Columns, timing: Timing, settings: Settings, log: Log
) -> list[Channel]:
    first, *counters = sorted(channels, key=lambda channel: channel.heading.meaning != "watts")
    is_usage = first.heading.name in USAGE_NAMES and first.heading.scale is None
    if is_usage and not counters and columns.unit is None and settings.unit not in ("W", "kW"):
        first = first._replace(heading=first.heading._replace(meaning="energy"))
    name = _name(table, first, columns, timing, settings, log)
    for counter in counters:
        if counter.heading.is_register or is_counting(timing.times, counter.values):
            heading = counter.heading._replace(name=name, is_register=True)
            return [first.named(name), counter._replace(heading=heading)]
        log.leave_out(name, "its energy, which shows less than its watts", len(counter.values))
    return [first.named(name)]


def _name(
    table: Table, channel: Channel, columns: Columns, timing: Timing, settings: Settings, log: Log
) -> str:
    heading = channel.heading
    if heading.meaning == "watts" and heading.name in settings.channels:
        return heading.name
    if table.plug and not any(
        energy_names.IMPORT.search(column.name.lower()) for _, column in columns.readings
    ):
        log.notes.append(f"Read {quoted(table.plug)} as a plug, by the name of its file or sheet.")
        return table.plug
    if (
        heading.meaning == "energy"
        or heading.name in _WHOLE_HOUSE_WATTS
        or energy_names.IMPORT.search(heading.name)
        or (table.sheet and table.sheet.is_the_meters)
        or columns.unit is not None
        or timing.is_regular
    ):
        return MAINS
    if _never_rests(channel.values, heading.scale or 1):
        log.notes.append(
            f"Took {quoted(heading.name)} for the whole house, as it never comes near zero. "
            "If it is a plug, name the column after its appliance."
        )
        return MAINS
    return heading.name


def _never_rests(values: Floats, scale: float) -> bool:
    """But for a power cut. Every appliance that a person works is off or on standby at times."""
    sample = values[:: len(values) // _SAMPLED + 1]
    watts = np.abs(sample[np.isfinite(sample)]) * scale
    return bool(
        len(watts) >= _FEWEST_ROWS and np.ptp(watts) and np.quantile(watts, 0.02) > _MOST_STANDBY_WATTS
    )


def note_unsaid_watts(channels: list[Channel], columns: Columns, settings: Settings, part: Part) -> None:
    """A meter's watt-hours are as large as its mean watts, so the values cannot tell them apart."""
    if len(channels) != 1 or columns.label is not None or not part.feeds:
        return
    feed, header = part.feeds[-1].load(), columns.readings[0][1].name
    if feed.name != MAINS or feed.scale or feed.quantity != "power" or _SAYS_POWER.search(header.lower()):
        return
    rows = tidy_series(feed.times, feed.values)
    read, basis = with_unit(replace(feed, times=rows.times, values=rows.watts), settings, Log())
    is_meters = feed.interval_s or regular_interval(rows.times)
    if is_meters and basis == "assumed" and read.quantity == "power":
        part.log.notes.append(
            f"No unit is given for {quoted(header)}; it was taken for mean watts. "
            "If it is the energy of each interval, pass --unit Wh."
        )
