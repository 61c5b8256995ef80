"""Tables whose rows repeat heavily."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from upandabout.model.arrays import Flags, Floats, Ints
from upandabout.model.errors import InputError

VAST = 1e150
"""Squares of anything larger overflow."""


def distinct_rows(table: NDArray[Any]) -> tuple[Ints, Ints]:
    """Where each distinct row first stands, in that order; and which of them each row is."""
    if table.dtype == bool:
        table = packed(table)
    table = np.ascontiguousarray(table)
    width = table.shape[1] * table.itemsize
    keys = table.view(np.uint64 if width == 8 else f"V{width}").ravel()
    # Most rows are like the one before, and sorting is the cost.
    changes = np.append(True, keys[1:] != keys[:-1])[: len(keys)]
    _, first, which = np.unique(keys[changes], return_index=True, return_inverse=True)
    order = first.argsort()
    return np.flatnonzero(changes)[first[order]], order.argsort()[which][changes.cumsum() - 1]


def packed(table: Flags) -> NDArray[np.uint8]:
    """Eight columns to a byte, in rows of whole 64-bit words."""
    bits = np.zeros((len(table), table.shape[1] // 64 * 8 + 8), np.uint8)
    bits[:, : -(-table.shape[1] // 8)] = np.packbits(table, axis=1, bitorder="little")
    return bits


def wordwise(operation: Callable[[NDArray[np.uint64]], NDArray[np.uint64]], table: Flags) -> Flags:
    """A bitwise operation down the rows, on 64 columns at once."""
    words = operation(packed(table).view(np.uint64))
    return np.unpackbits(words.view(np.uint8), axis=1, count=table.shape[1], bitorder="little").view(bool)


def as_numbers(table: Flags) -> list[int]:
    """Each row as a set of bits, with the first column lowest."""
    return [int.from_bytes(row, "little") for row in map(bytes, packed(table))]


def places_in(bits: int) -> list[int]:
    places = []
    while bits:
        places.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return places


def as_points(points: ArrayLike, width: int | None = None) -> Floats:
    """`width` is that of the points that were fitted."""
    try:
        table: Floats = np.asarray(points, float) + 0.0  # No negative zero, which has other bytes.
    except (TypeError, ValueError, OverflowError):
        raise InputError("the points are not a table of numbers; give rows of equal length") from None
    if table.ndim != 2 or not table.size:
        raise InputError(f"the points have shape {table.shape}; give a table with rows and columns")
    if width not in (None, table.shape[1]):
        raise InputError(f"the points have {table.shape[1]} columns; give {width}, as those that were fitted")
    if not (usable := (np.abs(table) < VAST).all(axis=1)).all():
        raise InputError(f"point {usable.argmin()} has a missing, infinite or vast value; drop or replace it")
    return table
