"""One channel's feeds, from whatever files, to one series of watts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from upandabout.model.account import Measure
from upandabout.model.readings import Series, is_mains
from upandabout.model.settings import Settings
from upandabout.readers.feeds.agreement import check_overlaps, check_repeats
from upandabout.readers.feeds.doubts import note_change_of_scale, without_stuck_power
from upandabout.readers.feeds.energy import interval_of, mean_watts
from upandabout.readers.feeds.grid import METER_STEPS, regular_interval
from upandabout.readers.feeds.registers import is_register, register_watts
from upandabout.readers.feeds.series import merged_series, tidy_series
from upandabout.readers.feeds.strays import Calendar
from upandabout.readers.feeds.units import described, with_unit
from upandabout.readers.parts import Feed, Log
from upandabout.readers.refusals import quoted


def read_channel(
    feeds: Sequence[Feed], settings: Settings, is_one_home: bool, calendar: Calendar, log: Log
) -> tuple[Series, tuple[Measure, ...]]:
    """The series, and what its values were taken for."""
    alike: dict[object, list[Feed]] = defaultdict(list)
    for feed in feeds:
        calendar.add(feed.times)
        step = interval_of(feed) if feed.quantity == "energy" and len(feeds) > 1 else feed.interval_s
        alike[feed.quantity, feed.scale, feed.stamps_mark, step].append(feed)
    joined = [with_unit(_joined(group, is_one_home, log), settings, log) for group in alike.values()]
    found = [(_as_found(feed, log), basis) for feed, basis in joined]

    counters = [feed for feed, _ in found if feed.quantity == "register"]
    if not any(feed.quantity == "power" and len(feed.times) for feed, _ in found):
        counters = []
    if counters:  # Watts show far more than a counter, which then only checks them.
        found = [(feed, basis) for feed, basis in found if feed.quantity != "register"]
    pieces = [_in_watts(feed, settings, log) for feed, _ in found]
    if all(piece.interval_s < METER_STEPS[0] for piece in pieces):
        # So short a mean is as good as watts that hold from its start.
        pieces = [Series(piece.times, piece.watts) for piece in pieces]
    series = merged_series(feeds[0].place, pieces)
    for counter in counters:
        rows = counter.rows_in_file or len(counter.times)
        log.leave_out(counter.name, "its energy counter, which only checks its watts", rows)
        series = without_stuck_power(series, counter, log)
    if any(basis != "in the file" for _, basis in found):
        note_change_of_scale(feeds[0], series, settings.zone, log)
    return series, tuple(dict.fromkeys(Measure(described(feed), basis) for feed, basis in found))


def _joined(feeds: Sequence[Feed], is_one_home: bool, log: Log) -> Feed:
    """In order, with a value in every row and each time once."""
    name, pieces, absent = feeds[0].name, [], 0
    for feed in feeds:
        pieces.append(rows := tidy_series(feed.times, feed.values))
        if dropped := len(feed.times) - len(rows.times):
            absent += (empty := int(np.count_nonzero(np.isnan(feed.values))))
            if dropped > empty and not is_one_home:
                check_repeats(feed, rows, log)
    check_overlaps(feeds, pieces, is_one_home, log)
    rows = merged_series(feeds[0].place, pieces)
    if all(feed.rows_in_file is None for feed in feeds):
        repeated = sum(len(feed.times) for feed in feeds) - absent - len(rows.times)
        log.leave_out(name, "no value", absent)
        log.leave_out(name, "a repeated time", repeated)
    return replace(feeds[0], times=rows.times, values=rows.watts)


def _as_found(feed: Feed, log: Log) -> Feed:
    """Whatever a header says, the values tell a register from energy per interval."""
    if feed.quantity != "energy" or feed.is_surely_per_interval or not (sign := is_register(feed)):
        return feed
    log.notes.append(f"Read {quoted(feed.name)} as a cumulative register, as {sign}.")
    return replace(feed, quantity="register", interval_s=0)


def _in_watts(feed: Feed, settings: Settings, log: Log) -> Series:
    if not len(feed.times):
        return Series(feed.times, np.zeros(0, np.float32))
    if feed.quantity == "register":
        return register_watts(feed, is_mains(feed.name, settings), log)
    feed = replace(feed, stamps_mark=settings.stamps_mark or feed.stamps_mark)
    if feed.quantity == "energy":
        return mean_watts(feed, log)
    with np.errstate(over="ignore"):
        watts = feed.values if feed.scale == 1 else feed.values * (feed.scale or 1)
        watts = watts.astype(np.float32, copy=False)
    if feed.stamps_mark == "end" and (interval := feed.interval_s or regular_interval(feed.times)):
        return Series(feed.times - interval, watts, interval)
    return Series(feed.times, watts, feed.interval_s)
