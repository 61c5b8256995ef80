"""The paper's filter, and odd minutes merged into episodes."""

from collections.abc import Iterator

import numpy as np

from upandabout.model.clock import MINUTE
from upandabout.patterns.found import Outlier, Scored
from upandabout.patterns.labels import Labels
from upandabout.patterns.observed import Observed
from upandabout.patterns.points import Placed
from upandabout.patterns.rarity import has_become_ordinary
from upandabout.patterns.reasons import at_time, how_rare, since_when
from upandabout.patterns.table import MinuteTable

_PAUSE = 30 * MINUTE
"""Odd minutes closer together than this are one episode."""


def _outlier(table: MinuteTable, labels: Labels, run: int, scored: Scored, place: int) -> Outlier:
    names = table.names(table.on[run])
    return Outlier(
        int(scored.ids[place]),
        int(scored.starts[place]),
        int(scored.ends[place]),
        int(scored.clusters[place]),
        float(scored.scores[place]),
        names,
        labels.of_names(names, int(table.slots[run])),
        "",
    )


def odd_minutes(
    observed: Observed, labels: Labels, scored: Scored, threshold: float, placed: Placed
) -> Iterator[Outlier]:
    table = observed.table
    runs = table.starts.searchsorted(scored.starts)
    for place in np.flatnonzero(scored.scores > threshold).tolist():
        first = _outlier(table, labels, runs[place], scored, place)
        for minute, start in enumerate(range(first.start, first.end, MINUTE)):
            reason = f"{at_time(table, placed.blamed(runs[place]), start)}; unlike the slot's other patterns."
            yield first._replace(id=first.id + minute, start=start, end=start + MINUTE, reason=reason)


def without_repeats(by_slot: list[list[Outlier]]) -> list[list[Outlier]]:
    """An episode that runs on into the next slot, and is no odder there, is told once."""
    by_start = {outlier.start: outlier for outliers in by_slot for outlier in outliers}
    for outlier in sorted(by_start.values(), key=lambda outlier: -outlier.start):
        sequel = by_start.get(outlier.end)
        if sequel and sequel.score < outlier.score + 1 and set(sequel.appliances) & set(outlier.appliances):
            by_start[outlier.start] = outlier._replace(end=by_start.pop(outlier.end).end)
    return [[by_start[each.start] for each in outliers if each.start in by_start] for outliers in by_slot]


def odd_episodes(
    observed: Observed, labels: Labels, scored: Scored, threshold: float, placed: Placed
) -> Iterator[Outlier]:
    table = observed.table
    runs = table.starts.searchsorted(scored.starts)
    odd = np.flatnonzero((scored.scores > threshold) & table.is_busy[runs])
    if not len(odd):
        return
    anyones = observed.anyones
    same_runs = anyones.starts.searchsorted(scored.starts, "right") - 1
    # A model that was fitted long ago would call a new habit odd every day.
    odd = odd[~has_become_ordinary(anyones, same_runs[odd], placed.blamed(runs[odd]))]
    breaks = np.flatnonzero(scored.starts[odd[1:]] - scored.ends[odd[:-1]] > _PAUSE) + 1
    for places in np.split(odd, breaks) if len(odd) else ():
        oddest = int(places[scored.scores[places].argmax()])
        run = int(runs[oddest])
        named = placed.blamed(run)
        since = int(scored.starts[places[table.on[runs[places]][:, named].all(axis=1).argmax()]])
        yield _outlier(table, labels, run, scored, oddest)._replace(
            start=int(scored.starts[places[0]]),
            end=int(scored.ends[places[-1]]),
            activity=labels.of_names(table.names(named), int(table.slots[run])),
            reason=f"{since_when(table, named, since)}; {how_rare(anyones, named, int(same_runs[oddest]))}.",
        )
