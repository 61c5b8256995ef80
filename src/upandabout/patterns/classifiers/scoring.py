"""Scores a classifier's answers.

sklearn.metrics gives the same figures, but checks its input anew for every activity, which takes longer than
all the training.
"""

import numpy as np

from upandabout.model.arrays import Flags, Floats, Ints
from upandabout.patterns.classifiers.scores import Scores


def _curve_areas(is_it: Flags, support: Floats, weights: Ints) -> tuple[float, float]:
    """Under the ROC curve, where a tie counts half, and under the precision-recall curve, in steps."""
    _, rank = np.unique(-support, return_inverse=True)
    hits, false = np.bincount(rank, weights * is_it), np.bincount(rank, weights * ~is_it)
    hits_so_far, false_so_far = hits.cumsum(), false.cumsum()
    roc = false @ (hits_so_far - hits / 2) / (hits_so_far[-1] * false_so_far[-1])
    prc = hits @ (hits_so_far / (hits_so_far + false_so_far)) / hits_so_far[-1]
    return float(roc), float(prc)


def score(labels: Ints, weights: Ints, learnt: Ints, support: Floats) -> Scores:
    """`support` has a column for each activity in `learnt`. Needs two labels or more, and no weight of 0."""
    answers = learnt[support.argmax(axis=1)]
    activities = np.unique(labels)
    is_it, said_it = labels == activities[:, None], answers == activities[:, None]
    total = weights.sum()
    actual, said, right = is_it @ weights, said_it @ weights, (is_it & said_it) @ weights
    shares = actual / total
    accuracy, by_chance = right.sum() / total, shares @ said / total
    columns = dict(zip(learnt, support.T, strict=True))
    never_learnt = np.zeros(len(labels))
    roc_area, prc_area = np.transpose(
        [
            _curve_areas(flags, columns.get(activity, never_learnt), weights)
            for activity, flags in zip(activities, is_it, strict=True)
        ]
    )

    def averaged(by_activity: Floats) -> float:
        return float(np.average(by_activity, weights=actual))

    return Scores(
        accuracy=float(accuracy),
        precision=averaged(right / np.maximum(said, 1)),
        recall=averaged(right / actual),
        f_measure=averaged(2 * right / (actual + said)),
        false_positive_rate=averaged((said - right) / (total - actual)),
        kappa=float((accuracy - by_chance) / (1 - by_chance)),
        roc_area=averaged(roc_area),
        prc_area=averaged(prc_area),
    )
