"""Peak memory and time for a home as large as UK-DALE's house 1, or as SynD.

    python benchmarks/large_home.py [uk-dale|synd] [--share 0.1] [--folder KEPT]

The home is generated, in a temporary folder unless one is given: 20 GB for UK-DALE, 50 GB for SynD.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

DAY = 86_400
DAYS = {"uk-dale": 1571, "synd": 180}
_DAYS_AT_ONCE = {"uk-dale": 30, "synd": 3}
_FIRST = {"uk-dale": 1_352_505_600, "synd": 1_569_715_200}
_MAINS_DAT_FROM = 0.05
"""Of the period. House 1 gained its faster meter after some months."""


class Load(NamedTuple):
    name: str
    watts: float
    minutes: float
    uses_a_day: float
    standby: float = 1
    by_hand: bool = True


_KINDS = [
    Load("kettle", 2400, 2.5, 5),
    Load("fridge", 90, 22, 26, 0, by_hand=False),
    Load("toaster", 1550, 3, 1.5),
    Load("microwave", 1400, 2, 2),
    Load("washing_machine", 700, 80, 0.6),
    Load("dishwasher", 900, 90, 0.5),
    Load("boiler", 80, 12, 30, 12, by_hand=False),
    Load("hoover", 1900, 12, 0.3),
    Load("iron", 1200, 20, 0.2),
    Load("tv", 100, 80, 2),
    Load("lamp", 35, 70, 3),
    Load("router", 3, 4, 40, 7, by_hand=False),
    Load("laptop", 40, 60, 3),
    Load("charger", 15, 50, 6, by_hand=False),
    Load("radio", 25, 40, 2),
    Load("pump", 45, 6, 40, by_hand=False),
]


def loads(count: int) -> list[Load]:
    """One of each large appliance, then more of the small ones."""
    small = _KINDS[-7:]
    more = (small[number % len(small)] for number in range(count - len(_KINDS)))
    return _KINDS + [load._replace(name=f"{load.name}_{number}") for number, load in enumerate(more, 2)]


def watts_each_second(load: Load, days: int, random: np.random.Generator) -> np.ndarray:
    count = random.poisson(load.uses_a_day * days)
    hours = (
        random.normal(random.choice([8, 13, 19], count), 1.2) if load.by_hand else random.random(count) * 24
    )
    starts = (random.integers(days, size=count) * DAY + hours * 3600).astype(int)
    watts = np.full(days * DAY, load.standby, np.float32)
    for start, seconds in zip(starts, (load.minutes * 60 * random.lognormal(0, 0.3, count)), strict=True):
        watts[max(start, 0) : start + int(seconds)] = load.watts * random.normal(1, 0.03)
    return watts


def noisy(watts: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return np.maximum(watts + (0.4 + watts / 60) * random.standard_normal(len(watts), np.float32), 0)


def periods(kind: str, days: int) -> Iterator[tuple[int, int]]:
    for day in range(0, days, _DAYS_AT_ONCE[kind]):
        yield _FIRST[kind] + day * DAY, min(_DAYS_AT_ONCE[kind], days - day)


def append(file: Path, *columns: object, **options: object) -> None:
    frame = pl.DataFrame({str(place): column for place, column in enumerate(columns)})
    with file.open("ab") as handle:
        frame.write_csv(handle, include_header=False, **({"separator": " "} | options))


def radio_seconds(length: int, random: np.random.Generator) -> np.ndarray:
    """About every six seconds, with a few lost, a few repeated and now and then an outage."""
    steps = np.array([6] * 170 + [5] * 13 + [7] * 13 + [12] * 3 + [0], np.int64)
    steps = steps[random.integers(len(steps), size=length // 6)]
    steps[random.integers(len(steps), size=3)] = random.integers(120, 3600, 3)
    seconds = np.cumsum(steps)
    return seconds[seconds < length]


def write_uk_dale(home: Path, days: int, random: np.random.Generator) -> None:
    plugs = loads(52)
    names = ["aggregate", *(load.name for load in plugs)]
    (home / "labels.dat").write_text("".join(f"{n} {name}\n" for n, name in enumerate(names, 1)))
    for first, length in periods("uk-dale", days):
        total = np.full(length * DAY, 60, np.float32)
        for number, load in enumerate(plugs, 2):
            total += (watts := watts_each_second(load, length, random))
            seconds = radio_seconds(len(watts), random)
            read = noisy(watts[seconds], random).round().astype(np.int32)
            append(home / f"channel_{number}.dat", first + seconds, read)
            if load.by_hand:
                is_on = watts > load.standby
                presses = np.flatnonzero(is_on[1:] != is_on[:-1]) + 1
                append(home / f"channel_{number}_button_press.dat", first + presses, is_on[presses] * 1)
        seconds = radio_seconds(len(total), random)
        append(home / "channel_1.dat", first + seconds, noisy(total[seconds] * 1.1, random).astype(np.int32))
        if first >= _FIRST["uk-dale"] + _MAINS_DAT_FROM * days * DAY:
            stamps = first + np.arange(len(total)) + random.integers(1, 4, len(total)) / 10
            columns = noisy(total, random), noisy(total * 1.1, random), 243 - noisy(total, random) / 900
            append(home / "mains.dat", stamps, *columns, float_precision=2)


def write_synd(home: Path, days: int, random: np.random.Generator) -> None:
    plugs = loads(21)
    names = ["aggregate", *(load.name for load in plugs)]
    (home / "appliance_labels.yml").write_text("".join(f"{name}: {n}\n" for n, name in enumerate(names, 1)))
    for first, length in periods("synd", days):
        stamps = pl.Series(first * 1000 + np.arange(length * DAY * 5) * 200).cast(pl.Datetime("ms"))
        stamps = stamps.dt.to_string("%Y-%m-%d %H:%M:%S%.3f")
        total = np.zeros(len(stamps), np.float32)
        for number, load in enumerate(plugs, 2):
            total += (watts := noisy(np.repeat(watts_each_second(load, length, random), 5), random))
            append(home / f"{number}.csv", stamps, watts, separator="\t", float_precision=1)
        append(home / "1.csv", stamps, total, separator="\t", float_precision=1)


def bare_parse(home: Path) -> None:
    for file in [*home.glob("channel_*.dat"), *home.glob("mains.dat")]:
        pl.read_csv(file, separator=" ", has_header=False)
    for file in home.glob("*.csv"):
        pl.read_csv(file, separator="\t", has_header=False, try_parse_dates=True)


def read_only(home: Path) -> None:
    from upandabout.model.settings import Settings
    from upandabout.readers.sources import read_path

    read_path(home, Settings("Europe/London"))


def measured(*arguments: object) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak MB of one Python process."""
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments} failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6


