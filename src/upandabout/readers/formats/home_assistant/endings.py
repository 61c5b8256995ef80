"""How an export ends. Home Assistant writes only changes, so its last row is not when it was made."""

import datetime as dt
from collections.abc import Mapping, Sequence

import numpy as np

from upandabout.model.clock import DAY, HOUR
from upandabout.model.phrases import spoken_moment
from upandabout.model.spans import Spans
from upandabout.readers.formats.home_assistant.histories import Export, History
from upandabout.readers.parts import Log
from upandabout.readers.refusals import quoted

_LONGEST_PROLONGING = 10 * DAY


def with_companions(history: History, own: Export, exports: Sequence[Export]) -> History:
    """Downloads that begin together were made together, so an entity's last one lasts as long as they do."""
    companions = [
        other
        for other in exports
        if other is not own
        and other.download_start
        and own.download_start
        and abs(other.download_start - own.download_start) <= HOUR
        and other.end - own.end <= _LONGEST_PROLONGING
        and other.histories.keys().isdisjoint(own.histories)
    ]
    until = max([own.end, *(other.end for other in companions)])
    return history.prolonged(own.end, until).unseen_in(Spans.union(other.down for other in companions))


def lost_since(history: History, end: int) -> int | None:
    """When it last became unavailable, if it still is at the end."""
    rows = history.rows[: history.rows.times.searchsorted(end, "right")]
    if not history.exported.contains(end) or not np.isnan(rows.values[-1]):
        return None
    return int(rows.times[np.flatnonzero(~np.isnan(rows.values)).max(initial=-1) + 1])


def note_ending(
    exports: Sequence[Export], read: Mapping[str, History], end: int, zone: dt.tzinfo, log: Log
) -> None:
    """`read` is by channel."""
    if any(export.shows_its_end for export in exports if export.end > end - HOUR):
        return
    lost = {name: since for name, history in read.items() if (since := lost_since(history, end))}
    log.cautions += [
        f"{quoted(name)} has been unavailable since {spoken_moment(since, zone)}."
        for name, since in lost.items()
    ]
    if len(lost) < len(read):
        log.cautions.append(
            f"Home Assistant writes only changes, and wrote nothing after {spoken_moment(end, zone)}. If the "
            "file was downloaded later, nothing in it was used from then until the download: if that is "
            "longer than usual, ring them."
        )
