import numpy as np
import pytest
from hmmlearn.hmm import GaussianHMM

from upandabout.sensing.hmm import (
    CHANCE_OF_SWITCHING_OFF,
    CHANCE_OF_SWITCHING_ON,
    fit_emissions,
    running_viterbi,
)
from upandabout.sensing.levels import BIN_WATTS, Levels


def oracle(means, spread):
    model = GaussianHMM(2, init_params="")
    model.n_features, model.startprob_ = 1, [0.5, 0.5]
    on, off = CHANCE_OF_SWITCHING_ON, CHANCE_OF_SWITCHING_OFF
    model.transmat_ = np.array([[1 - on, on], [off, 1 - off]])
    model.means_, model.covars_ = np.array(means)[:, None], np.full((2, 1), spread**2)
    return model


@pytest.mark.parametrize("seed", range(4))
def test_each_state_is_where_hmmlearns_best_path_so_far_ends(seed):
    random = np.random.default_rng(seed)
    values = np.append(-20, random.normal(np.repeat(random.integers(0, 2, 25), 10) * 2, 1))
    evidence = 0.5 * (values**2 - (values - 2) ** 2)
    model = oracle([0, 2], 1)
    expected = [model.predict(values[: length + 1, None])[-1] for length in range(len(values))]
    assert (running_viterbi(evidence, 0.0) > 0).tolist() == expected
    assert 0.2 < np.mean(expected) < 0.8


def test_the_fit_recovers_both_levels():
    random = np.random.default_rng(0)
    logs = np.append(random.normal(2, 0.4, 20_000), random.normal(6, 0.5, 2000))
    histogram = np.bincount(
        np.abs(logs[:, None] - np.log1p(BIN_WATTS)).argmin(axis=1), minlength=len(BIN_WATTS)
    )
    mean, spread = fit_emissions(Levels(*np.array([[4.0], [400], [15], [10]]), histogram[None]))
    assert mean.ravel() == pytest.approx([2, 6], abs=0.05)
    assert spread.ravel() == pytest.approx([0.4, 0.5], abs=0.05)
