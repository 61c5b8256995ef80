"""A usual activity that is missing from its slot."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Flags, Ints, Times
from upandabout.model.clock import date_of, weekday
from upandabout.model.phrases import spoken_day
from upandabout.patterns.found import Missing
from upandabout.patterns.labels import LIGHTS, Labels
from upandabout.patterns.sight import Sight
from upandabout.patterns.slots import SLOTS, day_and_slot, slot_bounds
from upandabout.patterns.table import MinuteTable

_LEAST_DAYS, _RECENT_DAYS = 8, 28
_FIRM_SHARE, _HABIT_SHARE = 0.88, 0.5
_UNLIKELY = 0.005
"""One miss of a firm habit is news. A looser one must be missed for so long that chance is under this."""


class _Lapse(NamedTuple):
    activity: str
    noticed: int
    times: int
    of_days: int


def _share(done: Flags) -> float:
    """With one imagined miss, so that a short streak is not yet firm."""
    return done.sum() / (len(done) + 1) if len(done) >= _LEAST_DAYS else 0


class Attendance(NamedTuple):
    """One slot, on each day on which it has ended."""

    slot: int
    days: Ints
    starts: Times
    ends: Times
    lived_in: Flags
    """Whether anything was used that day. An empty home says nothing about what is usual."""
    done: dict[str, Flags]
    seen: dict[str, Flags]
    """Both are by activity."""

    @classmethod
    def of(cls, whole: MinuteTable, labels: Labels, sight: Sight, slot: int, end: int) -> "Attendance":
        last = day_and_slot(whole.clock.wall([end]))[0][0]
        days = np.arange(whole.days.min(initial=last), last + 1)
        starts, ends = slot_bounds(whole.clock, days, slot)
        table = whole[whole.slots == slot]
        done = np.zeros((len(days), len(labels.activities)), bool)
        runs, activities = np.nonzero(labels.going_on(table.on))
        done[table.days[runs] - days[0], activities] = True
        seen, over = done | sight.through_slot(table, slot, days), ends <= end
        # Lights by day are the weather's doing, and a load without a name may be given another tomorrow.
        ignored = labels.unnamed | (labels.is_among(LIGHTS) & (SLOTS[slot].name != "night"))
        names = {labels.spoken(place, slot): place for place in np.flatnonzero(~ignored).tolist()}
        lived_in = np.isin(days, whole.days[whole.is_busy])
        by_name = [{name: flags[over, place] for name, place in names.items()} for flags in (done, seen)]
        return cls(slot, days[over], starts[over], ends[over], lived_in[over], *by_name)

    def _recent(self, activity: str, before: int) -> Ints:
        return np.flatnonzero((self.seen[activity] & self.lived_in)[:before])[-_RECENT_DAYS:]

    @property
    def habits(self) -> list[str]:
        """Those that could go missing now, or are missing already."""
        last_done = {
            name: len(done) - int(done[::-1].argmax()) for name, done in self.done.items() if done.any()
        }
        return [
            name
            for name, end in last_done.items()
            if _share(self.done[name][self._recent(name, end)]) >= _HABIT_SHARE
        ]

    def _lapses(self, activity: str) -> Iterator[tuple[tuple[int, ...], _Lapse]]:
        """Each is judged by the days before it began, or meals that have stopped would cease to be missed."""
        done, judged = self.done[activity], np.flatnonzero(self.seen[activity])
        edges = np.flatnonzero(np.diff(done[judged], prepend=True, append=True)).tolist()
        for first, end in zip(edges[::2], edges[1::2], strict=True):
            missed, recent = judged[first:end], self._recent(activity, judged[first])
            if (share := _share(done[recent])) < _HABIT_SHARE:
                continue
            needed = 1 if share >= _FIRM_SHARE else int(np.ceil(np.log(_UNLIKELY) / np.log(1 - share)))
            alike = weekday(self.days[recent]) == weekday(self.days[missed])[:, None]
            expected = missed[(alike & ~done[recent]).sum(axis=1) * 2 <= alike.sum(axis=1)]
            if len(expected) >= needed:
                lapse = _Lapse(
                    activity, int(self.ends[expected[needed - 1]]), int(done[recent].sum()), len(recent)
                )
                yield tuple(missed[missed >= expected[0]].tolist()), lapse

    def missing(self, since: int) -> Iterator[Missing]:
        """Those that reach past `since`."""
        together: dict[tuple[int, ...], list[_Lapse]] = defaultdict(list)
        for activity in self.done:
            for places, lapse in self._lapses(activity):
                together[places].append(lapse)
        for places, lapses in sorted(together.items()):
            ends = self.ends[list(places)].tolist()
            if ends[-1] > since:
                activities, noticed = (
                    tuple(one.activity for one in lapses),
                    tuple(one.noticed for one in lapses),
                )
                reason = self._reason(places, lapses)
                yield Missing(int(self.starts[places[0]]), ends[-1], activities, tuple(ends), noticed, reason)

    def _reason(self, places: tuple[int, ...], lapses: list[_Lapse]) -> str:
        first, last = (spoken_day(date_of(self.days[place])) for place in (places[0], places[-1]))
        when = f"on {first}" if len(places) == 1 else f"from {first} to {last}"
        _, _, times, of_days = min(lapses, key=lambda lapse: lapse.times / lapse.of_days)
        how_often = "all" if times == of_days else f"{'at least ' * (len(lapses) > 1)}{times} of"
        return (
            f"No sign of {' or '.join(lapse.activity for lapse in lapses)} {SLOTS[self.slot].during} {when}; "
            f"{'each' if len(lapses) > 1 else 'it'} was seen on {how_often} {of_days} comparable days before."
        )
