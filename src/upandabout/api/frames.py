"""What the API's frames share."""

import polars as pl


def on_clock(zone: str, *columns: str) -> pl.Expr:
    return pl.from_epoch(pl.col(*columns), "s").dt.replace_time_zone("UTC").dt.convert_time_zone(zone)
