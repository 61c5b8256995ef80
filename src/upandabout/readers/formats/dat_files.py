"""The files of a UK-DALE or REDD home, and what their lines hold."""

import datetime as dt
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from upandabout.model.arrays import Ints
from upandabout.model.readings import MAINS
from upandabout.readers.files import file_head
from upandabout.readers.formats.numbered_files import file_called, files_by_number, labels_text
from upandabout.readers.formats.row_files import RowLayout
from upandabout.readers.names import channel_name
from upandabout.readers.refusals import quoted, refusal
from upandabout.readers.tables.epochs import epoch_seconds
from upandabout.readers.tables.table import Table

SITE_METER = "aggregate"
_REDD_SPELLINGS = {"dishwaser": "dishwasher", "furance": "furnace"}
_LAST_SECOND = 2**32


def _seconds(table: Table, column: pl.Series) -> Ints:
    return column.to_numpy() if column.dtype == pl.UInt32 else epoch_seconds(table, column)


def _milliseconds(table: Table, column: pl.Series) -> Ints:
    seconds = column.cast(pl.Float64, strict=False)
    values = seconds.to_numpy()
    if not 0 <= values.min() <= values.max() < _LAST_SECOND:
        faulty = ~seconds.is_between(0, _LAST_SECOND, "left").fill_null(False)
        table.reject(faulty, column, "is not seconds since 1970; correct it, or remove the row")
    return np.asarray(values * 1000).astype(np.int64)


CHANNEL_ROWS = RowLayout(" ", pl.UInt32, 0, r"^(\S+)\s+(\S+)$", "a time and watts", _seconds)
BUTTON_ROWS = RowLayout(" ", pl.UInt32, 0, r"^(\S+)\s+(\S+)$", "a time and 0 or 1", _seconds)
MAINS_ROWS = RowLayout(
    " ", pl.Float64, 2, r"^(\S+)\s+(\S+)\s+\S+\s+\S+$", "a time, watts, VA and volts", _milliseconds, 1000
)


class DataSet(NamedTuple):
    name: str
    timezone: str
    years: range


UK_DALE = DataSet("UK-DALE", "Europe/London", range(2012, 2018))
REDD = DataSet("REDD", "America/New_York", range(2011, 2012))


class DatFiles(NamedTuple):
    channels: dict[int, Path]
    buttons: dict[int, Path]
    fast_mains: Path | None
    labels: Path | None

    @classmethod
    def among(cls, entries: list[Path]) -> "DatFiles":
        return cls(
            files_by_number("channel_#.dat", entries),
            files_by_number("channel_#_button_press.dat", entries),
            file_called("mains.dat", entries),
            file_called("labels.dat", entries),
        )

    @property
    def of_readings(self) -> list[Path]:
        return [*filter(None, [self.fast_mains]), *self.channels.values()]

    def read_labels(self) -> dict[int, str]:
        if self.labels:
            return _labels_in(self.labels)
        if self.channels:
            raise refusal(
                self.of_readings[0].with_name("labels.dat"),
                "is missing; add it, with a line such as '2 kettle' for each channel_N.dat",
            )
        return {}

    def data_set(self, labels: dict[int, str]) -> DataSet | None:
        """Whose layout it is, if anything tells."""
        if self.fast_mains or self.buttons or SITE_METER in labels.values():
            return UK_DALE
        return REDD if list(labels.values()).count(MAINS) > 1 else None

    def timezone(self, labels: dict[int, str]) -> str | None:
        """Others keep their own homes in these layouts, so the readings must be of the data set's years."""
        stamps = (re.match(rb"\W*(\d{10})\b", file_head(file)) for file in self.of_readings)
        data_set, stamp = self.data_set(labels), next(filter(None, stamps), None)
        if data_set and stamp and dt.datetime.fromtimestamp(int(stamp[1]), dt.UTC).year in data_set.years:
            return data_set.timezone
        return None


def _labels_in(file: Path) -> dict[int, str]:
    labels: dict[int, str] = {}
    for number, line in enumerate(labels_text(file).splitlines(), 1):
        match = re.fullmatch(r"\s*(\d{1,9})\s+(\S.*)", line)
        if match and int(match[1]) not in labels and (name := channel_name(match[2])):
            labels[int(match[1])] = _REDD_SPELLINGS.get(name, name)
        elif line.strip():
            raise refusal(
                f"{file}, line {number}",
                f"{quoted(line)} is not a new number and a name; write '2 kettle', say",
            )
    if not labels:
        raise refusal(file, "is empty; add a line such as '2 kettle' for each channel_N.dat")
    return labels
