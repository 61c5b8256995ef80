"""What was left out and what cannot be done, in words."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from upandabout.model.clock import DAY, MINUTE
from upandabout.model.phrases import spoken_count, spoken_list, spoken_name
from upandabout.patterns import rarity, usual
from upandabout.patterns.model import Judgement
from upandabout.patterns.observed import Observed
from upandabout.patterns.slots import SLOTS

_FEW = 4
LATELY = 14 * DAY


def _listed(names: Sequence[str]) -> str:
    return spoken_list([spoken_name(name) for name in names])


def _mostly_unseen_lately(observed: Observed) -> tuple[str, ...]:
    table, end = observed.table, observed.assessment.end
    since = max(end - LATELY, observed.assessment.start)
    seen = (table.minutes * MINUTE * (table.ends > since)) @ table.seen
    return table.names(table.on.any(axis=0) & (2 * seen < end - since))


def home_limits(judgement: Judgement) -> Iterator[str]:
    model, observed = judgement.model, judgement.observed
    used = int(observed.table.on.any(axis=0).sum())
    if not model.names and observed.assessment.meters:
        yield (
            "No appliance was recognised in the whole-house meter, so there are no patterns to find. "
            "That takes plugs, or a reading at least every minute."
        )
    elif not used:
        yield "No appliance was seen to be used by hand, so there are no patterns to find."
    elif used <= _FEW:
        yield (
            f"With only {spoken_count(used, 'appliance')} in use, odd combinations cannot be found"
            f"{'' if model.as_published else ', though odd hours and missing activities can'}."
        )
    if lost := _mostly_unseen_lately(observed):
        yield f"Seen for under half of the last two weeks, so more may be odd or missing: {_listed(lost)}."
    if not model.as_published:
        for names, why in (
            (model.choice.automatic, "automatic"),
            (model.choice.always_on, "nearly always on"),
        ):
            if names:
                yield f"Left out as {why}: {_listed(names)}."
    if late := sorted(observed.appliances.channels.keys() - set(chain(*model.choice))):
        yield f"Left out as first seen after the days that were fitted: {_listed(late)}."
    if strangers := ", ".join(model.labels.strangers):
        yield f"Labels under [activities] are unused if they name what is not in the table: {strangers}."


def slot_limits(judgement: Judgement, mining: usual.Mining, has_patterns: bool) -> Iterator[str]:
    model, name = judgement.model, SLOTS[mining.slot].name
    days = judgement.observed.table.days[judgement.observed.table.slots == mining.slot]
    if not len(days):
        yield f"No appliance could be seen in any {name}."
        return
    if mining.is_too_short:
        yield f"Usual patterns take {usual.LEAST_DAYS} {name}s in sight, and the readings have {mining.days}."
    elif not has_patterns:
        what = "minutes" if model.as_published else f"{name}s"
        yield f"Nothing was on in {mining.miner.support:.0%} of the {what}, so no pattern is frequent."
    if mining.miner.longest:
        yield "So many appliances go together that only single ones and pairs are listed."
    if model.slots[mining.slot] is None:
        what = "odd" if len(np.unique(days)) > rarity.LEAST_DAYS + 1 else "odd or missing"
        yield f"Nothing can be called {what} without {rarity.LEAST_DAYS + 1} {name}s to learn from."
