"""What must be said beside the findings of the last two weeks, lest none be taken for all being well."""

from collections import defaultdict
from collections.abc import Iterator

from upandabout.model.clock import DAY, MINUTE
from upandabout.model.phrases import capitalised, spoken_count, spoken_list, spoken_moment, spoken_names
from upandabout.patterns.model import Judgement
from upandabout.patterns.slots import SLOTS

_LATELY = 14 * DAY
_SEVERAL_DAYS = 3


def lately_from(judgement: Judgement) -> int:
    found = judgement.observed.assessment
    return max(found.end - _LATELY, found.start, judgement.since)


def _on_stillness(judgement: Judgement) -> Iterator[str]:
    found = judgement.observed.assessment
    last = found.standing.last_sign_at
    if last is not None and found.end - last >= DAY:
        yield f"There has been no sign of life since {spoken_moment(last, found.settings.zone)}."


def _on_sight(judgement: Judgement) -> Iterator[str]:
    whole, since = judgement.observed.table, lately_from(judgement)
    table = whole[whole.ends > since]
    seconds = max(judgement.observed.assessment.end - since, MINUTE)
    lately = table.minutes * MINUTE
    if (share := round(lately.sum() / seconds, 2)) < 0.9:
        yield f"Of late, only {share:.0%} of the time could be judged; the rest was unseen or declared away."
    if lost := table.names(whole.on.any(axis=0) & (2 * lately @ table.seen < lately.sum())):
        yield f"Of late, mostly out of sight: {spoken_names(lost)}."


def _on_unchecked_habits(judgement: Judgement) -> Iterator[str]:
    for slot in judgement.attendance:
        lately = slot.starts >= lately_from(judgement)
        unchecked: dict[int, list[str]] = defaultdict(list)
        for habit in slot.habits:
            unseen = ~slot.seen[habit][lately]
            if unseen.sum() >= _SEVERAL_DAYS or unseen[-1:].any():
                unchecked[int(unseen.sum())].append(habit)
        for count, habits in unchecked.items():
            last = spoken_count(int(lately.sum()), SLOTS[slot.slot].name)
            yield f"{capitalised(spoken_list(habits))} could not be checked on {count} of the last {last}."


def doubts_about(judgement: Judgement) -> Iterator[str]:
    if judgement.observed.table.on.any():
        for doubts in (_on_stillness, _on_sight, _on_unchecked_habits):
            yield from doubts(judgement)
