"""Threshold against hidden Markov model on the real homes' plugs: `python benchmarks/detectors.py`.

A true use is a rise past the plug's model-labelled level after a rest (45 minutes for machines, 30 for
thermostats, else 5). A found use matches one whose start is within 3 minutes, or 10 for a machine.
"""

import time

import numpy as np
import polars as pl
from real_homes import HOMES

import upandabout

MACHINES = ("washing_machine", "dishwasher")
THERMOSTATS = ("kitchen_appliances", "coffee_machine")


def true_starts(watts: pl.DataFrame, plug: str, level: int) -> np.ndarray:
    rest = 45 if plug in MACHINES else 30 if plug in THERMOSTATS else 5
    on = watts.filter(pl.col(plug) >= level)["time"].dt.epoch("s").to_numpy()
    return on[np.diff(on, prepend=0) > rest * 60]


def f1(truth: np.ndarray, found: np.ndarray, tolerance_s: int) -> float:
    after = found.searchsorted(truth - tolerance_s)
    hit = np.append(found, np.inf)[after] <= truth + tolerance_s
    return 2 * len(np.unique(after[hit])) / (len(truth) + len(found))


if __name__ == "__main__":
    rows, seconds = [], {"threshold": 0.0, "hmm": 0.0}
    for home in HOMES:
        watts, uses = home.watts(), {}
        for detector in seconds:
            began = time.perf_counter()
            uses[detector] = upandabout.assess(watts, home.timezone, detector=detector).uses
            seconds[detector] += time.perf_counter() - began
        for plug, level in home.in_use_from.items():
            truth, scores = true_starts(watts, plug, level), {}
            for detector, found in uses.items():
                starts = found.filter(appliance=plug)["start"].dt.epoch("s").to_numpy()
                scores[detector] = round(f1(truth, starts, 600 if plug in MACHINES else 180), 3)
            rows.append({"home": home.name, "plug": plug, "uses": len(truth), **scores})
    table = pl.DataFrame(rows)
    with pl.Config(tbl_rows=-1, tbl_formatting="ASCII_MARKDOWN"):
        print(table)
    print("mean F1:", table.select(pl.col(*seconds).mean().round(3)).row(0, named=True))
    print(f"the model takes {seconds['hmm'] / seconds['threshold']:.1f} times as long")
