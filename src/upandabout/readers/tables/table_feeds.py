"""A table's channels to feeds: one for each unit and each length of interval that a channel comes in."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from upandabout.model.arrays import Floats, Ints, Times
from upandabout.model.clock import MINUTE
from upandabout.model.phrases import spoken_count
from upandabout.model.settings import Settings
from upandabout.readers.energy_names import WATT_MINUTE
from upandabout.readers.feeds.grid import METER_STEPS
from upandabout.readers.feeds.series import tidy_series
from upandabout.readers.names import Heading, channel_heading
from upandabout.readers.parts import Feed, Log, Part, Quantity
from upandabout.readers.refusals import GasError, quoted, refusal
from upandabout.readers.tables.gas import CURE
from upandabout.readers.tables.remarks import distinct
from upandabout.readers.tables.table import Table, as_text
from upandabout.readers.tables.tariffs import summed
from upandabout.readers.tables.timing import Timing

_LEAST_SHARE_OF_A_LENGTH = 0.02
_MOST_ODD_LENGTHS = 0.2


class Channel(NamedTuple):
    heading: Heading
    place: str
    rows: Ints | slice
    """Among the table's."""
    values: Floats

    def named(self, name: str) -> "Channel":
        return self._replace(heading=self.heading._replace(name=name))

    def taken(self, own: Ints) -> "Channel":
        rows = own if isinstance(self.rows, slice) else self.rows[own]
        return self._replace(rows=rows, values=self.values[own])


def with_unit_of(label: Heading, unit: Heading) -> Heading:
    """A unit in the label stands; otherwise the other's holds."""
    if label.scale is not None or (label.meaning == "energy" and unit.meaning != "energy" and not unit.scale):
        return label
    return unit._replace(
        name=label.name, is_register=label.is_register or unit.is_register, tariff=label.tariff
    )


def add_feeds(
    table: Table,
    channels: list[Channel],
    units: pl.Series | None,
    timing: Timing,
    settings: Settings,
    part: Part,
) -> None:
    if channels and units is not None and not (channels := list(_by_unit(table, channels, units, part.log))):
        raise refusal(table.place_of(units), f"names no unit of electricity; {CURE}", GasError)
    # The columns of a wide table share one array of times, in order, which spares sorting each.
    order = None
    if len(channels) > 1 and np.any(timing.times[1:] < timing.times[:-1]):
        order = np.argsort(timing.times, kind="stable") if isinstance(channels[0].rows, slice) else None
    whole = timing if order is None else timing.taken(order)
    rates: dict[int, list[Feed]] = {}
    for channel in channels:
        if not isinstance(channel.rows, slice):
            own = timing.taken(channel.rows)
        else:
            own, channel = whole, channel if order is None else channel._replace(values=channel.values[order])
        for feed in _by_length(_feed(channel, own), own.seconds, settings, part.log):
            (rates.setdefault(feed.interval_s, []) if channel.heading.tariff else part.feeds).append(feed)
    part.feeds += map(summed, rates.values())
    if any(len(feeds) > 1 for feeds in rates.values()):
        names = dict.fromkeys(
            quoted(channel.heading.tariff) for channel in channels if channel.heading.tariff
        )
        part.log.notes.append(f"Added up the meter's rates {' and '.join(names)}.")


def _by_unit(table: Table, channels: list[Channel], column: pl.Series, log: Log) -> Iterator[Channel]:
    text = column.cast(pl.String).fill_null("")
    for spelling in distinct(text).sort():
        unit = channel_heading(f"value ({spelling.strip()})" if spelling.strip() else "value")
        is_own = text == spelling
        if spelling.strip() and unit.scale is None and unit.is_reading:
            wanted = np.zeros(len(text), bool)
            for channel in channels:
                wanted[channel.rows] = True
            table.reject(is_own & pl.Series(wanted), as_text(column), "is not a unit; write W, kW, Wh or kWh")
        if not unit.is_reading:
            log.leave_out("", f"in {spelling.strip()}, which is not electricity used", int(is_own.sum()))
            continue
        for channel in channels:
            if len(own := np.flatnonzero(is_own.to_numpy()[channel.rows])):
                yield channel.taken(own)._replace(heading=with_unit_of(channel.heading, unit))


def is_counting(times: Times, values: Floats) -> bool:
    """Whether they hardly ever fall."""
    changes = np.diff(tidy_series(times, values).watts)
    return bool(np.sum(changes > 0) >= 9 * np.sum(changes < 0))


def _feed(channel: Channel, timing: Timing) -> Feed:
    heading = channel.heading
    if heading.scale == 0:
        raise refusal(
            channel.place, "is energy in no known unit; end its name with (kWh) or (Wh), or remove it"
        )
    quantity: Quantity = (
        "power" if heading.meaning == "watts" else "register" if heading.is_register else "energy"
    )
    # Shelly's plugs count in these. Their total may be too small and too short to give itself away.
    if heading.scale == WATT_MINUTE and is_counting(timing.times, channel.values):
        quantity = "register"
    return Feed(
        heading.name,
        channel.place,
        timing.times,
        channel.values,
        quantity,
        heading.scale,
        heading.interval_s,
        timing.mark,
    )


def _by_length(feed: Feed, seconds: Ints | None, settings: Settings, log: Log) -> Iterator[Feed]:
    if seconds is None or not len(seconds) or not (seconds[0] or seconds.any()):
        yield feed
        return
    if feed.quantity == "register":  # Read when the interval is over.
        yield replace(feed, times=feed.times + seconds)
        return
    is_even = seconds.strides == (0,) or seconds.min() == seconds.max()
    lengths, counts = (
        (seconds[:1], np.array([len(seconds)])) if is_even else np.unique(seconds, return_counts=True)
    )
    shortest = METER_STEPS[0] if feed.quantity == "power" else 1
    is_usual = (lengths >= shortest) & (counts >= _LEAST_SHARE_OF_A_LENGTH * len(seconds))
    is_usual &= is_even or (lengths % MINUTE == 0) & (counts > 1)
    odd = int(counts[~is_usual].sum())
    if odd > _MOST_ODD_LENGTHS * len(seconds):
        if feed.quantity == "energy":
            raise refusal(
                feed.place, "is energy over uneven intervals; give that of every hour or less, at one step"
            )
        yield feed
        return
    if odd:
        log.leave_out(feed.name, "an interval of an odd length", odd)
        log.notes.append(f"Set aside {spoken_count(odd, 'reading')} of {quoted(feed.name)} of an odd length.")
    for length in lengths[is_usual].tolist():
        own = slice(None) if is_even else seconds == length
        # The settings speak of a lone stamp. With both ends known, hand over the one that they expect.
        times = feed.times[own] + length if settings.stamps_mark == "end" else feed.times[own]
        yield replace(feed, times=times, values=feed.values[own], interval_s=length)
