"""Writes the home for `make demo`: ten ordinary weeks, an outage, a trip, and a fall yesterday."""

import datetime as dt
import sys
from pathlib import Path
from zoneinfo import ZoneInfo

import polars as pl

from upandabout.study.simulate import simulate_home

_DAYS = 72
_ZONE = ZoneInfo("Europe/London")


def write_demo_home(folder: Path, now: dt.datetime) -> None:
    now = now.astimezone(_ZONE)

    def days_ago(days: int, hour: int = 0) -> dt.datetime:
        return dt.datetime.combine(now.date() - dt.timedelta(days), dt.time(hour), _ZONE)

    # Whatever the hour now, the fall is long enough ago for its deadline to have passed.
    fall = days_ago(1, 20) if now.hour >= 12 else days_ago(1, 11)
    home = simulate_home(days_ago(_DAYS - 1).date(), _DAYS, _ZONE, falls_at=fall).watts
    time = pl.col("time").dt.convert_time_zone(_ZONE.key)
    on_a_trip = time.is_between(days_ago(24), days_ago(21))
    home = home.filter(time <= now, ~time.is_between(days_ago(40, 15), days_ago(38, 11))).with_columns(
        pl.when(on_a_trip).then(0).otherwise(name).alias(name) for name in home.drop("time", "fridge").columns
    )
    folder.mkdir(parents=True, exist_ok=True)
    home.write_csv(folder / "plugs.csv", datetime_format="%Y-%m-%dT%H:%M:%SZ")
    trip = f"start = {days_ago(24).date()}\nend = {days_ago(22).date()}"
    (folder / "home.toml").write_text(f'timezone = "{_ZONE.key}"\n\n[[away]]\n{trip}\n')


if __name__ == "__main__":
    write_demo_home(Path(sys.argv[1]), dt.datetime.now(dt.UTC))
