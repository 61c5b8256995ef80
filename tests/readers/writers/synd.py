"""SynD."""

from pathlib import Path

import polars as pl

_METERS = {
    "mains": (1, "aggregate"),
    "fridge": (2, "fridge"),
    "washing_machine": (5, "washing machine"),
    "toaster": (6, "toaster"),
    "microwave": (8, "microwave"),
    "television": (13, "television"),
    "kettle": (22, "watercooker"),
}


def write_synd(watts: pl.DataFrame, folder: Path, hertz: int | None = None) -> Path:
    """At the frame's own step, or with each row held at `hertz` (SynD's is 5).

    The stamps are Vienna's clock and never go back, so the second pass of the autumn hour is lost.
    """
    if hertz:
        watts = watts.upsample("time", every=f"{1000 // hertz}ms").fill_null(strategy="forward")
    watts = watts.with_columns(
        pl.col("time").dt.convert_time_zone("Europe/Vienna").dt.replace_time_zone(None)
    )
    watts = watts.filter((pl.col("time") > pl.col("time").cum_max().shift()).fill_null(True))
    home = folder / "SynD"
    home.mkdir(parents=True)
    meters = {name: meter for name, meter in _METERS.items() if name in watts.columns}
    (home / "appliance_labels.yml").write_text("".join(f"{label}: {n}\n" for n, label in meters.values()))
    for name, (number, _) in meters.items():
        watts.select("time", pl.col(name).cast(pl.Float64)).write_csv(
            home / f"{number}.csv",
            separator="\t",
            include_header=False,
            datetime_format="%Y-%m-%d %H:%M:%S%.3f",
        )
    return home
