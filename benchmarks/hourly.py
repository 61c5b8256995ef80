"""Real homes with hourly statistics before their last days, against the same homes with every row.

Each home is cut into periods, and each period is written as Home Assistant would keep it.
"""

import argparse
import datetime as dt
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from real_homes import HOMES, RealHome

import upandabout
from upandabout.model.findings import Assessment

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from readers.writers.home_assistant import write_history_csv, write_recorder

FORMS = {
    "every row": write_history_csv,
    "means (CSV)": write_history_csv,
    "with max (database)": write_recorder,
}
KINDS = ("no_activity", "night_activity", "left_on", "routine_change", "cannot_see")
JUDGED = ("usual", "uncertain", "unusual")
STOPS = ((8, 2), (5, 9), (3, 14))
"""Days before the end, and the hour."""


def periods(home: RealHome, days: int, with_meter: bool) -> Iterator[pl.DataFrame]:
    """Those whose last 10 days were nearly all seen."""
    watts = home.watts().with_columns(pl.exclude("time").fill_null(strategy="forward", limit=10))
    watts = watts if with_meter else watts.drop("mains", strict=False)
    start = watts["time"][0].replace(hour=0, minute=0, second=0) + dt.timedelta(days=1)
    while (end := start + dt.timedelta(days=days)) <= watts["time"][-1]:
        period = watts.filter(pl.col("time").is_between(start, end, closed="left"))
        last = period.filter(pl.col("time") >= end - dt.timedelta(days=10)).select(
            next(iter(home.in_use_from))
        )
        seen = len(last) * (watts["time"][1] - watts["time"][0]) / dt.timedelta(days=10)
        if seen > 0.9 and last.drop_nulls().height > 0.9 * len(last):
            yield period
        start += dt.timedelta(days=30)


def stopped(watts: pl.DataFrame, home: RealHome, since: dt.datetime) -> pl.DataFrame:
    """The plugs that a person works stay at their standby."""
    by_hand = [name for name in watts.columns[1:] if name not in ("fridge", "freezer", "router", "tablet")]
    return watts.with_columns(
        pl.when(pl.col("time") < since).then(name).otherwise(pl.col(name).quantile(0.15)) for name in by_hand
    )


def assessed(watts: pl.DataFrame, home: RealHome, form: str, raw_days: int) -> Assessment:
    with tempfile.TemporaryDirectory() as folder:
        path = FORMS[form](watts, Path(folder), None if form == "every row" else raw_days)
        return upandabout.assess(path, home.timezone).assessment


def hours_to_alert(found: Assessment, since: int) -> float:
    alerts = (one for one in found.alerts if one.kind == "no_activity" and (one.cleared_at or np.inf) > since)
    return max(next((one.raised_at for one in alerts), np.inf) - since, 0) / 3600


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=70)
    parser.add_argument("--raw-days", type=int, default=10)
    parser.add_argument("--meter", action="store_true", help="keep the whole-house channel; no stops")
    parser.add_argument("--no-stops", action="store_true")
    options = parser.parse_args()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    delays = defaultdict(list)
    for home in HOMES:
        if options.meter and "mains" not in home.watts().columns:
            continue
        for watts in periods(home, options.days, options.meter):
            end = watts["time"][-1].replace(hour=0, minute=0, second=0) + dt.timedelta(days=1)
            seam = (end - dt.timedelta(days=options.raw_days)).timestamp()
            found = {form: assessed(watts, home, form, options.raw_days) for form in FORMS}
            truth = {day.date: day.status for day in found["every row"].days}
            for form, one in found.items():
                count = counts[form]
                count["periods"] += 1
                for day in one.days:
                    if truth.get(day.date) in JUDGED:
                        part = (
                            "after"
                            if day.date >= dt.datetime.fromtimestamp(seam, dt.UTC).date()
                            else "before"
                        )
                        count[f"days judged {part}"] += 1
                        count[f"  same status {part}"] += day.status == truth[day.date]
                        count[f"  unusual {part}"] += day.status == "unusual"
                for alert in one.alerts:
                    part = "after" if alert.raised_at >= seam else "before"
                    count[f"{alert.kind} {part}"] += 1
                    count[f"  not with every row: {alert.kind} {part}"] += not any(
                        other.kind == alert.kind
                        and other.raised_at - leeway < alert.raised_at < (other.cleared_at or np.inf) + leeway
                        for other in found["every row"].alerts
                        for leeway in [(7 * 24 if alert.kind == "routine_change" else 3) * 3600]
                    )
                for days, hour in () if options.meter or options.no_stops else STOPS:
                    since = end - dt.timedelta(days=days, hours=-hour)
                    still = assessed(stopped(watts, home, since), home, form, options.raw_days)
                    delays[form].append(hours_to_alert(still, int(since.timestamp())))
    rows = ["periods"]
    for part in ("before", "after"):
        rows += [f"{what} {part}" for what in ("days judged", "  same status", "  unusual")]
        rows += [f"{prefix}{kind} {part}" for kind in KINDS for prefix in ("", "  not with every row: ")]
    print(f"{'':46}", *(f"{form:>20}" for form in FORMS))
    for row in rows:
        print(f"{row:46}", *(f"{counts[form][row]:>20}" for form in FORMS))
    for title, figure in {
        "stops": len,
        "  never alerted": lambda hours: np.isinf(hours).sum(),
        "  median hours to alert": np.median,
        "  90th centile": lambda hours: np.quantile(hours, 0.9, method="higher"),
    }.items():
        if delays:
            print(f"{title:46}", *(f"{figure(delays[form]):>20.3g}" for form in FORMS))


if __name__ == "__main__":
    main()
