"""REFIT's house 8, which has all of the simulated appliances."""

import datetime as dt
from pathlib import Path

import polars as pl

_PLUGS = ("fridge", None, None, "washing_machine", "toaster", None, "television", "microwave", "kettle")
_STUDY = dt.datetime(2013, 9, 1, tzinfo=dt.UTC), dt.datetime(2015, 8, 1, tzinfo=dt.UTC)
_CLEANING_ENDS = dt.datetime(2014, 10, 1, tzinfo=dt.UTC)


def _table(watts: pl.DataFrame, on_wall_clock_from: dt.datetime) -> pl.DataFrame:
    """During the study, both time columns follow London's clock wherever nobody put them right."""
    time = pl.col("time")
    stamp = (
        pl.when(time.is_between(on_wall_clock_from, _STUDY[1]))
        .then(time.dt.convert_time_zone("Europe/London").dt.replace_time_zone(None))
        .otherwise(time.dt.replace_time_zone(None))
    )
    return watts.select(
        Time=stamp.dt.strftime("%Y-%m-%d %H:%M:%S"),
        Unix=stamp.dt.epoch("s"),
        Aggregate=pl.col("mains").cast(pl.Int32),
        **{
            f"Appliance{number}": pl.col(name).cast(pl.Int32) if name else pl.lit(0)
            for number, name in enumerate(_PLUGS, 1)
        },
    )


def write_refit_clean(watts: pl.DataFrame, folder: Path) -> Path:
    path = folder / "CLEAN_House8.csv"
    issues = pl.sum_horizontal(pl.col("^Appliance.$")) > pl.col("Aggregate")
    _table(watts, _CLEANING_ENDS).with_columns(Issues=issues.cast(pl.Int8)).write_csv(path)
    return path


def write_refit_raw(watts: pl.DataFrame, folder: Path) -> Path:
    """Two parts that overlap. The second writes NaN for a plug that it cannot hear."""
    home, table = folder / "RAW_House8", _table(watts, _STUDY[0])
    home.mkdir()
    # They meet at midday, away from any change of clocks.
    hour = len(table) * 3600 // int((watts["time"][-1] - watts["time"][0]).total_seconds())
    middle = len(table) // (48 * hour) * 24 * hour + 12 * hour
    table.head(middle + hour).write_csv(home / "RAW_House8_Part1.csv")
    second = table.slice(middle).with_columns(
        pl.when(pl.int_range(pl.len()) % 1000 != 999).then("Appliance2").alias("Appliance2")
    )
    second.write_csv(home / "RAW_House8_Part2.csv", null_value="NaN")
    return home
