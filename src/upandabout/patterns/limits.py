"""What was left out and what cannot be done, in words."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from upandabout.model.phrases import DESCRIBED_LOAD, spoken_count, spoken_names
from upandabout.patterns import rarity, usual
from upandabout.patterns.model import Judgement
from upandabout.patterns.slots import SLOTS

_FEW = 4


def home_limits(judgement: Judgement) -> Iterator[str]:
    model, observed = judgement.model, judgement.observed
    in_use = observed.table.names(np.any(observed.table.on, axis=0))
    used = sum(not DESCRIBED_LOAD.fullmatch(name) for name in in_use)
    if hourly := sum(day.hourly for day in observed.assessment.days):
        yield (
            f"Left out: {spoken_count(hourly, 'day')} of hourly statistics, which cannot show what was on "
            "together."
        )
    if not model.names and observed.assessment.meters:
        yield (
            "No appliance was recognised in the whole-house meter, so there are no patterns to find. "
            "That takes plugs, or a reading at least every minute."
        )
    elif not in_use:
        yield "No appliance was seen to be used by hand, so there are no patterns to find."
    elif used <= _FEW:
        yield (
            f"With only {spoken_count(used, 'known appliance')} in use, odd combinations cannot be found"
            f"{'' if model.as_published else ', though odd hours and missing activities can'}."
        )
    if not model.as_published:
        for names, why in (
            (model.choice.automatic, "automatic"),
            (model.choice.always_on, "nearly always on"),
        ):
            if names:
                yield f"Left out as {why}: {spoken_names(names)}."
        if doubted := spoken_names(filter(observed.appliances.is_mostly_doubted, model.names)):
            yield f"Most uses were no sign of life, as with a timer or a carer: {doubted}."
    if late := sorted(observed.appliances.channels.keys() - set(chain(*model.choice))):
        yield f"Left out as first seen after the days that were fitted: {spoken_names(late)}."
    if strangers := ", ".join(model.labels.strangers):
        yield f"Labels under [activities] are unused if they name what is not in the table: {strangers}."


def slot_limits(judgement: Judgement, mining: usual.Mining, has_patterns: bool) -> Iterator[str]:
    model, (name, _, _, during) = judgement.model, SLOTS[mining.slot]
    days = judgement.observed.table.days[judgement.observed.table.slots == mining.slot]
    if not len(days):
        yield f"No appliance could be seen in any {name}."
        return
    if mining.is_too_short:
        yield f"Usual patterns take {usual.LEAST_DAYS} {name}s in sight, and the readings have {mining.days}."
    elif not has_patterns:
        what = f"{name}s' minutes" if model.as_published else f"{name}s"
        yield f"No pattern is frequent: no appliance reaches {mining.miner.support:.0%} of the {what}."
    if mining.miner.longest:
        yield f"So many appliances go together {during} that only single ones and pairs are listed."
    if model.slots[mining.slot] is None:
        what = "odd" if len(np.unique(days)) > rarity.LEAST_DAYS + 1 else "odd or missing"
        yield f"Nothing can be called {what} without {rarity.LEAST_DAYS + 1} {name}s to learn from."
    elif judgement.attendance and not judgement.attendance[mining.slot].habits:
        yield f"No activity is regular enough {during} to be missed."
