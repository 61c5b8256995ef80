"""A home's mains as the half-hourly files of Octopus, n3rgy and Low Carbon London."""

from pathlib import Path

import polars as pl
from readers.writers.plain_tables import ZONE, half_hours

_HOME = "MAC009901"
_LONDON_STAMP = pl.col("end").dt.strftime("%Y-%m-%d %H:%M:%S.0000000")


def _write(path: Path, header: str, lines: pl.DataFrame, line_end: str = "\n") -> Path:
    text = lines.write_csv(include_header=False, quote_style="never", line_terminator=line_end)
    path.write_bytes(f"{header}{line_end}{text}".encode())
    return path


def write_octopus(watts: pl.DataFrame, folder: Path) -> Path:
    start, end = (
        pl.col(name).dt.convert_time_zone(ZONE).dt.strftime("%Y-%m-%dT%H:%M:%S%:z")
        for name in ("start", "end")
    )
    kwh = pl.col("kwh").cast(pl.Decimal(12, 6))
    lines = half_hours(watts).select(
        pl.format("{}, {}, 1.05, {}, {}", kwh, (pl.col("kwh") * 24.9).round(2), start, end)
    )
    header = "Consumption (kwh), Estimated Cost Inc. Tax (p), Standing Charge Inc. Tax (p), Start, End"
    return _write(folder / "consumption.csv", header, lines)


def write_n3rgy(watts: pl.DataFrame, folder: Path) -> Path:
    lines = half_hours(watts).select(pl.col("end").dt.strftime("%Y-%m-%d %H:%M"), "kwh")
    return _write(folder / "n3rgy.csv", "timestamp (UTC),energyConsumption (kWh)", lines)


def write_london_datastore(watts: pl.DataFrame, folder: Path) -> Path:
    lines = half_hours(watts).select(pl.format(f"{_HOME},Std,{{}}, {{}} ", _LONDON_STAMP, "kwh"))
    header = "LCLid,stdorToU,DateTime,KWH/hh (per half hour) "
    return _write(folder / "LCL-June2015v2_0.csv", header, lines, "\r\n")


def write_london_kaggle(watts: pl.DataFrame, folder: Path) -> Path:
    lines = half_hours(watts).select(pl.format(f"{_HOME},{{}}, {{}} ", _LONDON_STAMP, "kwh"))
    return _write(folder / "block_0.csv", "LCLid,tstp,energy(kWh/hh)", lines)


def write_london_blocks(watts: pl.DataFrame, folder: Path) -> Path:
    """The rows of Kaggle's long layout, turned so that each day's stamps lie side by side."""
    end = pl.col("end").dt
    slots = [f"hh_{number}" for number in range(48)]
    rows = half_hours(watts).select(
        "kwh",
        LCLid=pl.lit(_HOME),
        day=end.date(),
        slot=pl.format("hh_{}", end.hour() * 2 + end.minute() // 30),
    )
    days = rows.pivot("slot", index=["LCLid", "day"], values="kwh").select("LCLid", "day", *slots)
    days.write_csv(path := folder / "block_1.csv")
    return path
