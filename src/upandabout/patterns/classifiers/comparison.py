"""Trains the six classifiers on the earlier days, and tests them on the later ones."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from upandabout.model.arrays import Flags, Ints
from upandabout.patterns.classifiers import limits
from upandabout.patterns.classifiers.examples import Classifier, Examples
from upandabout.patterns.classifiers.learners import fit_knn, fit_mlp, fit_naive_bayes, fit_svm
from upandabout.patterns.classifiers.scores import Comparison, Scores
from upandabout.patterns.classifiers.scoring import score
from upandabout.patterns.classifiers.trees import fit_j48, fit_reptree

LEARNERS: dict[str, Callable[[Examples], Classifier]] = {
    "svm": fit_svm,
    "mlp": fit_mlp,
    "naive_bayes": fit_naive_bayes,
    "knn": fit_knn,
    "j48": fit_j48,
    "reptree": fit_reptree,
}
_ROWS_AT_ONCE = 500


@contextmanager
def _without_expected_warnings() -> Iterator[None]:
    """The solvers are stopped early on purpose, and many activities do have only one combination."""
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        yield


def _train_and_test(training: Examples, tests: dict[str, Examples]) -> dict[str, dict[str, Scores]]:
    """By test, then by classifier."""
    learnt, labels = np.unique(training.labels, return_inverse=True)
    # An appliance that never changes in training teaches nothing, and would meet the MLP's random weights.
    telling = training.rows.any(axis=0) & ~training.rows.all(axis=0)
    examples = Examples(training.rows[:, telling], labels, training.minutes)

    def tested(classifier: Classifier, test: Examples) -> Scores:
        batches = np.split(test.rows[:, telling], range(_ROWS_AT_ONCE, len(test.rows), _ROWS_AT_ONCE))
        return score(test.labels, test.minutes, learnt, np.vstack([classifier(rows) for rows in batches]))

    with _without_expected_warnings():
        classifiers = {name: fit(examples) for name, fit in LEARNERS.items()}
        return {
            title: {name: tested(classifier, test) for name, classifier in classifiers.items()}
            for title, test in tests.items()
        }


def compare_classifiers(rows: Flags, labels: Ints, training: Ints, later: Ints) -> Comparison:
    """`rows` are distinct, [combination, appliance]. `training` and `later` are the minutes each was on."""
    everything = Examples(rows, labels, training + later)
    earlier_days, later_days = everything.with_minutes(training), everything.with_minutes(later)
    unseen = everything.with_minutes(((later > 0) & (training == 0)).astype(int))
    counts = Comparison(
        training_minutes=int(training.sum()),
        later_minutes=int(later.sum()),
        training_combinations=len(earlier_days.rows),
        unseen_combinations=len(unseen.rows),
        activities=len(np.unique(labels[everything.minutes > 0])),
    )
    if refusal := limits.why_not_train(earlier_days, later_days) or limits.why_not_test_later(later_days):
        return replace(counts, cannot=(refusal,))

    tests = {}
    earlier_days, cannot = limits.commonest(earlier_days)
    tests["later"], left_out = limits.sampled(later_days, "later minutes")
    cannot += left_out
    if refusal := limits.why_not_test_unseen(unseen):
        cannot.append(refusal)
    else:
        tests["unseen"], left_out = limits.sampled(unseen, "unseen combinations")
        cannot += left_out
    scores = _train_and_test(earlier_days, tests)
    return replace(counts, later=scores["later"], unseen=scores.get("unseen", {}), cannot=tuple(cannot))
