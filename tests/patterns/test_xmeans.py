import numpy as np
import pytest
from scipy.linalg import hadamard
from scipy.stats import multivariate_normal
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from upandabout.model.errors import InputError
from upandabout.patterns.xmeans import _Bic, _k_means, x_means

ANGLES = np.arange(10) * np.pi / 5
LAYOUTS = {
    "grid": 8 * np.argwhere(np.ones((4, 4))),
    "cube": 8 * np.argwhere(np.ones((2, 2, 2))),
    "line": 8 * np.c_[np.arange(9), np.zeros(9)],
    "ring": 13 * np.c_[np.cos(ANGLES), np.sin(ANGLES)],
}


def blobs(centres, sizes=60, spreads=1.0):
    planted = np.repeat(np.arange(len(centres)), sizes)
    noise = np.random.default_rng(0).normal(size=(len(planted), centres.shape[1]))
    return centres[planted] + noise * np.broadcast_to(spreads, len(centres))[planted, None], planted


def bits(count, width, flipped):
    planted = np.repeat(np.arange(count), 80)
    prototypes = hadamard(64)[:count, :width] > 0
    return prototypes[planted] ^ (np.random.default_rng(0).random((len(planted), width)) < flipped), planted


def assert_recovered(points, planted):
    clusters = x_means(points)
    assert len(clusters.centres) == planted.max() + 1
    assert adjusted_rand_score(planted, clusters.labels) > 0.9


@pytest.mark.parametrize("width", [1, 2, 5, 20, 50])
@pytest.mark.parametrize("count", [1, 2, 5, 12])
def test_blobs_of_unequal_size_are_recovered(count, width):
    rng = np.random.default_rng(count)
    centres = 10 * np.transpose([rng.permutation(count) for _ in range(width)]) / np.sqrt(width)
    assert_recovered(*blobs(centres, rng.integers(20, 200, count)))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_symmetric_layouts_are_recovered(layout):
    assert_recovered(*blobs(LAYOUTS[layout]))


def test_a_wide_blob_is_not_split_to_match_the_tight_ones():
    assert_recovered(*blobs(np.array([[0, 0], [4, 0], [40, 0]]), 200, [0.3, 0.3, 4]))


@pytest.mark.parametrize("flipped", [0, 0.03])
@pytest.mark.parametrize("width", [10, 50])
@pytest.mark.parametrize("count", [1, 3, 8])
@pytest.mark.parametrize("repeats", [1, 30])
def test_prototypes_of_bits_are_recovered(count, width, flipped, repeats):
    assert_recovered(*(np.repeat(part, repeats, axis=0) for part in bits(count, width, flipped)))


def test_copies_and_order_of_rows_change_nothing():
    points, _ = blobs(LAYOUTS["cube"], np.arange(30, 38))
    copies = np.random.default_rng(0).permutation(np.repeat(points, 20, axis=0))
    np.testing.assert_allclose(x_means(copies).centres, x_means(points).centres)


@pytest.mark.parametrize(("scale", "offset"), [(1e-100, 0), (1e100, 0), (1, 1e12)])
def test_units_do_not_matter(scale, offset):
    points, planted = blobs(LAYOUTS["ring"])
    assert_recovered(points * scale + offset, planted)


@pytest.mark.parametrize("repeats", [1, 3])
def test_bic_is_the_log_likelihood_less_half_the_parameters_times_log_n(repeats):
    points, planted = blobs(1e6 * np.eye(3, 4), [300, 500, 900], [1e4, 2e4, 3e4])
    fit = _k_means(points, np.full(len(points), float(repeats)), 1e6 * np.eye(3, 4))
    likelihood = 0
    for own in (points[planted == cluster] for cluster in range(3)):
        gaussian = multivariate_normal(own.mean(axis=0), own.var(axis=0).mean())
        likelihood += (gaussian.logpdf(own) + np.log(len(own) / len(points))).sum()
    shares, centres, variances = 2, 3 * 4, 3
    expected = likelihood - (shares + centres + variances) / 2 * np.log(len(points))
    # One parameter is worth 3.7; the allowances for small samples come to less than a tenth of that.
    assert _Bic(4, len(points), repeats, 0).of(fit) == pytest.approx(expected, abs=0.3)


def test_clusters_are_numbered_by_falling_size_and_take_new_points():
    points, _ = blobs(np.array([[0, 0], [20, 0], [0, 20]]), [30, 90, 60])
    clusters = x_means(points)
    assert np.bincount(clusters.labels).tolist() == [90, 60, 30]
    np.testing.assert_allclose(clusters.centres[2], points[:30].mean(axis=0))
    np.testing.assert_array_equal(clusters.nearest(points), clusters.labels)
    assert clusters.nearest([[1, 1], [99, 0], [0, 15]]).tolist() == [2, 0, 1]


@pytest.mark.parametrize("most", [1, 2, 5, 9, 10**9])
def test_there_are_no_more_clusters_than_allowed(most):
    points, _ = blobs(LAYOUTS["line"] ** 2, 15)
    assert len(x_means(points, most=most).centres) == min(most, 9)


@pytest.mark.parametrize(
    ("points", "count"),
    [([[3, 4]], 1), ([[0], [1]], 1), ([[7, 7]] * 500, 1), ([[0, 0], [0, 1], [10, 10], [10, 11]], 2)],
)
def test_tiny_and_constant_tables(points, count):
    assert len(x_means(points).centres) == count


def test_a_seed_gives_the_same_answer_on_any_number_of_threads():
    points = np.random.default_rng(0).exponential(size=(3000, 20))
    with threadpool_limits(1):
        alone = x_means(points, most=8, seed=3)
    with threadpool_limits(2):
        np.testing.assert_array_equal(x_means(points, most=8, seed=3).centres, alone.centres)


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        ([1, 2, 3], {}, r"shape \(3,\)"),
        (np.zeros((0, 3)), {}, "shape"),
        (np.zeros((3, 0)), {}, "shape"),
        ([[1, 2], [3]], {}, "not a table of numbers"),
        ([["kettle"]], {}, "not a table of numbers"),
        ([[1], [np.nan]], {}, "point 1 has a missing"),
        ([[np.inf]], {}, "infinite"),
        ([[1]], {"most": 0}, "most is 0"),
        ([[1]], {"most": 2.5}, "most is 2.5"),
        ([[1]], {"seed": -1}, "seed is -1"),
    ],
)
def test_bad_input_is_refused(points, options, message):
    with pytest.raises(InputError, match=message):
        x_means(points, **options)


def test_new_points_need_the_same_columns():
    with pytest.raises(InputError, match="3 columns; give 2"):
        x_means([[1, 2]]).nearest([[1, 2, 3]])
