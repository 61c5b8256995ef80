"""The local outlier factor, against scikit-learn's where rows do not repeat."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import neighbors

from upandabout import InputError
from upandabout.patterns.lof import LocalOutlierFactor
from upandabout.patterns.neighbours import nearest_to


def without_repeats(kind, seed):
    rng = np.random.default_rng(seed)
    if kind == "on/off":
        # Columns of different heights, or scikit-learn would choose among ties.
        return rng.permutation(np.unique(rng.random((400, 24)) < 0.3, axis=0)) * rng.uniform(1, 2, 24)
    return rng.normal(size=(400, kind)) * rng.choice([1, 30], (400, 1))


@pytest.mark.parametrize("kind", [1, 3, 40, "on/off"])
@pytest.mark.parametrize("neighbours", [1, 5, 20])
def test_it_equals_scikit_learns_where_no_row_repeats(kind, neighbours):
    points = without_repeats(kind, neighbours)
    fitted, new = points[:300], points[300:]
    ours, theirs = (
        LocalOutlierFactor(fitted, neighbours),
        neighbors.LocalOutlierFactor(neighbours, novelty=True).fit(fitted),
    )
    assert ours.scores == pytest.approx(-theirs.negative_outlier_factor_, rel=1e-9)
    assert ours.predict(new) == pytest.approx(-theirs.score_samples(new), rel=1e-9)


def test_of_equally_near_points_the_earlier_are_taken():
    points = (np.random.default_rng(0).random((1500, 8)) < 0.5).astype(float)
    distances, places = nearest_to(points, points, 30)
    assert (places == cdist(points, points).argsort(axis=1, kind="stable")[:, :30]).all()
    assert distances == pytest.approx(np.sort(cdist(points, points))[:, :30])


def evenings():
    """Five hundred minutes of each single appliance, and of none."""
    return np.repeat(np.eye(9, 8), 500, axis=0)


def test_common_rows_are_ordinary_and_a_far_one_is_the_odder_the_rarer():
    odd = np.arange(8) < 5
    scores = [LocalOutlierFactor(np.vstack([evenings(), *[odd] * times])).scores for times in (1, 5, 30, 500)]
    assert all(each[:4500] == pytest.approx(1, abs=0.05) for each in scores)
    once, rarely, sometimes, often = (each[-1] for each in scores)
    assert once == pytest.approx(2)
    assert once > rarely > 1.6 > sometimes > often == pytest.approx(1, abs=0.05)


def test_a_new_row_is_the_odder_the_further_it_is_and_nothing_is_refitted():
    fitted = LocalOutlierFactor(evenings())
    new = np.tril(np.ones((8, 8)))
    assert fitted.predict(new) == pytest.approx(np.sqrt([1, 1, 2, 3, 4, 5, 6, 7]))
    assert fitted.predict(np.repeat(new, 1000, axis=0))[-1] == pytest.approx(7**0.5)


def test_a_night_in_which_nothing_ever_happens_still_has_a_scale():
    assert LocalOutlierFactor(np.zeros((100, 4))).predict([[0, 0, 0, 0], [1, 1, 1, 1]]) == pytest.approx(
        [1, 2]
    )
    assert LocalOutlierFactor([[0] * 4] * 100 + [[1] * 4]).scores[-1] == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize("seed", range(10))
def test_counts_stand_for_repeats_and_scores_are_bounded(seed):
    rng = np.random.default_rng(seed)
    rows, counts = rng.random((60, 9)) < 0.3, rng.geometric(0.05, 60)
    scores = LocalOutlierFactor(rows, counts=counts).scores
    assert np.repeat(scores, counts) == pytest.approx(
        LocalOutlierFactor(np.repeat(rows, counts, axis=0)).scores
    )
    assert 1 / 3 <= scores.min() <= scores.max() <= 3


@pytest.mark.parametrize("points", [[], [[1, 0]], [[1, np.nan], [0, 0]], [["a"], ["b"]]])
def test_bad_points_are_refused(points):
    with pytest.raises(InputError, match="point"):
        LocalOutlierFactor(points)
