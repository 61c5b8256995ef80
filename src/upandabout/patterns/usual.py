"""A slot's frequent patterns."""

from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from upandabout.patterns.found import Pattern
from upandabout.patterns.fp_growth import FPGrowth, TooManyItemsets
from upandabout.patterns.labels import Labels
from upandabout.patterns.observed import Observed
from upandabout.patterns.options import SUPPORT, Options

LEAST_DAYS = 3


@dataclass(frozen=True)
class Mining:
    slot: int
    miner: FPGrowth
    may_shorten: bool
    """Whether too many patterns give way to pairs. A support that the user chose is refused instead."""
    until: int = 0
    days: int = 0

    @classmethod
    def start(cls, names: tuple[str, ...], slot: int, options: Options) -> "Mining":
        miner = FPGrowth(names, options.support or SUPPORT, per="row" if options.as_published else "day")
        return cls(slot, miner, options.support is None and not options.as_published)

    def extended(self, observed: Observed, until: int) -> "Mining":
        """With the minutes since the last call or, by default, the days on which the slot has ended since."""
        try:
            return (
                self._by_minute(observed, until) if self.miner.per == "row" else self._by_day(observed, until)
            )
        except TooManyItemsets:
            if not self.may_shorten:
                raise
        pairs = FPGrowth(self.miner.items, self.miner.support, per="day", longest=2)
        return Mining(self.slot, pairs, may_shorten=False).extended(observed, until)

    def _by_minute(self, observed: Observed, until: int) -> "Mining":
        table = observed.table
        new = table[(table.slots == self.slot) & (table.starts >= self.until)]
        return replace(self, miner=copy(self.miner).add_flags(new.on, new.seen, new.minutes), until=until)

    def _by_day(self, observed: Observed, until: int) -> "Mining":
        table = observed.lingering[observed.lingering.slots == self.slot]
        by_day = table.by_day()
        seen_by_day = by_day.half_seen & ((by_day.ends > self.until) & (by_day.ends <= until))[:, None]
        seen = seen_by_day[by_day.days.searchsorted(table.days)]
        runs = seen.any(axis=1)
        miner = copy(self.miner).add_flags((table.on & seen)[runs], seen[runs], table.days[runs])
        return replace(self, miner=miner, until=until, days=self.days + int(np.sum(seen_by_day.any(axis=1))))

    @property
    def is_too_short(self) -> bool:
        return self.miner.per == "day" and self.days < LEAST_DAYS

    def patterns(self, labels: Labels) -> tuple[Pattern, ...]:
        """The commonest first and, of those, the fullest."""
        patterns = [
            Pattern(tuple(sorted(names)), support, labels.of_names(names, self.slot))
            for names, support in ({} if self.is_too_short else self.miner.itemsets()).items()
        ]
        return tuple(sorted(patterns, key=lambda one: (-one.support, -len(one.appliances), one.appliances)))
