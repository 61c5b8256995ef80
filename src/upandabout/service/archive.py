"""A home's reports at rest, in blocks. Changing the past rewinds the engine to before it."""

import zlib
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from upandabout.model.clock import HOUR
from upandabout.service.judging.settling import REACHES_BACK
from upandabout.service.reports import LAYOUT, Reports, first_difference, merged, reports_of
from upandabout.service.store.homes import Arrival, Block, Home, SavedState

BLOCK = 6 * HOUR
_ARRIVALS_AT_ONCE, _BYTES_AT_ONCE = 20_000, 8 * 1024**2


def _packed(reports: Reports) -> bytes:
    """Byte by byte of the layout, which puts like next to like."""
    return zlib.compress(reports.view(np.uint8).reshape(-1, LAYOUT.itemsize).T.tobytes(), 1)


def unpacked(stored: bytes) -> Reports:
    planes = np.frombuffer(zlib.decompress(stored), np.uint8).reshape(LAYOUT.itemsize, -1)
    return np.frombuffer(planes.T.tobytes(), LAYOUT)


def file_reports(session: Session, now: int, home: Home, by_channel: Mapping[str, Reports]) -> None:
    """For reports that `intake` has admitted. Those that repeat what is stored change nothing."""
    changes = [_file_channel(session, now, home.id, name, reports) for name, reports in by_channel.items()]
    changed_from = min((moment for moment in changes if moment is not None), default=None)
    if changed_from is None:
        return
    of_home, outdated = SavedState.home_id == home.id, SavedState.at > changed_from - REACHES_BACK
    if home.expired_before is not None:
        outdated &= SavedState.at > select(func.min(SavedState.at)).where(of_home).scalar_subquery()
    session.connection().execute(delete(SavedState).where(of_home, outdated))
    if changed_from < now - HOUR:
        home.history_at = now


def _file_channel(session: Session, now: int, home_id: int, channel: str, reports: Reports) -> int | None:
    if not len(reports):
        return None
    reports = merged(reports_of(), reports)
    starts, firsts = np.unique(reports["at"] // BLOCK * BLOCK, return_index=True)
    wanted = select(Block).where(
        Block.home_id == home_id,
        Block.start.between(int(starts[0]), int(starts[-1])),
        Block.channel == channel,
    )
    if len(starts) < 1000:
        wanted = wanted.where(Block.start.in_(starts.tolist()))
    blocks, changes = {block.start: block for block in session.scalars(wanted)}, []
    for start, part in zip(starts.tolist(), np.split(reports, firsts[1:]), strict=True):
        block = blocks.get(start)
        before = unpacked(block.reports) if block else reports_of()
        after = merged(before, part)
        if (changed := first_difference(before, after)) is not None:
            block = block or Block(home_id=home_id, start=start, channel=channel)
            block.changed_at, block.rows, block.reports = now, len(after), _packed(after)
            session.add(block)
            changes.append(changed)
    return min(changes, default=None)


def file_arrivals(session: Session, now: int, home: Home) -> bool:
    """Moves the home's oldest arrivals into its blocks, and says whether that was all of them."""
    of_home = Arrival.home_id == home.id
    sizes = select(Arrival.id, func.length(Arrival.reports)).where(of_home).order_by(Arrival.id)
    waiting = session.execute(sizes.limit(_ARRIVALS_AT_ONCE)).all()
    if not waiting:
        return True
    count = int(np.cumsum([size for _, size in waiting]).searchsorted(_BYTES_AT_ONCE)) + 1
    taken = of_home & (Arrival.id <= waiting[:count][-1][0])
    parts = defaultdict(list)
    for channel, reports in session.execute(
        select(Arrival.channel, Arrival.reports).where(taken).order_by(Arrival.id)
    ):
        parts[channel].append(reports)
    file_reports(
        session, now, home, {name: np.frombuffer(b"".join(own), LAYOUT) for name, own in parts.items()}
    )
    session.connection().execute(delete(Arrival).where(taken))
    return len(waiting) <= count and len(waiting) < _ARRIVALS_AT_ONCE


def stored_reports(session: Session, home_id: int, start: int, until: int) -> dict[str, Reports]:
    """By channel, those stamped in [start, until), less any that are still among the arrivals."""
    blocks = select(Block.channel, Block.reports).where(
        Block.home_id == home_id, Block.start > start - BLOCK, Block.start < until
    )
    parts = defaultdict(list)
    for channel, stored in session.execute(blocks.order_by(Block.start)):
        parts[channel].append(unpacked(stored))
    whole = {channel: np.concatenate(own) for channel, own in parts.items()}
    return {name: own[slice(*own["at"].searchsorted([start, until]))] for name, own in whole.items()}
