"""An assessment's uses as the chain's tables."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from upandabout.model.clock import MINUTE, Clock
from upandabout.model.findings import Assessment
from upandabout.model.spans import Spans
from upandabout.patterns.appliances import Appliances
from upandabout.patterns.slots import slot_around
from upandabout.patterns.table import MinuteTable, Switching, lay_out

TOGETHER_WITHIN = 10 * MINUTE
"""The toaster that follows the kettle is part of the same breakfast."""


@dataclass(frozen=True)
class Observed:
    assessment: Assessment
    appliances: Appliances
    names: tuple[str, ...]
    as_published: bool
    cuts: tuple[int, ...]
    history: "Observed | None" = None
    """For the time before the assessment, which then starts on the hour, so that it is not laid out again."""

    @cached_property
    def _switchings(self) -> dict[str, Switching]:
        of = self.appliances.as_published if self.as_published else self.appliances.residents_uses
        return {name: of(name) for name in self.names}

    @cached_property
    def _clock(self) -> Clock:
        return Clock(self.assessment.settings.zone, self.assessment.start, self.assessment.end)

    def _table(self, switchings: dict[str, Switching], earlier: MinuteTable | None) -> MinuteTable:
        table = lay_out(switchings, self._clock, self.assessment.start, self.assessment.end + 1, self.cuts)
        return table if earlier is None else earlier[earlier.ends <= self.assessment.start].followed_by(table)

    @cached_property
    def table(self) -> MinuteTable:
        return self._table(self._switchings, self.history.table if self.history else None)

    @cached_property
    def anyones(self) -> MinuteTable:
        """With the uses of timers and carers too."""
        switchings = {name: self.appliances.anyones_uses(name) for name in self.names}
        return self._table(switchings, self.history.anyones if self.history else None)

    @cached_property
    def lingering(self) -> MinuteTable:
        """With each use drawn out a little, though not into the next slot or out of sight."""

        def drawn_out(on: Spans, unseen: Spans) -> Switching:
            ends = np.minimum(on.ends + TOGETHER_WITHIN, slot_around(self._clock, on.ends - 1)[1])
            return Switching(on | (Spans.of(on.ends, ends) - unseen), unseen)

        switchings = {name: drawn_out(*each) for name, each in self._switchings.items()}
        return self._table(switchings, self.history.lingering if self.history else None)
