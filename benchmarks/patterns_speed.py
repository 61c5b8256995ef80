"""Pattern mining beside mlxtend, and the whole chain beside a parse: `python benchmarks/patterns_speed.py`.

The year of 50 appliances is made up: each is used at its own hours, and one in five cycles day and night.
"""

import tempfile
import time
from copy import copy
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from interfaces import ZONE, process, seconds
from mlxtend.frequent_patterns import fpgrowth

import upandabout
from upandabout.patterns.fp_growth import FPGrowth


def made_up(days: int, appliances: int = 50) -> pd.DataFrame:
    rng, minutes, columns = np.random.default_rng(5), np.arange(days * 1440), {}
    for place in range(appliances):
        if place % 5 == 0:
            columns[f"pump_{place}"] = minutes % rng.integers(40, 400) < rng.integers(15, 60)
            continue
        uses = rng.poisson(days * rng.uniform(0.1, 3))
        starts = rng.integers(days, size=uses) * 1440 + rng.normal(rng.uniform(420, 1300), 90, uses).astype(
            int
        )
        ends = starts + rng.geometric(1 / rng.choice([4, 20, 90]), uses)
        columns[f"plug_{place}"] = np.sort(starts).searchsorted(minutes, "right") > np.sort(
            ends
        ).searchsorted(minutes, "right")
    return pd.DataFrame(columns)


def mining(year: pd.DataFrame, support: float) -> str:
    def mine(miner: FPGrowth, rows: pd.DataFrame) -> dict[frozenset[str], float]:
        return copy(miner).add(rows).itemsets()

    empty, began = FPGrowth(year.columns, support), time.perf_counter()
    table = fpgrowth(year, support, use_colnames=True)
    theirs = time.perf_counter() - began
    before = copy(empty).add(year[:-1440])
    expected = dict(zip(table["itemsets"], table["support"], strict=True))
    assert mine(empty, year) == mine(before, year[-1440:]) == expected
    ours, update = seconds(partial(mine, empty, year)), seconds(partial(mine, before, year[-1440:]))
    return (
        f"support {support:g}: {len(expected):,} itemsets in {ours:.2f} s, {theirs / ours:.1f} times as fast "
        f"as mlxtend; one more day takes {update / ours:.0%} of that"
    )


def chain(table: pd.DataFrame, file: Path) -> str:
    time = pl.from_epoch(1_704_067_200 + 60 * pl.int_range(pl.len())).dt.replace_time_zone("UTC")
    pl.from_pandas(table).select(time.alias("time"), pl.all() * 200).write_csv(file)
    parse = process("-c", "import sys, polars; polars.read_csv(sys.argv[1], try_parse_dates=True)", file)
    commands = (("assess", "--json"), ("patterns", "--json"), ("patterns", "--json", "--as-published"))
    ratios = {
        " ".join(each): process("-m", "upandabout", *each, file, "--timezone", ZONE) / parse
        for each in commands
    }
    inside = seconds(partial(pl.read_csv, file, try_parse_dates=True))
    ratios["find_patterns(path).outliers"] = (
        seconds(lambda: upandabout.find_patterns(file, ZONE).outliers) / inside
    )
    return f"the parse takes {parse:.2f} s; " + ", ".join(
        f"{name} {ratio:.1f}" for name, ratio in ratios.items()
    )


if __name__ == "__main__":
    year = made_up(365)
    print(f"{len(year):,} rows, {len(year.drop_duplicates()):,} distinct")
    for support in (0.5, 0.1, 0.01, 0.002):
        print(mining(year, support))
    with tempfile.TemporaryDirectory() as folder:
        for name, table in (("A month of 10", made_up(30, 10)), ("A year of 50", year)):
            print(f"{name}: {chain(table, Path(folder, 'home.csv'))}")
