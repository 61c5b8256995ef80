"""The pattern methods beside others, on the real homes' plugs: `python benchmarks/patterns_compared.py`."""

import polars as pl
from papers import evaluate_plugs

METHODS = ("default", "grewal2019", "patterns", "alcala2017", "gmm")
SCENARIOS = (
    *("odd_hour", "midday_inactivity", "half_day_inactivity"),
    *("mild_cognitive_impairment", "night_wandering", "sundowning", "fall"),
)
FALSE_ALARMS = pl.col("false_alarms_per_month").round(1)
CELL = pl.format("{} / {}", *((100 * pl.col(name)).round().cast(int) for name in ("detected", "by_chance")))


def by_scenario(scores: pl.DataFrame, *rows: str) -> pl.DataFrame:
    """A cell is the percentage of trials detected, then that with an alarm by chance.

    False alarms are those of the row's first scenario, since one home is too short for the lasting ones.
    """
    cells = scores.select(*rows, FALSE_ALARMS.first().over(rows), "scenario", cell=CELL)
    return cells.pivot("scenario", values="cell").fill_null("")


def tables() -> list[pl.DataFrame]:
    found = evaluate_plugs(methods=METHODS, scenarios=SCENARIOS, curves=True)
    own = found.scores.sort(pl.col("method").cast(pl.Enum(METHODS)), maintain_order=True)
    hours = own.filter(pl.col("scenario").is_in(["odd_hour", "fall"])).select(
        "method", "signal", "scenario", pl.col("median_hours").round(1)
    )
    return [
        found.homes.select("home", "train_until", "days_scored"),
        own.group_by("scenario", maintain_order=True).agg(pl.col("trials").max()),
        by_scenario(own, "method", "signal"),
        hours.pivot("scenario", values="median_hours"),
        by_scenario(found.curves.filter(signal="outlier"), "method", "setting"),
    ]


if __name__ == "__main__":
    style = {"tbl_formatting": "ASCII_MARKDOWN", "tbl_hide_column_data_types": True}
    with pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_width_chars=260, **style):
        print(*tables(), sep="\n")
