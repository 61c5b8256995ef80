"""The scores against sklearn.metrics, which is given every row as often as its weight."""

import numpy as np
import pytest
from sklearn import metrics

from upandabout.patterns.classifiers.scores import Scores
from upandabout.patterns.classifiers.scoring import score


def by_sklearn(labels, weights, learnt, support):
    labels, support = np.repeat(labels, weights), np.repeat(support, weights, axis=0)
    answers = learnt[support.argmax(axis=1)]
    activities, counts = np.unique(labels, return_counts=True)
    all_columns = np.zeros((len(labels), max(labels.max(), learnt.max()) + 1))
    all_columns[:, learnt] = support

    def averaged(area):
        return np.average([area(labels == one, all_columns[:, one]) for one in activities], weights=counts)

    negatives = metrics.multilabel_confusion_matrix(labels, answers, labels=activities)[:, 0]
    return Scores(
        metrics.accuracy_score(labels, answers),
        *metrics.precision_recall_fscore_support(labels, answers, average="weighted", zero_division=0)[:3],
        np.average(negatives[:, 1] / negatives.sum(axis=1), weights=counts),
        metrics.cohen_kappa_score(labels, answers),
        averaged(metrics.roc_auc_score),
        averaged(metrics.average_precision_score),
    )


@pytest.mark.parametrize("decimals", [0, 1, 9], ids=["mostly ties", "some ties", "no ties"])
@pytest.mark.parametrize(
    "learnt", [[0, 1, 2, 3], [1, 3], [0, 1, 2, 3, 7]], ids=["the same", "some never learnt", "one not tested"]
)
def test_scores_agree_with_sklearn(learnt, decimals):
    rng = np.random.default_rng(decimals)
    labels, weights, learnt = rng.integers(4, size=60), rng.integers(1, 30, 60), np.array(learnt)
    support = (rng.random((60, len(learnt))) + 0.4 * (labels[:, None] == learnt)).round(decimals)
    assert score(labels, weights, learnt, support) == pytest.approx(
        by_sklearn(labels, weights, learnt, support)
    )


def test_right_answers_score_perfectly():
    assert score(np.arange(3), np.array([1, 7, 90]), np.arange(3), np.eye(3)) == (1, 1, 1, 1, 0, 1, 1, 1)


def test_always_naming_the_commonest_activity_is_accurate_but_has_no_kappa():
    scores = score(np.arange(2), np.array([95, 5]), np.arange(2), np.array([[1.0, 0], [1, 0]]))
    assert (scores.accuracy, scores.kappa, scores.roc_area) == pytest.approx((0.95, 0, 0.5))


def test_scores_are_finite_when_no_tested_activity_was_learnt():
    scores = score(np.array([5, 6]), np.array([1, 1]), np.arange(2), np.eye(2))
    assert scores == (0, 0, 0, 0, 0, 0, 0.5, 0.5)
