"""A home's parts to its `Recording`, one channel at a time."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from upandabout.model.account import Account, SetAside
from upandabout.model.arrays import Times
from upandabout.model.phrases import spoken_count
from upandabout.model.readings import Readings, Recording, Series
from upandabout.model.settings import Settings
from upandabout.readers.feeds.agreement import require_one_identity
from upandabout.readers.feeds.channel import read_channel
from upandabout.readers.feeds.grid import regular_interval
from upandabout.readers.feeds.packing import PackedSeries, Store
from upandabout.readers.feeds.strays import Calendar
from upandabout.readers.parts import Feed, LargeFeed, Log, Part, Thinning
from upandabout.readers.refusals import quoted, refusal, require_channels_within_limit

_MOST_PLAIN_ROWS = 30_000_000
"""360 MB. A home with more is packed."""


def finished_recording(
    home: str, source: str, parts: Sequence[Part], settings: Settings, thinning: Thinning | None = None
) -> Recording:
    require_one_identity(parts)
    parts = [*parts, *_from_pools(source, parts, settings)]
    feeds: dict[str, list[Feed | LargeFeed]] = defaultdict(list)
    for part in parts:
        for feed in part.feeds:
            feeds[feed.name].append(feed)
    switch_ons = _switch_ons(parts)
    require_channels_within_limit(source, len(feeds) + len(switch_ons))
    if mixed := feeds.keys() & switch_ons:
        raise refusal(source, f"gives {quoted(min(mixed))} both as watts and as switch-ons; remove one")

    log, calendar, power, measures = Log(), Calendar(), {}, {}
    is_one_home = all(part.is_surely_one_home for part in parts)
    packer = _Packer(source)
    for name, own in feeds.items():
        power[name], measures[name] = read_channel(
            [feed.load() for feed in own], settings, is_one_home, calendar, log
        )
        if thinning:
            power[name] = thinning(name, power[name], settings)
        if any(isinstance(feed, LargeFeed) for feed in own):  # Others are in memory anyway.
            packer.keep_within_budget(power, name)
    for times in switch_ons.values():
        calendar.add(times)
    first, last, strays = calendar.recorded_period(source)
    for name, series in power.items():
        if not isinstance(series, PackedSeries):
            power[name] = _stamped_within(series, first, last)
        elif series.span()[0] < first or series.span()[1] > last:
            power[name] = packer.packed(_stamped_within(series, first, last))
    readings = Readings(power, Readings(switch_ons=switch_ons).known_within(first, last + 1).switch_ons)
    span = readings.span()
    if span is None:
        raise refusal(source, "has times but no readings; export them again, with their watts")
    if strays:
        log.leave_out("", "dated far from the rest", strays)
        log.notes.append(
            f"Set aside {spoken_count(strays, 'row')} dated far from the rest: check the device's clock."
        )
    logs = [*(part.log for part in parts), log]
    account = Account(
        tuple(dict.fromkeys(part.format for part in parts if part.format)),
        tuple(dict.fromkeys(part.clock for part in parts if part.clock)),
        measures,
        _added_up([entry for log in logs for entry in log.set_aside]),
        {name: rows for name, own in feeds.items() if (rows := _rows_in_file(own))},
    )
    cautions = tuple(dict.fromkeys(caution for log in logs for caution in log.cautions))
    notes = (*dict.fromkeys(note for log in logs for note in log.notes), *cautions)
    hourly = {name: spans for part in parts for name, spans in part.hourly.items()}
    switched_off = {name: spans for part in parts for name, spans in part.switched_off.items()}
    return Recording(home, readings, max(last, span[1]), notes, account, hourly, switched_off, cautions)


def _rows_in_file(feeds: Sequence[Feed | LargeFeed]) -> int:
    """0 unless only changes were written. A counter beside watts is set aside."""
    plain = [feed for feed in feeds if isinstance(feed, Feed)]
    read = [feed for feed in plain if feed.quantity == "power"] or plain
    return sum(feed.rows_in_file or 0 for feed in read) if all(feed.rows_in_file for feed in read) else 0


def _from_pools(source: str, parts: Sequence[Part], settings: Settings) -> list[Part]:
    pools = defaultdict(list)
    for part in parts:
        if part.pooled:
            pools[part.pooled.join].append(part.pooled.rows)
    return [join(rows, source, settings) for join, rows in pools.items()]


class _Packer:
    def __init__(self, source: str) -> None:
        self._source, self._rows = source, 0
        self._plain: list[str] = []

    @cached_property
    def _store(self) -> Store:
        return Store(self._source)

    def keep_within_budget(self, power: dict[str, Series], newest: str) -> None:
        """Past the budget it packs the earlier channels too, which leaves most room for reading the next."""
        self._rows += power[newest].rows
        self._plain.append(newest)
        while self._plain and self._rows > _MOST_PLAIN_ROWS:
            name = self._plain.pop()
            power[name] = self.packed(power[name])

    def packed(self, series: Series) -> Series:
        """Means of intervals are few, and stay as they are."""
        if not series.rows or series.interval_s or regular_interval(series.times):
            return series
        return self._store.packed(series)


def _switch_ons(parts: Sequence[Part]) -> dict[str, Times]:
    pieces: dict[str, list[Times]] = defaultdict(list)
    for part in parts:
        for name, times in part.switch_ons.items():
            pieces[name].append(times)
    return {name: np.unique(np.concatenate(own)) for name, own in pieces.items()}


def _stamped_within(series: Series, first: int, last: int) -> Series:
    kept = series.known_within(first, last + 1 + series.interval_s)
    return Series(kept.times, kept.watts, series.interval_s or regular_interval(kept.times))


def _added_up(entries: list[SetAside]) -> tuple[SetAside, ...]:
    rows: dict[tuple[str, str], int] = defaultdict(int)
    for entry in entries:
        rows[entry.what, entry.reason] += entry.rows or 0
    return tuple(SetAside(what, reason, count or None) for (what, reason), count in rows.items())
