"""Stamps without an offset to UTC, through both changes of the clocks."""

from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from upandabout.model.arrays import Flags, Ints
from upandabout.readers.feeds.strays import EARLIEST, LATEST
from upandabout.readers.refusals import refusal
from upandabout.readers.tables.table import Table
from upandabout.readers.tables.time_text import Stamps

_DAY_MS = 86_400_000
_JITTER_MS = 60_000
"""A smaller step backwards is a logger writing rows out of turn, not the clocks going back."""


def wall_clock_to_utc(
    table: Table, column: pl.Series, stamps: Stamps, zone: ZoneInfo, channel_of_row: Ints | None
) -> tuple[Ints, list[str]]:
    """Milliseconds since 1970, and notes on what was assumed."""
    written = stamps.milliseconds
    local = stamps.on_wall_clock & written.is_between(EARLIEST * 1000, LATEST * 1000)
    wall = written.set(~local, None).cast(pl.Datetime("ms"))
    try:
        earlier = wall.dt.replace_time_zone(str(zone), ambiguous="earliest", non_existent="null")
        later = wall.dt.replace_time_zone(str(zone), ambiguous="latest", non_existent="null")
    except pl.exceptions.PolarsError:
        raise refusal(table.source, f"cannot use time zone {zone}; name one such as Europe/London") from None
    table.reject(
        local & earlier.is_null(),
        column,
        f"does not exist in {zone}, as the clocks went forward; "
        "if the stamps are UTC, end them with Z or name the column 'time (UTC)'",
    )
    notes = [f"Times without a UTC offset were read as {zone} clock time."]
    utc = earlier.to_physical().zip_with(local, written).to_numpy(writable=True)
    repeated = (earlier != later).arg_true().to_numpy().astype(np.int64)
    if len(repeated):
        second, is_guess = _second_passes(written.to_numpy(), repeated, channel_of_row)
        utc[second] = later.to_physical().gather(second).to_numpy()
        if is_guess:
            notes.append("Rows are out of order in the hour that repeats in autumn; some may be an hour out.")
    return utc, notes


def _second_passes(wall: Ints, repeated: Ints, channel_of_row: Ints | None) -> tuple[Ints, bool]:
    """The rows written after the clocks went back, and whether the file's order left that in doubt."""
    if np.sign(np.diff(wall)).sum() < 0:
        repeated = repeated[::-1]
    nights = wall[repeated] // _DAY_MS
    second, is_guess = [], False
    for night in np.unique(nights):
        rows = repeated[nights == night]
        in_one_sequence = np.ptp(rows) < len(rows) and len(_steps_back(wall[rows])) == 1
        channels = np.zeros(len(rows)) if channel_of_row is None or in_one_sequence else channel_of_row[rows]
        for channel in np.unique(channels):
            own = rows[channels == channel]
            steps = _steps_back(wall[own])
            second.append(own[steps[0] :] if len(steps) == 1 else own[_is_second_mention(wall[own])])
            is_guess |= len(steps) > 1
    return np.concatenate(second), is_guess


def _steps_back(wall: Ints) -> Ints:
    return np.flatnonzero(np.diff(wall) < -_JITTER_MS) + 1


def _is_second_mention(wall: Ints) -> Flags:
    mentions = pl.DataFrame({"wall": wall}).select(pl.int_range(pl.len()).over("wall"))
    return np.asarray(mentions.to_series().to_numpy() % 2 == 1)
