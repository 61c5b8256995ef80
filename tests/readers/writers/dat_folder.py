"""UK-DALE and REDD homes."""

from pathlib import Path

import polars as pl

_SECONDS = pl.col("time").dt.epoch("s")


def _write(frame: pl.DataFrame, file: Path, *columns: pl.Expr, decimals: int | None = None) -> None:
    rows = frame.select(column.alias(str(place)) for place, column in enumerate(columns))
    rows.write_csv(file, separator=" ", include_header=False, float_precision=decimals)


def _house(folder: Path, labels: list[str]) -> Path:
    house = folder / "house_1"
    house.mkdir(parents=True)
    (house / "labels.dat").write_text("".join(f"{n} {label}\n" for n, label in enumerate(labels, 1)))
    return house


def write_uk_dale(watts: pl.DataFrame, folder: Path) -> Path:
    """With mains.dat at the frame's own step. The television's button is pressed around each use."""
    plugs = watts.drop("time", "mains").columns
    house = _house(folder, ["aggregate", *plugs])
    mains = pl.col("mains").cast(pl.Float64)
    apparent = mains * 1.05 + 40
    _write(watts, house / "channel_1.dat", _SECONDS, apparent.cast(pl.Int64))
    stamp = _SECONDS.cast(pl.String) + ".3"
    _write(watts, house / "mains.dat", stamp, mains, apparent, 243 - mains / 1000, decimals=2)
    for number, plug in enumerate(plugs, 2):
        _write(watts, house / f"channel_{number}.dat", _SECONDS, pl.col(plug).cast(pl.Int64))
        if plug == "television":
            is_on = (pl.col(plug) > 5).cast(pl.Int8)
            presses = watts.filter(is_on.diff() != 0)
            _write(presses, house / f"channel_{number}_button_press.dat", _SECONDS, is_on)
    return house


def write_redd(watts: pl.DataFrame, folder: Path) -> Path:
    """The mains is split between two legs. The names stay the frame's."""
    plugs = watts.drop("time", "mains").columns
    house = _house(folder, ["mains", "mains", *plugs])
    leg = pl.col("mains") // 3
    for number, column in enumerate([leg, pl.col("mains") - leg, *map(pl.col, plugs)], 1):
        _write(watts, house / f"channel_{number}.dat", _SECONDS, column.cast(pl.Float64), decimals=2)
    return house
