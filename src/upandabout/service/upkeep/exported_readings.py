"""A home's readings as files, a piece at a time. No transaction stays open between pieces."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict

import numpy as np
import tomli_w
from sqlalchemy import Select, select

from upandabout.model.settings import Settings
from upandabout.report.wording import cell_text
from upandabout.service.archive import BLOCK, unpacked
from upandabout.service.judging.settling import LOOKS_BACK, REACHES_BACK, settled
from upandabout.service.reports import LAYOUT, Report, Reports, merged, reports_of
from upandabout.service.store.database import Store
from upandabout.service.store.homes import Arrival, Block, Home
from upandabout.service.upkeep.spreadsheets import channel_lines, csv_lines

_REPORTS_AT_ONCE, _BLOCKS_AT_ONCE = 20_000, 400


def reading_files(
    store: Store, home: Home, intervals: Mapping[str, int | None]
) -> Iterator[tuple[str, Iterator[bytes]]]:
    """`intervals` are by channel. `assess` reads the folder `readings`."""
    power = {name: interval for name, interval in intervals.items() if interval is not None}
    listed = [name for name in intervals if name not in power]
    yield "readings/home.toml", iter([_settings_file(home.settings, intervals)])
    if power:
        yield "readings/watts.csv", _watts(store, home, power)
        yield "reports.csv", _as_reported(store, home.id, list(power), "channel", Report._fields[1:])
    if listed:
        yield "readings/switch_ons.csv", _as_reported(store, home.id, listed, "appliance", ())


def _settings_file(settings: Settings, intervals: Mapping[str, int | None]) -> bytes:
    """Less what is about reading other files, and the channels that have none, which `assess` refuses."""
    left_out = ("unit", "date_order", "stamps_mark")
    document = asdict(
        settings, dict_factory=lambda pairs: {k: v for k, v in pairs if v is not None and k not in left_out}
    )
    document["channels"] = {
        cell_text(name): own for name, own in document["channels"].items() if name in intervals
    }
    return tomli_w.dumps(document).encode()


def _watts(store: Store, home: Home, intervals: Mapping[str, int]) -> Iterator[bytes]:
    yield csv_lines([["time", "channel", "watts"]])
    for name, interval in intervals.items():
        for start, end in _periods(store, home.id, name):
            until = end + interval + REACHES_BACK
            if len(reports := _reports(store, home.id, name, start - LOOKS_BACK, until)):
                series = settled(name, reports, interval, until, home.settings).series
                own = series.known_within(start + interval, end + interval)
                yield channel_lines(own.times, name, own.watts)


def _as_reported(
    store: Store, home_id: int, channels: list[str], heading: str, values: tuple[str, ...]
) -> Iterator[bytes]:
    yield csv_lines([["time", heading, *values]])
    for name in channels:
        for start, end in _periods(store, home_id, name):
            reports = _reports(store, home_id, name, start, end)
            yield channel_lines(reports["at"], name, *(reports[value] for value in values))


def _arrivals(home_id: int, channel: str) -> Select[bytes]:
    own = select(Arrival.reports).where(Arrival.home_id == home_id, Arrival.channel == channel)
    return own.order_by(Arrival.id).execution_options(yield_per=50)


def _periods(store: Store, home_id: int, channel: str) -> Iterator[tuple[int, int]]:
    """End to end, from before its first report to after its last."""
    with store.read() as session:
        blocks = select(Block.start, Block.rows).where(Block.home_id == home_id, Block.channel == channel)
        sizes = Counter(dict(session.execute(blocks).all()))
        for arrival in session.scalars(_arrivals(home_id, channel)):
            sizes.update((np.frombuffer(arrival, LAYOUT)["at"] // BLOCK * BLOCK).tolist())
    # A mean is stamped before the reports that it is made of.
    since, reports, count = min(sizes, default=0) - 4 * BLOCK, 0, 0
    for place, start in enumerate(sorted(sizes), 1):
        reports, count = reports + sizes[start], count + 1
        if reports >= _REPORTS_AT_ONCE or count >= _BLOCKS_AT_ONCE or place == len(sizes):
            yield since, start + BLOCK
            since, reports, count = start + BLOCK, 0, 0


def _reports(store: Store, home_id: int, channel: str, start: int, until: int) -> Reports:
    def within(reports: Reports) -> Reports:
        return reports[(reports["at"] >= start) & (reports["at"] < until)]

    blocks = select(Block.reports).where(
        Block.home_id == home_id, Block.start > start - BLOCK, Block.start < until, Block.channel == channel
    )
    with store.read() as session:
        parts = [within(unpacked(stored)) for stored in session.scalars(blocks.order_by(Block.start))]
        parts += [within(np.frombuffer(own, LAYOUT)) for own in session.scalars(_arrivals(home_id, channel))]
    return merged(reports_of(), np.frombuffer(b"".join(part.tobytes() for part in parts), LAYOUT))
