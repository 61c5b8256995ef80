"""The pattern chain on the public homes: `python benchmarks/patterns.py`."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from real_homes import HOMES

import upandabout
from upandabout.model.findings import Assessment, Use
from upandabout.patterns.analysis import Analysis, analyse
from upandabout.patterns.classifiers.comparison import compare_classifiers
from upandabout.patterns.labels import NO_ACTIVITY
from upandabout.patterns.options import Options
from upandabout.patterns.slots import SLOTS

PLANTINGS = 100
PLANTABLE = [
    *("gas_oven", "toaster", "microwave", "kettle", "coffee_machine", "iron", "hoover", "washing_machine"),
    *("dishwasher", "hair_dryer", "straighteners", "soldering_iron", "tv"),
]


def rates(found: Assessment) -> str:
    default, published = (analyse(found, Options(as_published)).slots for as_published in (False, True))
    weeks = sum(slot.minutes for slot in default) / (7 * 1440)
    fixed = analyse(found, Options(train_until=found.days[min(len(found.days) // 2, 122)].date)).slots
    fixed_weeks = sum((slot.scored.ends - slot.scored.starts).sum() for slot in fixed) / (7 * 86_400)
    later = sum(len(slot.outliers) for slot in fixed) / fixed_weeks
    odd, missing = (
        sum(len(getattr(slot, name)) for slot in default) / weeks for name in ("outliers", "missing")
    )
    share = sum(len(slot.outliers) for slot in published) / sum(slot.minutes for slot in published)
    highest = max(slot.scored.scores.max() for slot in published)
    return (
        f"a week: {odd:.1f} odd ({later:.1f} after a fixed fit), {missing:.1f} missing; "
        f"as published: {share:.2%} odd, up to {highest:.2f}"
    )


def rank_of_planted(found: Assessment, names: list[str], start: int) -> float:
    end = start + 15 * 60
    uses = sorted(
        [*found.uses, *(Use(name, start, end, True, True) for name in names)], key=lambda use: use.start
    )
    outliers = [
        one for slot in analyse(replace(found, uses=tuple(uses)), Options()).slots for one in slot.outliers
    ]
    own = max((one.score for one in outliers if one.start < end and one.end > start), default=None)
    return np.inf if own is None else sum(one.score > own - 1e-6 for one in outliers)


def plantings(found: Assessment) -> Iterator[str]:
    rng = np.random.default_rng(2019)
    midnights = [dt.datetime.combine(day.date, dt.time(), found.settings.zone) for day in found.days[1:-1]]
    cases = {"oven and iron at 03:10": (0, 190, 191)}
    cases |= {
        f"{count} at {when}": (count, *minutes)
        for when, minutes in (("night", (60, 270)), ("day", (420, 1320)))
        for count in (2, 3, 4)
    }
    for case, (count, *minutes) in cases.items():
        ranks = np.zeros(PLANTINGS)
        for trial in range(PLANTINGS):
            start = midnights[rng.integers(len(midnights))] + dt.timedelta(
                minutes=int(rng.integers(*minutes))
            )
            names = rng.choice(PLANTABLE, count, replace=False).tolist() or ["gas_oven", "iron"]
            ranks[trial] = rank_of_planted(found, names, int(start.timestamp()))
        shares = {"reported": ranks < np.inf, "in the top five": ranks <= 5, "alone on top": ranks == 1}
        yield f"{case}: " + ", ".join(f"{np.mean(flags):.0%} {name}" for name, flags in shares.items())


def kappas(analysis: Analysis) -> Iterator[str]:
    """Also with the minutes split at random, which puts nearly every combination on both sides."""
    table, rng = analysis.table, np.random.default_rng(0)
    rows, which = table.combinations
    for place, (slot, by_day) in enumerate(zip(SLOTS, analysis.classifiers, strict=True)):
        minutes = np.bincount(which, table.minutes * (table.slots == place)).astype(int)
        labels = np.array(analysis.labels.of_rows(rows, place))
        kept = (minutes > 0) & (labels != NO_ACTIVITY)
        training = rng.binomial(minutes[kept], 2 / 3)
        classes = np.unique(labels[kept], return_inverse=True)[1]
        at_random = compare_classifiers(rows[kept], classes, training, minutes[kept] - training)
        tests = {"random minutes": at_random.later, "later days": by_day.later, "unseen": by_day.unseen}
        for test, scores in tests.items():
            yield f"{slot.name:10}{test:15}" + "  ".join(
                f"{name} {each.kappa:.2f}" for name, each in scores.items()
            )


if __name__ == "__main__":
    for home in HOMES:
        found = upandabout.assess(home.watts(), home.timezone).assessment
        print(f"{home.name:10}{rates(found)}")
        if set(PLANTABLE) <= {channel.name for channel in found.channels}:
            for as_published in (True, False):
                print(
                    "As published" if as_published else "Default",
                    *kappas(analyse(found, Options(as_published))),
                    sep="\n  ",
                )
            print("Planted", *plantings(found), sep="\n  ")
