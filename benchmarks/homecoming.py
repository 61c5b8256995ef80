"""Does away mode end when the resident is back, and only then? `python benchmarks/homecoming.py`.

Each absence of two days or more is declared from the midnight before leaving, with no end in sight. The
absences are model-labelled: silences between the engine's own sure signs of life while the home was seen.
"""

import datetime as dt
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from real_homes import FOLDER, HOMES

from upandabout.homes import read_home
from upandabout.model.arrays import Times
from upandabout.model.clock import DAY, HOUR
from upandabout.model.findings import SURE
from upandabout.service.incidents.homecoming import is_plainly_back
from upandabout.study.bench.absences import infer_absences
from upandabout.study.bench.replay import Replay

FILES = {FOLDER / f"{home.name}.csv.gz": home.timezone for home in HOMES}
FILES |= dict.fromkeys(sorted((FOLDER.parent / "london").glob("*.csv")), "Europe/London")


def ended_at(signs: Times, since: int) -> int | None:
    count = bisect_left(range(len(signs) + 1), True, key=lambda count: is_plainly_back(signs[:count], since))
    return int(signs[count - 1]) if count <= len(signs) else None


class Homecoming(NamedTuple):
    label: str
    stay: float
    """Hours from the first sure sign of life to the next absence of a day or more."""
    wait: float
    """Hours from that sign to the end of away mode."""


def homecomings(file: Path, zone: str) -> Iterator[Homecoming]:
    replay = Replay(*read_home(file, None, {"timezone": zone}))
    home = replay.observed
    signs, absences = home.signs.times[home.signs.confidence >= SURE], infer_absences(home)
    for (left, back), left_again in zip(absences, [*absences.starts[1:], home.until], strict=False):
        if home.seen.seconds_between(left, back) >= 2 * DAY and home.start < left and back < home.until:
            end = ended_at(signs, int(replay.clock.midnight(left))) or np.inf
            day = dt.datetime.fromtimestamp(left, home.zone).date()
            label = f"{file.name.split('.')[0]:10} {day} {(back - left) / DAY:5.1f} days"
            yield Homecoming(label, (left_again - back) / HOUR, (end - back) / HOUR)


if __name__ == "__main__":
    found = [row for file, zone in FILES.items() for row in homecomings(file, zone)]
    for row in found:
        print(f"{row.label}, then a stay of {row.stay:6.1f} h; ended after {row.wait:6.1f} h")
    stays, waits = np.array([row[1:] for row in found]).T
    calls, lasting = stays < 6, stays >= 48
    print(f"{len(found)} absences; ended by the leaving day: {(waits < 0).sum()}")
    print(f"{calls.sum()} stays under 6 h; ended by one: {(waits <= stays)[calls].sum()}")
    print(
        f"{lasting.sum()} stays of two days or more; median {np.median(waits[lasting]):.0f} h; "
        f"ended within a day: {(waits[lasting] <= 24).sum()}; within two: {(waits[lasting] <= 48).sum()}"
    )
