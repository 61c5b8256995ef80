"""A meter's rates, such as day and night, to the one total that the home used."""

from dataclasses import replace

import numpy as np

from upandabout.readers.parts import Feed
from upandabout.readers.refusals import refusal


def summed(rates: list[Feed]) -> Feed:
    first = rates[0]
    if len({(rate.quantity, rate.scale is None, rate.interval_s) for rate in rates}) > 1:
        raise refusal(first.place, "is a rate that is given unlike the others; give all in kWh, or their sum")
    is_aligned = all(np.array_equal(rate.times, first.times) for rate in rates)
    times = first.times if is_aligned else np.unique(np.concatenate([rate.times for rate in rates]))
    values = np.full((len(rates), len(times)), np.nan)
    for row, rate in zip(values, rates, strict=True):
        places = slice(None) if is_aligned else times.searchsorted(rate.times)
        row[places] = rate.values * ((rate.scale or 1) / (first.scale or 1))
    values = values[~np.isnan(values).all(axis=1)]  # A rate that the home is not on.
    filled = np.count_nonzero(~np.isnan(values), axis=0)
    # Some files fill in only the rate that is running. In the others, an empty cell is a hole.
    if np.count_nonzero(filled == 1) > np.count_nonzero(filled > 1):
        for row in values:
            known = np.flatnonzero(~np.isnan(row))
            changes = np.diff(row[known])
            if first.quantity == "register" or np.sum(changes > 0) > max(5, 9 * int(np.sum(changes < 0))):
                row[:] = row[known[np.maximum(known.searchsorted(np.arange(len(row)), "right") - 1, 0)]]
        values = np.nan_to_num(values)
    return replace(first, times=times, values=np.where(filled > 0, values.sum(axis=0), np.nan))
