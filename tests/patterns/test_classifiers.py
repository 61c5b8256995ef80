import subprocess
import sys

import numpy as np
import pytest
from sklearn.naive_bayes import BernoulliNB
from sklearn.svm import SVC

from upandabout.patterns.classifiers import limits
from upandabout.patterns.classifiers.comparison import compare_classifiers
from upandabout.patterns.classifiers.examples import Examples
from upandabout.patterns.classifiers.learners import fit_knn, fit_naive_bayes, fit_svm

pytestmark = pytest.mark.filterwarnings("error")

NAMES = ["svm", "mlp", "naive_bayes", "knn", "j48", "reptree"]


def slot(appliances=8):
    """Every combination, named after the first of three appliances that is on. A third are new later."""
    rng = np.random.default_rng(0)
    rows = (np.arange(1, 2**appliances)[:, None] >> np.arange(appliances) & 1).astype(bool)
    labels = np.where(rows[:, :3].any(axis=1), rows.argmax(axis=1), 3)
    training = rng.integers(1, 40, len(rows)) * (rng.random(len(rows)) < 2 / 3)
    return {"rows": rows, "labels": labels, "training": training, "later": rng.integers(1, 20, len(rows))}


SLOT = slot()
SEEN = SLOT["training"] > 0


def compared(**changes):
    return compare_classifiers(**SLOT | changes)


def first(count, flags):
    return flags & (flags.cumsum() <= count)


def test_all_six_learn_a_plain_rule():
    comparison = compared()
    assert list(comparison.later) == list(comparison.unseen) == NAMES
    assert comparison.cannot == ()
    assert all(scores.kappa > 0.8 and scores.roc_area > 0.9 for scores in comparison.later.values())
    assert all(comparison.unseen[name].kappa > 0.95 for name in ("svm", "mlp", "j48", "reptree"))


def test_what_was_used_is_counted():
    comparison = compared()
    assert comparison.training_minutes == SLOT["training"].sum()
    assert comparison.later_minutes == SLOT["later"].sum()
    assert (comparison.training_combinations, comparison.unseen_combinations) == (SEEN.sum(), (~SEEN).sum())
    assert comparison.activities == 4


def test_two_activities_with_any_numbers_are_told_apart():
    comparison = compared(labels=np.where(SLOT["rows"][:, 0], 900, -1))
    assert all(scores.kappa > 0.8 and scores.roc_area > 0.9 for scores in comparison.later.values())


def test_the_same_input_gives_the_same_scores():
    labels = np.random.default_rng(1).permutation(SLOT["labels"])
    assert compared(labels=labels) == compared(labels=labels)


def test_shuffled_labels_can_be_remembered_but_not_foreseen():
    large = slot(10)
    large["labels"] = np.random.default_rng(1).permutation(large["labels"])
    comparison = compare_classifiers(**large)
    assert all(abs(scores.kappa) < 0.12 for scores in comparison.unseen.values())
    assert all(abs(scores.roc_area - 0.5) < 0.1 for scores in comparison.unseen.values())
    assert comparison.later["knn"].kappa > 0.5


def test_later_days_count_minutes_and_the_unseen_test_does_not():
    usual, longer = compared(), compared(later=SLOT["later"] * np.where(SEEN, 1, 1 + SLOT["labels"] * 50))
    assert longer.unseen == usual.unseen
    assert longer.later["knn"] != usual.later["knn"]


def test_activities_that_training_never_had_are_errors():
    comparison = compared(labels=np.where(SEEN, SLOT["labels"], SLOT["labels"] + 10))
    assert all(scores.accuracy == 0 for scores in comparison.unseen.values())
    assert comparison.later["knn"].accuracy == pytest.approx(SLOT["later"][SEEN].sum() / SLOT["later"].sum())


def test_an_activity_for_every_combination_gives_finite_scores_and_no_warning():
    small = slot(6)
    comparison = compare_classifiers(**small | {"labels": np.arange(63)})
    assert np.isfinite([*comparison.later.values(), *comparison.unseen.values()]).all()


