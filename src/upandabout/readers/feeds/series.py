"""Raw times and values to a `Series`."""

from collections.abc import Sequence

import numpy as np

from upandabout.model.arrays import Floats, Times
from upandabout.model.readings import Series
from upandabout.readers.feeds.grid import regular_interval
from upandabout.readers.refusals import refusal


def is_rising(times: Times) -> bool:
    return bool(np.all(times[1:] > times[:-1]))


def in_order(times: Times) -> Times:
    return times if np.all(times[1:] >= times[:-1]) else np.sort(times, kind="stable")


def tidy_series(times: Times, watts: Floats) -> Series:
    """In order, without NaN, and with the highest reading of each second. Copies only if it must."""
    absent = np.isnan(watts)
    if absent.any():
        present = ~absent
        times, watts = times[present], watts[present]
    if is_rising(times):
        return Series(times, watts)
    if np.any(times[1:] < times[:-1]):
        order = np.argsort(times, kind="stable")
        times, watts = times[order], watts[order]
    is_first = np.concatenate([[True], times[1:] != times[:-1]])
    repeats = np.flatnonzero(~is_first)
    highest = watts[is_first]
    np.maximum.at(highest, repeats - np.arange(1, len(repeats) + 1), watts[repeats])
    return Series(times[is_first], highest)


def merged_series(place: str, pieces: Sequence[Series]) -> Series:
    """One channel's pieces. Means of different intervals become means of the longest."""
    pieces = [piece for piece in pieces if len(piece.times)] or pieces[:1]
    if len(pieces) == 1:
        return pieces[0]
    interval = max(piece.interval_s for piece in pieces)
    if interval:
        model = next(piece for piece in pieces if piece.interval_s == interval)
        pieces = [_coarsened(place, piece, interval, int(model.times[0])) for piece in pieces]
    ordered = sorted((piece for piece in pieces if len(piece.times)), key=lambda piece: int(piece.times[0]))
    done, last = [], ordered[0] if ordered else pieces[0]
    for piece in ordered[1:]:  # Only where they overlap is there anything to sort.
        start = int(last.times.searchsorted(piece.times[0]))
        end = int(piece.times.searchsorted(last.times[-1], "right"))
        both = tidy_series(*_appended([_rows(last, start, None), _rows(piece, 0, end)]))
        done.append(_rows(last, 0, start))
        last = Series(*_appended([both, _rows(piece, end, None)])) if len(both.times) else piece
    return Series(*_appended([*done, last]), interval)


def _rows(series: Series, start: int, end: int | None) -> Series:
    return Series(series.times[start:end], series.watts[start:end])


def _appended(pieces: Sequence[Series]) -> tuple[Times, Floats]:
    return np.concatenate([piece.times for piece in pieces]), np.concatenate(
        [piece.watts for piece in pieces]
    )


def _coarsened(place: str, series: Series, interval: int, on_grid: int) -> Series:
    """Only the intervals that its own fill."""
    own = series.interval_s or regular_interval(series.times)
    if own == interval:
        return series
    if not own or interval % own:
        raise refusal(place, "is given at different steps; keep the readings of one step")
    slots, first, counts = np.unique((series.times - on_grid) // interval, True, return_counts=True)
    whole = counts == interval // own
    means = np.add.reduceat(series.watts, first) / counts
    return Series(slots[whole] * interval + on_grid, means[whole].astype(np.float32), interval)