def report(home: Path, scratch: Path) -> None:
    print(f"{sum(file.stat().st_size for file in home.iterdir()) / 1e9:.1f} GB in {home}")
    product = ("-m", "upandabout")
    jobs = {
        "bare parse": (__file__, "--folder", home, "--job", "parse"),
        "reading": (__file__, "--folder", home, "--job", "read"),
        "assess": (*product, "assess", home, "--json"),
        "assess --report": (*product, "assess", home, "--report", scratch / "report.html"),
        "events": (*product, "events", home, "--json"),
    }
    parse = None
    for name, job in jobs.items():
        wall, cpu, peak = measured(*job)
        parse = parse or (wall, cpu)
        print(
            f"{name:16} {peak:6,.0f} MB  wall {wall:6.1f} s ({wall / parse[0]:.1f}x)  "
            f"CPU {cpu:6.1f} s ({cpu / parse[1]:.1f}x)",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", nargs="?", choices=DAYS, default="uk-dale")
    parser.add_argument("--share", type=float, default=1, help="of the real period")
    parser.add_argument("--folder", type=Path, help="generate the home here unless it exists, and keep it")
    parser.add_argument("--job", choices=("write", "parse", "read"), help="do only this, in --folder")
    given = parser.parse_args()
    if given.job == "write":
        given.folder.mkdir(parents=True)
        write = write_synd if given.kind == "synd" else write_uk_dale
        write(given.folder, round(DAYS[given.kind] * given.share), np.random.default_rng(0))
    elif given.job:
        (bare_parse if given.job == "parse" else read_only)(given.folder)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            home = given.folder or Path(scratch) / "house_1"
            if not home.exists():  # In a process of its own, since children inherit this one's peak.
                measured(__file__, given.kind, "--share", given.share, "--folder", home, "--job", "write")
            report(home, Path(scratch))


if __name__ == "__main__":
    main()
