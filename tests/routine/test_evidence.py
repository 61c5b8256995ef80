from functools import reduce

import numpy as np
import pytest
from pyds import MassFunction

from upandabout.routine.evidence import Mass, combine, conflict, fuse
from upandabout.routine.papers import basic_assignment


def test_the_papers_worked_example():
    x, y = Mass.of(0.8, 0.1), Mass.of(0.6, 0.2)
    fused = combine(x, y)
    assert fused == pytest.approx((0.8974, 0.0769, 0.0256), abs=5e-5)
    assert conflict(x, y) == pytest.approx(0.22)
    assert (fused.belief, fused.plausibility) == pytest.approx((0.8974, 0.9231), abs=5e-5)


@pytest.mark.parametrize(("used", "expected"), [(0, (0.5217, 0, 0.4783)), (1, (0.0810, 0.8271, 0.0919))])
def test_seven_appliances_that_are_never_used_then(used, expected):
    assert fuse(basic_assignment(np.zeros(7), np.arange(7) < used)) == pytest.approx(expected, abs=5e-5)


def test_fifty_one_idle_plugs_look_normal_to_the_papers():
    assert fuse(basic_assignment(np.zeros(51), False)).belief == pytest.approx(0.995, abs=5e-4)


def test_the_windows_of_table_6c():
    windows = Mass.of([0.5217, 0.9822, 0.2884, 0.4522], [0, 0.0164, 0.1888, 0.0489])
    assert fuse(windows) == pytest.approx((0.9956, 0.0041, 0.0002), abs=5e-5)


@pytest.mark.parametrize(
    ("probability", "used", "c1", "expected"),
    [
        (0.8, False, 0.1, (0.02, 0.08, 0.9)),
        (0.2, False, 0.1, (0.08, 0.02, 0.9)),
        (0.2, True, 0.1, (0.18, 0.72, 0.10)),
        (0.8, False, 0.7, (0.14, 0.56, 0.3)),
        (0.2, False, 0.7, (0.56, 0.14, 0.3)),
    ],
)
def test_equations_10_and_11_of_2025(probability, used, c1, expected):
    assert basic_assignment(probability, used, c1=c1) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(30))
def test_agrees_with_py_dempster_shafer(seed):
    masses = np.random.default_rng(seed).dirichlet([0.6] * 3, seed % 7 + 2)
    theirs = [MassFunction(dict(zip(("n", "a", "na"), mass, strict=True))) for mass in masses]
    expected, fused = reduce(MassFunction.__and__, theirs), fuse(Mass(*masses.T))
    assert fused == pytest.approx((expected["n"], expected["a"], expected["na"]), abs=1e-9)
    assert (fused.belief, fused.plausibility) == pytest.approx(
        (expected.bel("n"), expected.pl("n")), abs=1e-9
    )
    unnormalised = theirs[0].combine_conjunctive(theirs[1], normalization=False)
    assert conflict(Mass(*masses[0]), Mass(*masses[1])) == pytest.approx(unnormalised[frozenset()])


def test_thousands_of_sources_do_not_underflow():
    assert fuse(Mass.of([0.9, 0.0] * 5000, [0.0, 0.9] * 5000)) == pytest.approx((0.5, 0.5, 0))


def test_total_conflict_leaves_everything_unknown():
    assert combine(Mass.of(1, 0), Mass.of(0, 1)) == pytest.approx((0, 0, 1))


def test_weights_of_evidence_are_simple_supports():
    supports = Mass.of(1 - np.exp(-2), 0), Mass.of(0, 1 - np.exp(-0.5))
    assert Mass.from_weights(np.array(2.0), np.array(0.5)) == pytest.approx(combine(*supports))


@pytest.mark.parametrize("masses", [(0.7, 0.4), (-0.1, 0.5), (np.nan, 0)])
def test_impossible_masses_are_refused(masses):
    with pytest.raises(ValueError, match="masses"):
        Mass.of(*masses)
