import numpy as np
import pytest
from scipy.stats import binom
from sklearn.tree import DecisionTreeClassifier

from upandabout.patterns.classifiers.examples import SEED, Examples
from upandabout.patterns.classifiers.trees import fit_j48, fit_reptree, grow, pessimistic_errors

EVERY_ROW = (np.arange(1024)[:, None] >> np.arange(10) & 1).astype(bool)
RULE = EVERY_ROW[:, 0] * (1 + EVERY_ROW[:, 1])
both_trees = pytest.mark.parametrize("fit", [fit_j48, fit_reptree])


def leaves(tree):
    return len(np.unique(tree.leaves_of(EVERY_ROW)))


def noisy(minutes):
    rng = np.random.default_rng(1)
    labels = np.where(rng.random(1024) < 0.2, rng.integers(3, size=1024), RULE)
    return Examples(EVERY_ROW, labels, np.full(1024, minutes))


def test_an_unpruned_tree_answers_as_sklearn_does_on_repeated_rows():
    # Uneven minutes, so that no two questions tie and are chosen between at random.
    examples = noisy(1).with_minutes(np.random.default_rng(2).integers(2, 200, 1024))
    oracle = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=SEED)
    oracle.fit(examples.rows.repeat(examples.minutes, axis=0), examples.labels.repeat(examples.minutes))
    tree = grow(examples, 3)
    assert leaves(tree) == oracle.get_n_leaves()
    assert tree(EVERY_ROW) == pytest.approx(oracle.predict_proba(EVERY_ROW))


@pytest.mark.parametrize(("minutes", "left"), [(1, 1), (2, 2)])
def test_a_leaf_needs_two_minutes_though_one_combination_will_do(minutes, left):
    assert leaves(grow(Examples(EVERY_ROW[:2], np.arange(2), np.array([minutes, 9999])), 2)) == left


@both_trees
def test_pruning_removes_noise_and_keeps_the_rule(fit):
    grown, pruned = grow(noisy(1), 3), fit(noisy(1))
    assert leaves(pruned) < leaves(grown) / 5
    assert (grown(EVERY_ROW).argmax(axis=1) == RULE).mean() < 0.97
    assert (pruned(EVERY_ROW).argmax(axis=1) == RULE).mean() > 0.98


@both_trees
def test_a_clean_rule_gives_the_smallest_tree(fit):
    tree = fit(Examples(EVERY_ROW, RULE, np.ones(1024, int)))
    assert leaves(tree) == 3
    assert (tree(EVERY_ROW).argmax(axis=1) == RULE).all()


@both_trees
def test_an_exception_that_lasts_many_minutes_is_no_noise(fit):
    examples = noisy(50)
    assert (fit(examples)(EVERY_ROW).argmax(axis=1) == examples.labels).all()


def test_the_pessimistic_rate_is_the_binomial_upper_limit():
    minutes, errors = np.array([1, 6, 9, 16, 5000.0]), np.array([0, 0, 0, 1, 400.0])
    rates = pessimistic_errors(minutes, errors) / minutes
    assert binom.cdf(errors, minutes, rates) == pytest.approx(0.25)


@pytest.mark.parametrize(("errors_by_node", "left"), [([3, 1, 1], 2), ([2, 1, 1], 1), ([1, 1, 1], 1)])
def test_branches_stay_only_if_they_save_errors(errors_by_node, left):
    stump = grow(Examples(EVERY_ROW[:2], np.arange(2), np.array([5, 5])), 2)
    assert leaves(stump.pruned(np.array(errors_by_node, float), 0)) == left


def test_a_useless_question_stays_when_those_below_it_need_it():
    either = (EVERY_ROW[:4, 0] ^ EVERY_ROW[:4, 1]).astype(int)
    assert leaves(fit_j48(Examples(EVERY_ROW[:4], either, np.full(4, 20)))) == 4


def test_the_minutes_held_back_are_counted_in_the_end():
    examples = noisy(3)
    assert fit_reptree(examples).minutes[0].tolist() == (3 * np.bincount(examples.labels)).tolist()


def test_an_activity_that_is_wholly_held_back_still_has_its_column():
    minutes = np.ones(30, int)
    held_back = Examples(EVERY_ROW[:30], RULE[:30], minutes).drawn_minutes(10)
    labels = np.where(np.arange(30) == held_back.argmax(), 3, RULE[:30])
    assert fit_reptree(Examples(EVERY_ROW[:30], labels, minutes))(EVERY_ROW).shape == (1024, 4)
