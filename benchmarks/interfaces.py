"""Each interface's time as a multiple of a bare parse of the file: `python benchmarks/interfaces.py`.

Commands are timed as whole processes and the Python API inside this one, each beside its like.
"""

import datetime as dt
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import polars as pl

import upandabout
from upandabout.study.simulate import Plan, simulate_home, whole_house

ZONE = "Europe/London"
SIZES = {"45 days at 60 s": (45, 60), "two years at 15 s": (730, 15)}


def inputs() -> Iterator[tuple[str, pl.DataFrame]]:
    for size, (days, step_s) in SIZES.items():
        plugs = simulate_home(Plan("plain", days, dt.date(2024, 1, 1), seed=7, step_s=step_s)).readings
        yield f"plugs, {size}", plugs
        yield f"mains, {size}", whole_house(plugs)
    yield (
        "meter, two years",
        whole_house(plugs).group_by_dynamic("time", every="30m").agg(pl.all().mean().round(1)),
    )


def seconds(job: Callable[[], object]) -> float:
    took = []
    for _ in range(5):
        began = time.perf_counter()
        job()
        took.append(time.perf_counter() - began)
    return statistics.median(took)


def process(*arguments: object) -> float:
    return seconds(
        partial(subprocess.run, [sys.executable, *map(str, arguments)], check=True, capture_output=True)
    )


def ratios(file: Path, has_appliances: bool) -> dict[str, float]:
    def command(*arguments: object) -> float:
        return process("-m", "upandabout", *arguments, file, "--timezone", ZONE)

    whole = process("-c", "import sys, polars; polars.read_csv(sys.argv[1], try_parse_dates=True)", file)
    inside = seconds(partial(pl.read_csv, file, try_parse_dates=True))
    frame = pl.read_csv(file, try_parse_dates=True)
    options = ("--detector hmm", "--method meyer2025", "--method gmm") if has_appliances else ()
    return {
        "assess --json": command("assess", "--json") / whole,
        "assess --report": command("assess", "--report", file.with_suffix(".html")) / whole,
        "assess --summary": command("assess", "--summary", file.with_suffix(".html")) / whole,
        **{f"assess {option}": command("assess", "--json", *option.split()) / whole for option in options},
        "events --json": command("events", "--json") / whole,
        "patterns --json": command("patterns", "--json") / whole,
        "evaluate, 5 falls": command("evaluate", "--scenario", "fall", "--trials", 5) / whole,
        "read(path)": seconds(partial(upandabout.read, file, ZONE)) / inside,
        "assess(path)": seconds(partial(upandabout.assess, file, ZONE)) / inside,
        "assess(Polars frame)": seconds(partial(upandabout.assess, frame, ZONE)) / inside,
        "assess(pandas frame)": seconds(partial(upandabout.assess, frame.to_pandas(), ZONE)) / inside,
    }


if __name__ == "__main__":
    for size, watts in inputs():
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "home.csv")
            watts.write_csv(file)
            print(f"{size}, {file.stat().st_size / 1e6:.0f} MB")
            for name, ratio in ratios(file, not size.startswith("meter")).items():
                print(f"  {name:28}{ratio:5.1f}")
