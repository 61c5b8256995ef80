"""Missing activities as alarms that stand."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from upandabout.model.arrays import Times
from upandabout.patterns.found import Missing
from upandabout.study.bench.alarms import Alarms


def standing_lapses(missing: Iterable[Missing], slot_ends: Times, wait: int) -> list[tuple[int, int]]:
    """When each of one slot's alarms is raised and cleared. `slot_ends` has every day's, so far.

    Activities that go missing together are one alarm, until the last is back. `Missing` also parts them by
    how they end, and spans days out of sight, neither of which could be known at the time.
    """
    missed: dict[str, list[int]] = defaultdict(list)
    for lapse in missing:
        for activity, noticed in zip(lapse.activities, lapse.noticed, strict=True):
            missed[activity] += [end for end in lapse.slot_ends if end >= noticed]
    standing: dict[int, int] = defaultdict(int)
    for ends in missed.values():
        runs = Alarms.of_runs(np.isin(slot_ends, ends), slot_ends + wait)
        for raised, cleared in zip(runs.raised.tolist(), runs.cleared.tolist(), strict=True):
            standing[raised] = max(standing[raised], cleared)
    return list(standing.items())
