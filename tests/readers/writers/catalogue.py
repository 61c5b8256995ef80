"""Every format's writer, and how much of a home the format can hold."""

import datetime as dt
from collections.abc import Callable
from typing import NamedTuple

import polars as pl
from readers.writers import (
    dat_folder,
    green_button,
    hes,
    home_assistant,
    nilmtk,
    plain_tables,
    refit,
    smart_meters,
    synd,
)

from upandabout.study.simulate import Plan, simulate_home

PLUGS = ("kettle", "microwave", "toaster", "washing_machine", "television", "fridge")
HALF_HOUR = 1800


class Format(NamedTuple):
    write: Callable
    means_of: int = 0
    """Seconds, if it holds only means. A half-hourly format holds only the mains."""
    least_watts: float = 2
    """What the last digit of a mean is worth."""


FORMATS = {
    "plain, wide": Format(plain_tables.write_plain_wide),
    "plain, long": Format(plain_tables.write_plain_long),
    "Parquet": Format(plain_tables.write_parquet),
    "German Excel CSV": Format(plain_tables.write_excel_csv),
    "xlsx": Format(plain_tables.write_xlsx),
    "Home Assistant history": Format(home_assistant.write_history_csv),
    "Home Assistant recorder": Format(home_assistant.write_recorder),
    "UK-DALE": Format(dat_folder.write_uk_dale),
    "REDD": Format(dat_folder.write_redd),
    "SynD": Format(synd.write_synd),
    "REFIT, clean": Format(refit.write_refit_clean),
    "REFIT, raw": Format(refit.write_refit_raw),
    "NILMTK": Format(nilmtk.write_nilmtk),
    "HES": Format(hes.write_hes, 120, 3),
    "kWh table": Format(plain_tables.write_kwh_table, HALF_HOUR),
    "register table": Format(plain_tables.write_register_table, HALF_HOUR),
    "Octopus": Format(smart_meters.write_octopus, HALF_HOUR),
    "n3rgy": Format(smart_meters.write_n3rgy, HALF_HOUR),
    "London, Datastore": Format(smart_meters.write_london_datastore, HALF_HOUR),
    "London, Kaggle": Format(smart_meters.write_london_kaggle, HALF_HOUR),
    "London, Kaggle blocks": Format(smart_meters.write_london_blocks, HALF_HOUR),
    "Green Button": Format(green_button.write_green_button, HALF_HOUR, 0.002),
}


def simulated_watts(days: int, first_day: dt.date, step_s: int, seed: int, **plan) -> pl.DataFrame:
    plan = Plan(
        "steady",
        days,
        first_day,
        form="mains",
        plugs=PLUGS,
        step_s=step_s,
        seed=seed,
        holidays=0,
        outages=0,
        **plan,
    )
    watts = simulate_home(plan).readings
    return watts.select("time", pl.col("mains", *PLUGS).forward_fill().round().cast(pl.Int64))
