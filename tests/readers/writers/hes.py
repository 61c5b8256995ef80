"""One household of the Household Electricity Survey, in tenths of a watt-hour every two minutes."""

from pathlib import Path

import polars as pl

_CODES = {
    "fridge": 4,
    "kettle": 17,
    "microwave": 18,
    "toaster": 20,
    "washing_machine": 51,
    "television": 95,
    "mains": 240,
}


def write_hes(watts: pl.DataFrame, folder: Path) -> Path:
    path = folder / "appliance_group_data-1a.csv"
    tenths = watts.group_by_dynamic("time", every="2m").agg(
        (pl.col(*_CODES).mean() / 3).round().cast(pl.Int32)
    )
    rows = tenths.with_columns(thermometer=pl.lit(195, pl.Int32)).unpivot(index="time")
    rows.select(
        interval=1,
        household=209901,
        appliance=pl.col("variable").replace_strict(_CODES | {"thermometer": 252}),
        date=pl.col("time").dt.strftime("%Y-%m-%d"),
        value="value",
        time=pl.col("time").dt.strftime("%H:%M:%S"),
    ).write_csv(path, include_header=False)
    return path
