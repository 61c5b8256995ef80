"""The figures of docs/papers.md: `python benchmarks/papers.py [synd] [homes] [bench]`.

`synd` and the family house change lists of switch-ons, as the 2025 paper does. Once a paper's method is
fitted its days are independent, so a one-day change is made to every scored day at once.
"""

import datetime as dt
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from days import labelled_days
from real_homes import HOMES

import upandabout
from upandabout.study.bench.evaluation import Evaluation

SEEDS, TRAINING_DAYS, FALSE_ALARMS_ALLOWED = range(10), 122, 3
METHODS = {
    "alcala2017": {"method": "alcala2017"},
    "meyer2025": {"method": "meyer2025"},
    "meyer2025-c1": {"method": "meyer2025", "c1": 0.7},
    "gmm": {"method": "gmm"},
}
BENCHED = ("default", *METHODS, "timeout", "wilhelm2024")
TIME, HOUR = pl.col("time"), pl.col("time").dt.hour()


def switch_ons(watts: pl.DataFrame, zone: str, **settings: object) -> pl.DataFrame:
    uses = upandabout.assess(watts, zone, **settings).uses
    return uses.filter("by_hand").select(time="start", appliance="appliance")


def changed_lists(uses: pl.DataFrame, zone: str, first: dt.date, seed: int) -> dict[str, pl.DataFrame]:
    """The last day is left as it was, so that no list ends early."""
    last = uses["time"].max().date()
    scored = TIME.dt.date().is_between(first, last, "left")
    nights = pl.datetime_range(dt.datetime.combine(first, dt.time(3)), last, "1d", time_zone=zone, eager=True)
    odd = pl.DataFrame({"time": nights, "appliance": "coffee_machine"}).cast(uses.schema)
    missed = pl.Series(np.random.default_rng(seed).random(len(uses)) < 0.3)
    lasting = {
        name: upandabout.simulate(source=uses, timezone=zone, scenario=name, start=first, seed=seed).readings
        for name in ("sundowning", "mild_cognitive_impairment")
    }
    return {
        "untouched": uses,
        "midday inactivity": uses.filter(~(scored & HOUR.is_between(12, 17))),
        "half-day inactivity": uses.filter(~(scored & (HOUR >= 12))),
        "silent day": uses.filter(~scored),
        "odd hour": pl.concat([uses, odd]),
        "30% of uses missed": uses.filter(~(scored & missed)),
        **lasting,
    }


def scores(uses: pl.DataFrame, zone: str, first: dt.date, seed: int = 0) -> list[dict[str, object]]:
    rows = []
    for change, listed in changed_lists(uses, zone, first, seed).items():
        for method, settings in METHODS.items():
            result = upandabout.assess(listed, zone, train_until=first, **settings)
            scored = pl.col("date").is_between(first, result.days["date"].max(), "left")
            days, windows = result.days.filter(scored), result.windows.filter(scored)
            night, afternoon = (windows.filter(start=start) for start in ("00:00", "12:00"))
            rows.append(
                {
                    "method": method,
                    "change": change,
                    "unusual days %": 100 * (days["status"] == "unusual").mean(),
                    "belief": days["belief"].mean(),
                    "plausibility": days["plausibility"].mean(),
                    "anomalous windows a month": 30 * (windows["abnormal"] > 0.2).sum() / len(days),
                    "window unknown": windows["unknown"].mean(),
                    "night abnormal": night["abnormal"].mean(),
                    "afternoon unknown": afternoon["unknown"].mean(),
                    "afternoon anomalous %": 100 * (afternoon["abnormal"] > 0.2).mean(),
                    "afternoon inactivity %": 100 * (afternoon["classification"] == "inactivity").mean(),
                }
            )
    return rows


def synd() -> list[pl.DataFrame]:
    rows = []
    for seed in SEEDS:
        home = upandabout.simulate("synd", seed=seed)
        uses = switch_ons(home.readings, home.timezone, detector="hmm")
        rows += scores(uses, home.timezone, uses["time"][0].date() + dt.timedelta(TRAINING_DAYS), seed)
    return [pl.DataFrame(rows).group_by("method", "change", maintain_order=True).mean().sort("method")]


def homes() -> list[pl.DataFrame]:
    rows = []
    for home in HOMES:
        watts = home.watts()
        plugs = watts.drop("mains", strict=False)
        for method, settings in METHODS.items():
            result = upandabout.assess(plugs, home.timezone, **settings)
            days = result.days.join(labelled_days(home, watts), on="date")
            days = days.filter(~pl.col("status").is_in(["learning", "no_data"]))
            ordinary, silent = days.filter("ordinary"), days.filter("silent")
            mixture = result.assessment.mixture
            rows.append(
                {
                    "home": home.name,
                    "method": method,
                    "ordinary": len(ordinary),
                    "flagged": (ordinary["status"] == "unusual").sum(),
                    "silent": len(silent),
                    "silent flagged": (silent["status"] == "unusual").sum(),
                    "median belief": ordinary["belief"].median(),
                    "threshold": mixture and mixture.day_threshold,
                }
            )
    family = next(home for home in HOMES if home.name == "ukdale-1")
    uses = switch_ons(family.watts(), family.timezone)
    first = uses["time"][0].date() + dt.timedelta(19)
    return [pl.DataFrame(rows), pl.DataFrame(scores(uses, family.timezone, first)).sort("method")]


def evaluate_plugs(**options: object) -> Evaluation:
    """`upandabout evaluate` on the plugs of the four longer homes."""
    with tempfile.TemporaryDirectory() as folder:
        files = []
        for home in HOMES[:4]:
            files.append(Path(folder, f"{home.name}.parquet"))
            home.watts().drop("mains", strict=False).write_parquet(files[-1])
            files[-1].with_suffix(".toml").write_text(f'timezone = "{home.timezone}"')
        return upandabout.evaluate(files, **options)


def bench() -> list[pl.DataFrame]:
    found = evaluate_plugs(methods=BENCHED, curves=True)
    keys, rate = ["scenario", "method", "signal"], "false_alarms_per_month"
    shown = ["trials", "detected", "detected_low", "detected_high", "by_chance", "median_hours", rate]
    quiet = found.curves.filter(pl.col(rate) <= FALSE_ALARMS_ALLOWED).sort("detected", -pl.col("mean_hours"))
    best = quiet.group_by(keys).last().sort(keys).select(*keys, "setting", *shown)
    return [found.homes.drop("notes"), found.not_applicable, found.scores.select(*keys, *shown), best]


if __name__ == "__main__":
    parts = {part.__name__: part for part in (synd, homes, bench)}
    style = {"tbl_formatting": "ASCII_MARKDOWN", "float_precision": 3, "fmt_str_lengths": 100}
    with pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_width_chars=260, **style):
        for name in sys.argv[1:] or parts:
            print(*parts[name](), sep="\n")
