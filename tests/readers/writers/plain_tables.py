"""A home's watts as plain tables and spreadsheets."""

from pathlib import Path

import polars as pl

ZONE = "Europe/London"
_UTC_STAMP = "%Y-%m-%dT%H:%M:%SZ"


def half_hours(watts: pl.DataFrame) -> pl.DataFrame:
    """The `start` and `end` of each half hour, in UTC, and the `kwh` that a meter would record."""
    return (
        watts.group_by(start=pl.col("time").dt.truncate("30m"))
        .agg(kwh=(pl.col("mains").mean() / 2000).round(3))
        .sort("start")
        .with_columns(end=pl.col("start") + pl.duration(minutes=30))
    )


def on_the_wall(name: str) -> pl.Expr:
    return pl.col(name).dt.convert_time_zone(ZONE).dt.replace_time_zone(None)


def write_plain_wide(watts: pl.DataFrame, folder: Path) -> Path:
    watts.write_csv(path := folder / "wide.csv", datetime_format=_UTC_STAMP)
    return path


def write_plain_long(watts: pl.DataFrame, folder: Path) -> Path:
    rows = watts.unpivot(index="time", variable_name="channel", value_name="watts")
    rows.sort("time", maintain_order=True).write_csv(path := folder / "long.csv", datetime_format=_UTC_STAMP)
    return path


def write_parquet(watts: pl.DataFrame, folder: Path) -> Path:
    watts.write_parquet(path := folder / "wide.parquet")
    return path


def write_excel_csv(watts: pl.DataFrame, folder: Path) -> Path:
    """As a German Excel saves it."""
    rows = watts.select(on_the_wall("time").alias("Zeitstempel"), pl.exclude("time").cast(pl.Float64))
    rows.write_csv(
        path := folder / "excel.csv",
        include_bom=True,
        separator=";",
        line_terminator="\r\n",
        decimal_comma=True,
        float_precision=1,
        datetime_format="%d.%m.%Y %H:%M:%S",
    )
    return path


def write_xlsx(watts: pl.DataFrame, folder: Path) -> Path:
    """Date cells on the home's clock, under a title. A sheet has room for a million rows."""
    import xlsxwriter

    days = on_the_wall("time").dt.epoch("ms") / 86_400_000 + 25_569
    rows = watts.select(days, pl.exclude("time"))
    with xlsxwriter.Workbook(path := folder / "sheet.xlsx", {"constant_memory": True}) as book:
        stamp = book.add_format({"num_format": "dd/mm/yyyy hh:mm:ss"})
        for piece in rows.iter_slices(1_000_000):
            sheet = book.add_worksheet()
            sheet.set_column(0, 0, 20, stamp)
            sheet.write(0, 0, "Plugs")
            sheet.write_row(2, 0, rows.columns)
            for number, row in enumerate(piece.iter_rows(), 3):
                for column, value in enumerate(row):
                    sheet.write_number(number, column, value)
    return path


def write_kwh_table(watts: pl.DataFrame, folder: Path) -> Path:
    rows = half_hours(watts).select(on_the_wall("start").alias("Time"), pl.col("kwh").alias("Usage (kWh)"))
    rows.write_csv(path := folder / "usage.csv", datetime_format="%Y-%m-%d %H:%M")
    return path


def write_register_table(watts: pl.DataFrame, folder: Path) -> Path:
    used = half_hours(watts)
    totals = pl.concat([pl.Series([0.0]), used["kwh"]]).cum_sum() + 5120
    rows = pl.DataFrame({"time": pl.concat([used["start"][:1], used["end"]]), "Meter reading (kWh)": totals})
    rows.write_csv(path := folder / "register.csv", datetime_format=_UTC_STAMP, float_precision=3)
    return path
