"""How each method scores the real homes' ordinary and silent days: `python benchmarks/days.py`.

A day is seen if a listed plug reported for 95% of it. It is silent if none of them switched on, and ordinary
if that is true of neither it nor a day beside it. These labels come from fixed levels, not from the product.
"""

import polars as pl
from real_homes import HOMES, RealHome

import upandabout


def labelled_days(home: RealHome, watts: pl.DataFrame) -> pl.DataFrame:
    on = [pl.col(plug) >= level for plug, level in home.in_use_from.items()]
    days = (
        watts.with_columns(
            seen=pl.any_horizontal(pl.col(*home.in_use_from).is_not_null()),
            used=pl.any_horizontal(plug & ~plug.shift() for plug in on),
        )
        .group_by(date=pl.col("time").dt.convert_time_zone(home.timezone).dt.date(), maintain_order=True)
        .agg(seen=pl.col("seen").mean() >= 0.95, silent=~pl.col("used").any())
        .with_columns(silent=pl.col("seen") & pl.col("silent"))
    )
    silent = pl.col("silent")
    return days.with_columns(ordinary=pl.col("seen") & ~(silent | silent.shift(1) | silent.shift(-1)))


def measure(home: RealHome, watts: pl.DataFrame, method: str) -> dict[str, object]:
    result = upandabout.assess(watts, home.timezone, method=method)
    days = result.days.join(labelled_days(home, watts), on="date").filter(pl.col("status") != "learning")
    ordinary, silent = days.filter("ordinary")["status"], days.filter("silent")["status"]
    return {
        "home": home.name,
        "method": method,
        "ordinary": len(ordinary),
        "usual %": round(100 * (ordinary == "usual").mean(), 1),
        "unusual %": round(100 * (ordinary == "unusual").mean(), 1),
        "silent": len(silent),
        "silent usual": (silent == "usual").sum(),
        "hours typical": round(result.standing.typical_hours_to_alert, 1),
        "hours worst": round(result.standing.worst_hours_to_alert, 1),
    }


if __name__ == "__main__":
    rows = []
    for home in HOMES:
        watts = home.watts()
        rows += [measure(home, watts, method) for method in ("default", "alcala2017", "meyer2025")]
    with pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_width_chars=160, tbl_formatting="ASCII_MARKDOWN"):
        print(pl.DataFrame(rows))
