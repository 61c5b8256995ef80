"""What the monitor asks of the process that reads a file, and what comes back. None of it is a pickle."""

from collections.abc import Iterator, Mapping
from io import BufferedIOBase
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from upandabout.model.settings import Settings
from upandabout.service.reports import LAYOUT, Reports


class Request(BaseModel):
    file: Path
    home: str | None
    settings: Settings


class Summary(BaseModel):
    """The answer's first line. Slices follow it, newest first."""

    refusal: str | None = None
    intervals: dict[str, int | None] = {}
    """As `Channel.interval_s`, by channel."""
    first: int = 0
    last: int = 0
    notes: tuple[str, ...] = ()


class _Sizes(BaseModel):
    rows: dict[str, int]


def write_line(out: BufferedIOBase, line: BaseModel) -> None:
    out.write(line.model_dump_json().encode() + b"\n")


def write_slice(out: BufferedIOBase, by_channel: Mapping[str, Reports]) -> None:
    write_line(out, _Sizes(rows={name: len(reports) for name, reports in by_channel.items()}))
    for reports in by_channel.values():
        out.write(reports.tobytes())


def slices_in(answer: BufferedIOBase) -> Iterator[dict[str, Reports]]:
    while line := answer.readline():
        sizes = _Sizes.model_validate_json(line).rows
        yield {
            name: np.frombuffer(answer.read(rows * LAYOUT.itemsize), LAYOUT) for name, rows in sizes.items()
        }
