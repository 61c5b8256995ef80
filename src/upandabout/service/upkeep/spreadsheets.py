"""CSV in which what users wrote stays text."""

import csv
import io
from collections.abc import Iterable, Sequence

import numpy as np

from upandabout.model.arrays import Floats, Times
from upandabout.report.wording import cell_text


def csv_lines(rows: Iterable[Sequence[object]]) -> bytes:
    """Text is quoted, as a spreadsheet in some countries would otherwise split it at a semicolon."""
    out = io.StringIO()
    cells = ([cell_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(cells)
    return out.getvalue().encode()


def channel_lines(times: Times, channel: str, *columns: Floats) -> bytes:
    """Each line has a time, the channel and the values. NaN is an empty cell."""
    name = csv_lines([[channel]]).decode().rstrip()
    stamps = np.datetime_as_string(times.astype("datetime64[s]"), timezone="UTC").tolist()
    cells = [stamps, [name] * len(times), *map(_numbers, columns)]
    return "".join([f"{','.join(row)}\r\n" for row in zip(*cells, strict=True)]).encode()


def _numbers(values: Floats) -> list[str]:
    distinct, places = np.unique(values, return_inverse=True)
    return list(np.where(np.isnan(distinct), "", distinct.astype(str))[places].tolist())
