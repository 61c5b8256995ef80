"""Whether rows that should be of one home agree where they overlap."""

from collections.abc import Sequence

import numpy as np

from upandabout.model.arrays import Floats
from upandabout.model.errors import InputError
from upandabout.model.phrases import spoken_count
from upandabout.model.readings import Series
from upandabout.readers.feeds.grid import usual_step
from upandabout.readers.feeds.series import in_order, tidy_series
from upandabout.readers.parts import Feed, Log, Part
from upandabout.readers.refusals import quoted, refusal

_REVISED_SHARE = 0.25
"""A later export may revise some readings; two homes differ nearly whenever either is busy."""
_MOST_CORRECTED_SHARE = 0.05
_FAST_STEP_S, _LEAST_REPEATS, _LEAST_REPEATED_SHARE = 2, 20, 0.2
_MOST_KILO = 30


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
            conflicts, are_too_many = _compared(*_at_the_same_times(series, later))
            if are_too_many and not is_one_home:
                evidence = f"give different values at {conflicts:,} of the same times"
                raise _different_homes(feed.place, later_feed.place, evidence)
            revised += conflicts
    _note_revisions(feeds[0].name, revised, log)


def check_repeats(feed: Feed, rows: Series, log: Log) -> None:
    """`rows` holds the highest value of each time."""
    is_power = feed.quantity == "power"
    if is_power and (len(rows.times) < 3 or usual_step(rows.times) <= _FAST_STEP_S):
        return  # Several readings a second.
    stamps = in_order(feed.times[~np.isnan(feed.values)])
    repeated = np.zeros(len(rows.times), bool)
    repeated[rows.times.searchsorted(stamps[1:][stamps[1:] == stamps[:-1]])] = True
    if is_power and repeated.sum() < max(_LEAST_REPEATS, len(repeated) * _LEAST_REPEATED_SHARE):
        return  # A plug may report twice in the second of a switch.
    lowest = -tidy_series(feed.times, -feed.values).watts
    conflicts, are_too_many = _compared(rows.watts[repeated], lowest[repeated])
    if are_too_many and (is_power or conflicts > _MOST_CORRECTED_SHARE * len(repeated)):
        raise refusal(
            feed.place,
            f"has different values at {conflicts:,} repeated times, as if from several homes or meters; "
            "give each its own file, or say whose each row is in a column called home",
        )
    _note_revisions(feed.name, conflicts, log)


def _at_the_same_times(earlier: Series, later: Series) -> tuple[Floats, Floats]:
    shared = slice(0, int(later.times.searchsorted(earlier.times[-1], "right")))
    places = earlier.times.searchsorted(later.times[shared])
    both = earlier.times[places] == later.times[shared]
    return earlier.watts[places[both]], later.watts[shared][both]


def _compared(one: Floats, other: Floats) -> tuple[int, bool]:
    """How many pairs differ by more than rounding would, and whether that is too many for one meter."""
    # Exports round to whole watts, or to hundredths of a kWh.
    least = 0.51 if one.max(initial=0) > _MOST_KILO else 0.0051
    conflicts = int(np.sum(~np.isclose(one, other, rtol=0.01, atol=least)))
    if conflicts <= 1:
        return conflicts, False
    busy = np.maximum(one, other) > 2 * np.median(np.abs(other)) + least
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
