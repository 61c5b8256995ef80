"""FP-growth, against mlxtend and against counting every subset."""

from itertools import combinations

import numpy as np
import pandas as pd
import polars as pl
import pytest
from mlxtend.frequent_patterns import fpgrowth

from upandabout import InputError
from upandabout.patterns.fp_growth import FPGrowth


def table(seed, rows=300, columns=9):
    rng = np.random.default_rng(seed)
    kinds = rng.random((25, columns)) < rng.uniform(0.05, 0.9 if columns < 20 else 0.3, columns)
    on = kinds[rng.integers(len(kinds), size=rows)] ^ (rng.random((rows, columns)) < 0.02)
    return pd.DataFrame(on, columns=[f"plug_{place}" for place in range(columns)])


def by_mlxtend(frame, support, longest=None):
    found = fpgrowth(frame, support, use_colnames=True, max_len=longest)
    return dict(zip(found["itemsets"], found["support"], strict=True))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("support", [0.01, 0.07, 0.3, 0.5, 1])
def test_it_gives_exactly_mlxtends_itemsets_and_supports(seed, support):
    frame = table(seed)
    assert FPGrowth(frame.columns, support).add(frame).itemsets() == by_mlxtend(frame, support)


@pytest.mark.parametrize("columns", [63, 64, 65, 130])
def test_wide_tables_and_a_longest_itemset(columns):
    frame = table(0, columns=columns)
    found = FPGrowth(frame.columns, 0.1, longest=3).add(frame[:40]).add(frame[40:]).itemsets()
    assert found == by_mlxtend(frame, 0.1, 3)
    assert max(map(len, found)) == 3


@pytest.mark.parametrize("seed", range(12))
def test_each_update_gives_what_mining_everything_would(seed):
    # The habits drift, so itemsets come and go.
    days = [table(seed + day // 3, rows=int(rows)) for day, rows in enumerate([1, 80, 5, 200, 0, 30, 400, 2])]
    miner = FPGrowth(days[0].columns, 0.2)
    for count, day in enumerate(days, 1):
        assert miner.add(day).itemsets() == by_mlxtend(pd.concat(days[:count]), 0.2)


def test_an_update_mines_only_the_new_rows(monkeypatch):
    frame = table(1, rows=5000)
    miner, grown = FPGrowth(frame.columns, 0.05).add(frame), []
    grow = miner._grow
    monkeypatch.setattr(miner, "_grow", lambda tree, *rest: (grown.append(len(tree)), grow(tree, *rest)))
    miner.add(frame[:3])
    assert 0 < max(grown) <= 3


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("per", ["row", "day"])
def test_support_is_out_of_the_occasions_on_which_the_whole_set_was_seen(seed, per):
    rng, frame = np.random.default_rng(seed), table(seed, columns=6)
    days = np.arange(len(frame)) // 5
    rows = np.where((rng.random((60, 6)) < 0.1)[days], np.nan, frame)
    occasions = days if per == "day" else np.arange(len(rows))
    expected = {}
    for places in (list(some) for size in range(1, 7) for some in combinations(range(6), size)):
        on, seen = (set(occasions[flags[:, places].all(axis=1)]) for flags in (rows == 1, ~np.isnan(rows)))
        if len(on) / len(seen) >= 0.3:
            expected[frozenset(frame.columns[places])] = len(on) / len(seen)
    miner = FPGrowth(frame.columns, 0.3, per=per)
    for part in np.array_split(np.arange(len(rows)), 7):
        miner.add(rows[part], days=days[part] if per == "day" else None)
    assert miner.itemsets() == expected


def test_counts_stand_for_repeats_and_columns_are_found_by_name():
    frame, counts = table(2, rows=40), np.arange(1, 41)
    shuffled = pl.from_pandas(frame).select(pl.lit(1).alias("time"), *reversed(frame.columns))
    found = FPGrowth(frame.columns, 0.2).add(shuffled, counts=counts).itemsets()
    assert found == by_mlxtend(frame.loc[frame.index.repeat(counts)], 0.2)


def test_a_support_that_would_explode_is_refused_and_loses_nothing():
    miner = FPGrowth([f"plug_{place}" for place in range(50)], 0.5).add(np.eye(50, dtype=bool)[[0, 0, 1]])
    with pytest.raises(InputError, match=r"a support of 0\.5 gives over 500,000 patterns"):
        miner.add(np.ones((100, 50), bool))
    assert miner.itemsets() == {frozenset(["plug_0"]): 2 / 3}


@pytest.mark.parametrize("rows", [[[1, 2]], [["on", "off"]], [1, 0], [[1, 0, 1]], [[1], [0, 1]]])
def test_what_is_not_an_on_off_table_is_refused(rows):
    with pytest.raises(InputError, match="the rows"):
        FPGrowth("ab", 0.5).add(rows)


@pytest.mark.parametrize("extra", [{"counts": [1, 2]}, {"counts": [-1]}, {"days": [1]}])
def test_counts_and_days_must_fit(extra):
    with pytest.raises(InputError, match="for each row"):
        FPGrowth("ab", 0.5).add([[1, 0]], **extra)


@pytest.mark.parametrize("support", [0, -0.1, 50, float("nan"), "0.5", True])
def test_a_support_must_be_a_share(support):
    with pytest.raises(InputError, match="give a share above 0"):
        FPGrowth("ab", support)
