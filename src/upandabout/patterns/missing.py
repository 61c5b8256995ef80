"""A usual activity that is missing from its slot."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from upandabout.model.arrays import Flags, Ints
from upandabout.model.clock import date_of, weekday
from upandabout.model.phrases import spoken_day
from upandabout.patterns.found import Missing
from upandabout.patterns.labels import LIGHTS, Labels
from upandabout.patterns.sight import Sight
from upandabout.patterns.slots import SLOTS, slot_bounds
from upandabout.patterns.table import MinuteTable

_RECENT_DAYS, _USUAL_SHARE = 28, 0.88
_BLINK_MINUTES = 2


def _lapses(days: Ints, done: Flags) -> Iterator[tuple[tuple[int, ...], int, int]]:
    """The days of each, and on how many of how many days the activity went on before it.

    It is judged by the days before it began, so that meals which have stopped do not become unusual to miss.
    """
    edges = np.flatnonzero(np.diff(done, prepend=True, append=True)).tolist()
    for first, end in zip(edges[::2], edges[1::2], strict=True):
        recent = slice(max(first - _RECENT_DAYS, 0), first)
        before = done[recent]
        # One imagined miss, so that a short streak is not yet a habit.
        if before.sum() < _USUAL_SHARE * (len(before) + 1):
            continue
        same_weekdays = weekday(days[recent]) == weekday(days[first:end])[:, None]
        expected = (same_weekdays & ~before).sum(axis=1) * 2 <= same_weekdays.sum(axis=1)
        if expected.any():
            yield tuple(days[first:end][expected.argmax() :].tolist()), int(before.sum()), len(before)


def find_missing(
    table: MinuteTable, labels: Labels, sight: Sight, slot: int, since: int
) -> Iterator[Missing]:
    """Those that reach past `since`. An absence proves nothing unless the whole slot could be seen."""
    table = table[table.slots == slot]
    by_day = table.by_day()
    done = np.logical_or.reduceat(labels.going_on(table.on), by_day.first_runs)
    known = done | sight.of_activities(by_day.unseen_minutes <= _BLINK_MINUTES)
    lapses: dict[tuple[int, ...], list[tuple[str, int, int]]] = defaultdict(list)
    for activity, judged in enumerate(known.T):
        name = labels.spoken(activity, slot)
        if name == LIGHTS and SLOTS[slot].name != "night":
            continue  # That is the weather's doing, or the season's.
        for days, times, of in _lapses(by_day.days[judged], done[judged, activity]):
            lapses[days].append((name, times, of))
    for days, lapsed in sorted(lapses.items()):
        starts, ends = slot_bounds(table.clock, days, slot)
        if ends[-1] <= since:
            continue
        activities = tuple(name for name, _, _ in lapsed)
        first, last = (spoken_day(date_of(day)) for day in (days[0], days[-1]))
        when = f"on {first}" if len(days) == 1 else f"from {first} to {last}"
        _, times, of = min(lapsed, key=lambda lapse: lapse[1] / lapse[2])
        usually = "each was seen on at least" if len(lapsed) > 1 else "it was seen on"
        reason = (
            f"No sign of {' or '.join(activities)} {SLOTS[slot].during} {when}; "
            f"{usually} {times} of the {of} days before."
        )
        yield Missing(int(starts[0]), int(ends[-1]), activities, tuple(ends.tolist()), reason)
