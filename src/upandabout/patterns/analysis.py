"""The whole chain for one home: table, patterns, activities, clusters, outliers."""

import datetime as dt
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap

import numpy as np

from upandabout.model.clock import DAY, MINUTE, Clock, day_number, local_date
from upandabout.model.errors import InputError
from upandabout.model.findings import Assessment
from upandabout.patterns.classifiers.scores import Comparison
from upandabout.patterns.doubts import doubts_about
from upandabout.patterns.found import Outlier, SlotFindings
from upandabout.patterns.labels import NO_ACTIVITY, Labels
from upandabout.patterns.limits import home_limits, slot_limits
from upandabout.patterns.model import Judgement, fit
from upandabout.patterns.options import Options
from upandabout.patterns.slots import SLOTS
from upandabout.patterns.table import MinuteTable
from upandabout.patterns.usual import Mining

_TRAINING_SHARE = 2 / 3


@dataclass(frozen=True)
class Analysis:
    options: Options
    judgement: Judgement
    mining: tuple[Mining, ...]
    """For each slot."""

    @property
    def assessment(self) -> Assessment:
        return self.judgement.observed.assessment

    @property
    def table(self) -> MinuteTable:
        return self.judgement.observed.table

    @property
    def labels(self) -> Labels:
        return self.judgement.model.labels

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what was left out, and what cannot be done for this home at all."""
        return tuple(home_limits(self.judgement))

    @cached_property
    def doubts(self) -> tuple[str, ...]:
        """Sentences on why the last two weeks' findings may not be the whole story."""
        return tuple(doubts_about(self.judgement))

    @cached_property
    def slots(self) -> tuple[SlotFindings, ...]:
        return tuple(starmap(self._findings, enumerate(self.judgement.outliers(self.options.threshold))))

    def _findings(self, slot: int, outliers: list[Outlier]) -> SlotFindings:
        runs, attendance = self.table.slots == slot, self.judgement.attendance
        fitted, patterns = self.judgement.model.slots[slot], self.mining[slot].patterns(self.labels)
        return SlotFindings(
            SLOTS[slot],
            int(self.table.minutes[runs].sum()),
            len(np.unique(self.table.days[runs])),
            patterns,
            fitted.clusters if fitted else 0,
            self.judgement.scored[slot],
            tuple(sorted(outliers, key=lambda outlier: (-round(outlier.score, 6), outlier.start))),
            tuple(attendance[slot].missing(self.judgement.since)) if attendance else (),
            tuple(slot_limits(self.judgement, self.mining[slot], bool(patterns))),
        )

    @cached_property
    def classifiers(self) -> tuple[Comparison, ...]:
        """For each slot. Only those who ask wait for them."""
        from upandabout.patterns.classifiers.comparison import compare_classifiers

        table, days = self.table, np.unique(self.table.days)
        if self.judgement.since:
            is_later = table.starts >= self.judgement.since
        else:
            is_later = days.searchsorted(table.days) >= round(_TRAINING_SHARE * len(days))
        # A load that is known only by its size is not another appliance to tell apart.
        unnamed = np.any(self.labels.serving[:, self.labels.unnamed], axis=1)
        rows, which = replace(table, on=table.on & ~unnamed).combinations
        comparisons = []
        for slot in range(len(SLOTS)):
            minutes = table.minutes * (table.slots == slot)
            training, later = (
                np.bincount(which, minutes * chosen, len(rows)).astype(int)
                for chosen in (~is_later, is_later)
            )
            present = np.flatnonzero(training + later)
            labels = np.array(self.labels.of_rows(rows[present], slot), str)
            # Most minutes are idle, and telling those would flatter every classifier.
            active, classes = present[labels != NO_ACTIVITY], labels[labels != NO_ACTIVITY]
            numbers = np.unique(classes, return_inverse=True)[1]
            comparisons.append(compare_classifiers(rows[active], numbers, training[active], later[active]))
        return tuple(comparisons)

    def extended(self, assessment: Assessment) -> "Analysis":
        """With a longer recording's new days mined, and scored by the model as it was fitted."""
        model = self.judgement.model
        observed = model.observe(assessment, *{mining.until for mining in self.mining})
        mining = tuple(each.extended(observed, _end_of(assessment)) for each in self.mining)
        return Analysis(self.options, Judgement.of_new_days(model, observed), mining)


def _end_of(assessment: Assessment) -> int:
    return (assessment.end // MINUTE + 1) * MINUTE


def _midnight_within(date: dt.date, assessment: Assessment) -> int:
    zone = assessment.settings.zone
    first, last = (local_date(moment, zone) for moment in (assessment.start, assessment.end))
    if not first < date <= last:
        raise InputError(
            f"train_until is {date}, and the readings run from {first} to {last}; "
            "give a day after the first and no later than the last"
        )
    return int(Clock(zone, assessment.start, assessment.end).utc(day_number(date) * DAY))


def analyse(assessment: Assessment, options: Options) -> Analysis:
    date = options.train_until
    until = _midnight_within(date, assessment) if date else _end_of(assessment)
    model, observed, placed = fit(assessment, options.as_published, until)
    judgement = Judgement.of_new_days(model, observed) if date else Judgement(model, observed, 0, placed)
    mining = (Mining.start(model.names, slot, options) for slot in range(len(SLOTS)))
    return Analysis(
        options, judgement, tuple(each.extended(observed, _end_of(assessment)) for each in mining)
    )
