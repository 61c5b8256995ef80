"""Each format's reading time as a multiple of a bare parse of it: `python benchmarks/reading.py [FORMAT...]`.

The bare parse ends with typed times and numbers, and checks nothing. Both run in this process, by turns.
"""

import datetime as dt
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import fastexcel
import polars as pl

from upandabout.model.settings import Settings
from upandabout.readers.sources import read_path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from readers.writers.catalogue import FORMATS, HALF_HOUR, simulated_watts

FIRST_DAY = dt.date(2013, 11, 4)
SETTINGS = Settings("Europe/London")
ROUNDS = 7


def csv(*typed: pl.Expr, files: str = "*.csv", **options: object) -> Callable[[Path], object]:
    def parse(path: Path) -> object:
        found = sorted(path.glob(files)) if path.is_dir() else [path]
        return [pl.read_csv(file, **options).lazy().with_columns(typed).collect() for file in found]

    return parse


def stamp(column: int, spelling: str) -> pl.Expr:
    return pl.nth(column).str.to_datetime(spelling, cache=False)


def padded(column: int) -> pl.Expr:
    return pl.nth(column).str.strip_chars().cast(float, strict=False)


ISO, SPACED = "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S%.f"
AS_TEXT = {"infer_schema": False}
DAT = csv(files="[cm]*.dat", has_header=False, separator=" ")
BARE = {
    "plain, wide": csv(stamp(0, ISO)),
    "plain, long": csv(stamp(0, ISO)),
    "German Excel CSV": csv(stamp(0, "%d.%m.%Y %H:%M:%S"), separator=";", decimal_comma=True),
    "xlsx": lambda path: fastexcel.read_excel(path).load_sheet(0, header_row=2).to_polars(),
    "Home Assistant history": csv(
        stamp(2, "%Y-%m-%dT%H:%M:%S%.3fZ"), pl.nth(1).cast(float, strict=False), **AS_TEXT
    ),
    "UK-DALE": DAT,
    "REDD": DAT,
    "SynD": csv(stamp(0, SPACED), has_header=False, separator="\t"),
    "REFIT, clean": csv(),
    "REFIT, raw": csv(null_values="NaN"),
    "HES": csv(pl.nth(3).str.to_date("%Y-%m-%d"), pl.nth(5).str.to_time("%H:%M:%S"), has_header=False),
    "kWh table": csv(stamp(0, "%Y-%m-%d %H:%M")),
    "register table": csv(stamp(0, ISO)),
    "Octopus": csv(pl.nth(-2, -1).str.strip_chars().str.to_datetime("%Y-%m-%dT%H:%M:%S%:z", cache=False)),
    "n3rgy": csv(stamp(0, "%Y-%m-%d %H:%M")),
    "London, Datastore": csv(stamp(2, SPACED), padded(3), **AS_TEXT),
    "London, Kaggle": csv(stamp(1, SPACED), padded(2), **AS_TEXT),
    "London, Kaggle blocks": csv(pl.nth(1).str.to_date("%Y-%m-%d")),
    "Green Button": ElementTree.parse,
}


def homes(is_half_hourly: bool) -> list[pl.DataFrame]:
    """An ordinary one and a large one."""
    if not is_half_hourly:
        return [simulated_watts(30, FIRST_DAY, 30, seed=11), simulated_watts(180, FIRST_DAY, 15, seed=12)]
    year = (
        simulated_watts(364, FIRST_DAY, 60, seed=13)
        .group_by_dynamic("time", every="30m")
        .agg(pl.all().mean())
    )
    later = (year.with_columns(pl.col("time") + dt.timedelta(364 * years)) for years in range(14))
    return [year, pl.concat(later)]


def seconds(job: Callable[[], object]) -> float:
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def compared(name: str, watts: pl.DataFrame) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = FORMATS[name].write(watts, Path(folder))
        jobs = partial(BARE[name], path), partial(read_path, path, SETTINGS)
        rounds = [list(map(seconds, jobs)) for _ in range(ROUNDS + 1)][1:]
        size = sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file())
    bare, read = map(statistics.median, zip(*rounds, strict=True))
    return f"{read / bare:.1f} ({size / 1e6:.3g} MB, {read * 1000:,.0f} ms)"


def main(names: list[str]) -> None:
    made = {kind: homes(kind) for kind in {FORMATS[name].means_of == HALF_HOUR for name in names}}
    print("| Format | Ordinary | Large |\n|---|---|---|")
    for name in names:
        cells = [compared(name, watts) for watts in made[FORMATS[name].means_of == HALF_HOUR]]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(BARE))
