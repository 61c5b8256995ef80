"""What is known at each midnight from the days before it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from upandabout.model.arrays import Flags, Floats, Ints


def fading_sums(before: Floats, daily: Floats | Ints, half_life_days: float) -> Floats:
    """Row d sums the days before d, older ones counting less. The extra last row is the one to carry on."""
    kept = 0.5 ** (1 / half_life_days)
    sums = np.empty((len(daily) + 1, *before.shape))
    sums[0] = before
    # Summed in order, so that the result is the same to the last bit wherever the days are split.
    for day, addition in enumerate(daily):
        sums[day + 1] = sums[day] * kept + addition
    return sums


def recent_values(before: Ints, daily: Ints, counted: Flags) -> Ints:
    """Row d holds the last `len(before)` counted values before day d; the extra last row is to carry on."""
    windows = sliding_window_view(np.concatenate([before, daily[counted]]), len(before))
    return np.asarray(windows[np.append(0, np.cumsum(counted))])
