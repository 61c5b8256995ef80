"""Helpers for stating what a reader should return."""

import datetime as dt

T = 1_768_462_200
"""2026-01-15T07:30:00Z"""


def at(stamp):
    return int(dt.datetime.fromisoformat(stamp).timestamp())


def power(recording):
    """Each channel's (time, watts) pairs."""
    return {
        name: list(zip(series.times.tolist(), series.watts.tolist(), strict=True))
        for name, series in recording.readings.power.items()
    }


def switch_ons(recording):
    return {name: times.tolist() for name, times in recording.readings.switch_ons.items()}