def test_appliances_that_are_never_on_change_nothing():
    assert compared(rows=np.pad(SLOT["rows"], [(0, 0), (2, 3)])) == compared()


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({name: values[:0] for name, values in SLOT.items()}, "no appliance was on"),
        (slot(1), "only 1 appliance in use"),
        (slot(4), "only 4 appliances in use"),
        ({name: values[:15] for name, values in SLOT.items()}, "only 4 appliances in use"),
        ({"training": 0 * SEEN}, "training days have 0 minutes"),
        ({"training": 1 * first(59, SEEN)}, "training days have 59 minutes"),
        ({"training": 100 * first(9, SEEN)}, "training days have 9 combinations"),
        ({"training": 100 * (SLOT["labels"] == 1)}, "training days have only one activity"),
        ({"later": 0 * SEEN}, "later days have 0 minutes"),
        ({"later": 1 * first(59, SEEN)}, "later days have 59 minutes"),
        ({"later": 100 * (SLOT["labels"] == 1)}, "later days have only one activity"),
    ],
)
def test_too_little_gives_a_sentence_and_no_scores(changes, why):
    comparison = compared(**changes)
    (sentence,) = comparison.cannot
    assert why in sentence
    assert comparison.later == comparison.unseen == {}


def test_five_appliances_are_enough():
    assert list(compare_classifiers(**slot(5)).later) == NAMES


@pytest.mark.parametrize(
    ("new", "why"),
    [
        (first(0, ~SEEN), "measure only memory"),
        (first(9, ~SEEN), "9 combinations not seen in training"),
        (SLOT["labels"] == 0, "the same activity"),
    ],
)
def test_too_little_that_is_unseen_leaves_the_later_days_test(new, why):
    comparison = compared(later=SLOT["later"] * (SEEN | new))
    (sentence,) = comparison.cannot
    assert why in sentence
    assert (list(comparison.later), comparison.unseen) == (NAMES, {})


def test_too_much_is_cut_down_and_said(monkeypatch):
    for limit, value in {"MOST_ACTIVITIES": 3, "MOST_LEARNT": 50, "MOST_TESTED": 40}.items():
        monkeypatch.setattr(limits, limit, value)
    comparison = compared()
    learnt, later, unseen = comparison.cannot
    assert f"50 of {SEEN.sum()} combinations, which cover 3 of 4 activities" in learnt
    assert f"40 of the {SLOT['later'].sum():,} later minutes" in later
    assert f"40 of the {(~SEEN).sum()} unseen combinations" in unseen
    assert list(comparison.later) == list(comparison.unseen) == NAMES


def test_cutting_down_never_leaves_one_activity(monkeypatch):
    monkeypatch.setattr(limits, "MOST_LEARNT", 20)
    monkeypatch.setattr(limits, "MOST_TESTED", 20)
    lopsided = Examples(SLOT["rows"], 1 * first(1, SEEN), np.where(first(1, SEEN), 1, 1000))
    assert set(limits.commonest(lopsided)[0].labels) == {0, 1}
    assert set(limits.sampled(lopsided, "minutes")[0].labels) == {0, 1}


def weighted_and_repeated():
    examples = Examples(SLOT["rows"], SLOT["labels"], SLOT["later"]).with_minutes(SLOT["training"] // 8)
    return examples, (
        examples.rows.repeat(examples.minutes, axis=0),
        examples.labels.repeat(examples.minutes),
    )


def test_the_svms_votes_give_sklearns_answers_on_repeated_rows():
    examples, repeated = weighted_and_repeated()
    votes = fit_svm(examples)(SLOT["rows"])
    assert (votes.argmax(axis=1) == SVC(kernel="linear").fit(*repeated).predict(SLOT["rows"])).all()
    assert (votes.sum(axis=1) == 6).all()


def test_naive_bayes_is_as_on_repeated_rows():
    examples, (rows, labels) = weighted_and_repeated()
    oracle = BernoulliNB(class_prior=(np.bincount(labels) + 1) / (len(labels) + 4)).fit(rows, labels)
    assert fit_naive_bayes(examples)(SLOT["rows"]) == pytest.approx(oracle.predict_proba(SLOT["rows"]))


def test_equally_near_neighbours_vote_by_their_minutes():
    rows = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1]], bool)
    knn = fit_knn(Examples(rows, np.arange(3), np.array([1, 3, 500])))
    assert knn(np.array([[1, 1, 0], [1, 0, 0]], bool)).tolist() == [[0.25, 0.75, 0], [1, 0, 0]]


def test_importing_does_not_load_sklearn():
    code = "import sys, upandabout.patterns.classifiers.comparison; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
