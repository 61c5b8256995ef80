"""Whether rows that should be of one home agree where they overlap."""

from collections.abc import Sequence

import numpy as np

from upandabout.model.arrays import Floats
from upandabout.model.errors import InputError
from upandabout.model.phrases import spoken_count
from upandabout.model.readings import Series
from upandabout.readers.feeds.series import tidy_series
from upandabout.readers.parts import Feed, Log, Part
from upandabout.readers.refusals import quoted, refusal

_REVISED_SHARE = 0.25
"""A later export may revise some readings; two homes differ nearly whenever either is busy."""
_ROUNDING_WATTS = 0.5


def require_one_identity(parts: Sequence[Part]) -> None:
    first_with: dict[str, Part] = {}
    for part in parts:
        for column, value in part.identity.items():
            first = first_with.setdefault(column, part)
            if first.identity[column] != value:
                raise _different_homes(first.source, part.source, f"differ in {quoted(column)}")


def check_overlaps(feeds: Sequence[Feed], rows: Sequence[Series], is_one_home: bool, log: Log) -> None:
    """`rows` are the feeds', tidied. All are of one channel and in one unit."""
    pieces = [(feed, series) for feed, series in zip(feeds, rows, strict=True) if len(series.times)]
    pieces.sort(key=lambda piece: int(piece[1].times[0]))
    revised = 0
    for index, (feed, series) in enumerate(pieces):
        for later_feed, later in pieces[index + 1 :]:
            if later.times[0] > series.times[-1]:
                break
            conflicts, are_too_many = _compared(feed, *_at_the_same_times(series, later))
            if are_too_many and not is_one_home:
                evidence = f"give different values at {conflicts:,} of the same times"
                raise _different_homes(feed.place, later_feed.place, evidence)
            revised += conflicts
    _note_revisions(feeds[0].name, revised, log)


def check_repeats(feed: Feed, rows: Series, log: Log) -> None:
    """For energy, where one time has one true value. `rows` holds the highest of each."""
    conflicts, are_too_many = _compared(feed, rows.watts, -tidy_series(feed.times, -feed.values).watts)
    if are_too_many:
        raise refusal(
            feed.place,
            f"has different values at {conflicts:,} repeated times, as if from several homes or meters; "
            "give each its own file",
        )
    _note_revisions(feed.name, conflicts, log)


def _at_the_same_times(earlier: Series, later: Series) -> tuple[Floats, Floats]:
    shared = slice(0, int(later.times.searchsorted(earlier.times[-1], "right")))
    places = earlier.times.searchsorted(later.times[shared])
    both = earlier.times[places] == later.times[shared]
    return earlier.watts[places[both]], later.watts[shared][both]


def _compared(feed: Feed, one: Floats, other: Floats) -> tuple[int, bool]:
    """How many pairs differ by more than rounding would, and whether that is too many for one meter."""
    least = _ROUNDING_WATTS if feed.quantity == "power" and feed.scale == 1 else 0
    conflicts = int(np.sum(~np.isclose(one, other, rtol=0.01, atol=least)))
    if conflicts <= 1:
        return conflicts, False
    busy = np.maximum(one, other) > 2 * np.median(np.abs(one)) + least
    differ_when_busy = np.sum(~np.isclose(one[busy], other[busy], rtol=0.01, atol=least))
    return conflicts, bool(
        conflicts > _REVISED_SHARE * len(one) or differ_when_busy > max(1, (1 - _REVISED_SHARE) * busy.sum())
    )


def _note_revisions(name: str, conflicts: int, log: Log) -> None:
    if conflicts:
        log.notes.append(
            f"Kept the higher value of {quoted(name)} at {spoken_count(conflicts, 'repeated time')}."
        )


def _different_homes(one: str, other: str, evidence: str) -> InputError:
    return refusal(
        f"{one} and {other}",
        f"{evidence}, but a folder is one home; pass different homes as separate paths, "
        "and give different plugs different column names",
    )
