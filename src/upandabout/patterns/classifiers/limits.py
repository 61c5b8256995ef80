"""When there is too little to compare the classifiers on, and what is left out when there is too much."""

import numpy as np

from upandabout.model.phrases import spoken_count
from upandabout.patterns.classifiers.examples import Examples

LEAST_APPLIANCES = 5
LEAST_MINUTES = 60
LEAST_COMBINATIONS = 10
MOST_ACTIVITIES = 100
MOST_LEARNT = 2000
MOST_TESTED = 5000


def why_not_train(training: Examples, later: Examples) -> str | None:
    appliances = np.count_nonzero(training.rows.any(axis=0) | later.rows.any(axis=0))
    minutes, combinations = int(training.minutes.sum()), len(training.rows)
    if not appliances:
        reason = "no appliance was on"
    elif appliances < LEAST_APPLIANCES:
        reason = (
            f"with only {spoken_count(int(appliances), 'appliance')} in use at that time of day, "
            f"a score would mean nothing, and at least {LEAST_APPLIANCES} are needed"
        )
    elif minutes < LEAST_MINUTES:
        reason = f"the training days have {_too_few(minutes, 'minute', 'of activity', LEAST_MINUTES)}"
    elif len(np.unique(training.labels)) == 1:
        reason = "the training days have only one activity, so there is nothing to tell apart"
    elif combinations < LEAST_COMBINATIONS:
        few = _too_few(combinations, "combination", "of appliances", LEAST_COMBINATIONS)
        reason = f"the training days have {few}"
    else:
        return None
    return f"The classifiers were not compared: {reason}."


def why_not_test_later(later: Examples) -> str | None:
    if (minutes := int(later.minutes.sum())) < LEAST_MINUTES:
        reason = _too_few(minutes, "minute", "of activity", LEAST_MINUTES)
    elif len(np.unique(later.labels)) == 1:
        reason = "only one activity, so there is nothing to tell apart"
    else:
        return None
    return f"The classifiers were not tested: the later days have {reason}."


def why_not_test_unseen(unseen: Examples) -> str | None:
    if not len(unseen.rows):
        reason = "every later combination was seen in training, so the later days' scores measure only memory"
    elif len(unseen.rows) < LEAST_COMBINATIONS:
        few = _too_few(len(unseen.rows), "combination", "not seen in training", LEAST_COMBINATIONS)
        reason = f"the later days have {few}, so their scores measure little but memory"
    elif len(np.unique(unseen.labels)) == 1:
        reason = "they all have the same activity, so there is nothing to tell apart"
    else:
        return None
    return f"The classifiers were not tested on unseen combinations: {reason}."


def _too_few(count: int, thing: str, which: str, least: int) -> str:
    return f"{spoken_count(count, thing)} {which}, and at least {least} are needed"


def commonest(training: Examples) -> tuple[Examples, list[str]]:
    """As much as can be learnt quickly, and a sentence if that is not all."""
    _, activity = np.unique(training.labels, return_inverse=True)
    activities = np.argsort(-np.bincount(activity, training.minutes), kind="stable")[:MOST_ACTIVITIES]
    order = np.argsort(-training.minutes, kind="stable")
    order = order[np.isin(activity[order], activities)]
    # Each activity keeps its commonest combination, so that one activity cannot take all the room.
    leads = np.zeros(len(order), bool)
    leads[np.unique(activity[order], return_index=True)[1]] = True
    chosen = np.concatenate([order[leads], order[~leads]])[:MOST_LEARNT]
    if len(chosen) == len(training.rows):
        return training, []
    kept = Examples(training.rows[chosen], training.labels[chosen], training.minutes[chosen])
    return kept, [
        f"To stay quick, the classifiers learnt only the commonest {len(chosen):,} of {len(training.rows):,} "
        f"combinations, which cover {len(activities):,} of {activity.max() + 1:,} activities and "
        f"{kept.minutes.sum():,} of {training.minutes.sum():,} training minutes."
    ]


def sampled(test: Examples, counted: str) -> tuple[Examples, list[str]]:
    """As much as can be tested quickly, and a sentence if that is not all."""
    if len(test.rows) <= MOST_TESTED:
        return test, []
    minutes = test.drawn_minutes(MOST_TESTED)
    drawn = test.labels[minutes > 0]
    if (drawn == drawn[0]).all():
        # No score is defined on one activity alone.
        minutes[np.argmax(test.labels != drawn[0])] = 1
    return test.with_minutes(minutes), [
        f"To stay quick, the classifiers were tested on a random {minutes.sum():,} of the "
        f"{test.minutes.sum():,} {counted}."
    ]
