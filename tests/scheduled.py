"""A home whose every use is written down, so that tests of patterns know the answers."""

import datetime as dt

import numpy as np
import polars as pl
from simulated import at

DAYS = 30
WATTS = {"kettle": 2500, "toaster": 900, "oven": 2000, "iron": 1200, "tv": 90, "lamp": 40, "radio": 60}
HABITS = [
    ("kettle", "07:30", 3),
    ("toaster", "07:35", 4),
    ("radio", "09:00", 40),
    ("kettle", "15:00", 3),
    ("oven", "18:00", 30),
    ("tv", "19:00", 150),
    ("lamp", "20:30", 100),
]


def uses(days=DAYS):
    """Each day's run early or late together, or they would be taken for timers'. Mondays have ironing."""
    shifts = [dt.timedelta(minutes=day * 7 % 31 - 15) for day in range(days)]
    listed = [
        (name, at(day, clock) + shifts[day], minutes)
        for day in range(days)
        for name, clock, minutes in HABITS
    ]
    return listed + [("iron", at(day, "19:20") + shifts[day], 20) for day in range(0, days, 7)]


def without(listed, names, days):
    dates = {at(day).date() for day in days}
    return [use for use in listed if not (use[0] in names and use[1].date() in dates and use[1].hour < 12)]


def watts(listed, days=DAYS):
    start, end = (at(day).astimezone(dt.UTC) for day in (0, days))
    time = pl.datetime_range(start, end, "1m", closed="left", eager=True)
    columns = {name: np.zeros(len(time)) for name in WATTS}
    for name, begins, minutes in listed:
        first = int(begins.timestamp() - start.timestamp()) // 60
        columns[name][first : first + minutes] = WATTS[name]
    steps = np.arange(len(time))
    return pl.DataFrame(
        {"time": time, **columns, "fridge": 80.0 * (steps % 47 < 17), "router": 8.0 + steps % 2}
    )
