"""SynD: `appliance_labels.yml`, and an `N.csv` of times and watts for each meter, five times a second."""

import re
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from upandabout.model.arrays import Ints
from upandabout.model.clock import HOUR
from upandabout.model.errors import InputError
from upandabout.model.readings import MAINS, Series
from upandabout.model.settings import Settings
from upandabout.readers.feeds.strays import EARLIEST, LATEST
from upandabout.readers.files import file_head
from upandabout.readers.formats.numbered_files import (
    distinct_names,
    file_called,
    files_by_number,
    labels_for,
    labels_text,
)
from upandabout.readers.formats.row_files import RowFiles, RowLayout
from upandabout.readers.names import channel_name
from upandabout.readers.parts import Feed, LargeFeed, Log, Part, Progress, Source
from upandabout.readers.paths import is_file
from upandabout.readers.refusals import refusal, require_channels_within_limit
from upandabout.readers.tables.table import Table

_ZONE = "Europe/Vienna"
_LABELS = "appliance_labels.yml"
_OUR_NAMES = {"aggregate": MAINS, "watercooker": "kettle"}
_FIRST_ROW = re.compile(rb"\W*\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)?\t[^\t\n]*(\n|$)")
_SPELLINGS = ("%Y-%m-%d %H:%M:%S.%3f", "%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M:%S%.f")
"""Polars parses the first two far faster than the last, which fits any."""


def _milliseconds(table: Table, column: pl.Series) -> Ints:
    """On the clock in the file."""
    for spelling in _SPELLINGS:
        parse = partial(_parsed, spelling=spelling)
        if not parse(column[:1]).has_nulls() and not (stamps := parse(column)).has_nulls():
            return stamps.to_physical().to_numpy()
    stamps = _parsed(column.str.strip_chars(), _SPELLINGS[-1])
    table.reject(stamps.is_null(), column, "is not a time such as 2019-10-02 07:30:00.200; correct it")
    return stamps.to_physical().to_numpy()


def _parsed(column: pl.Series, spelling: str) -> pl.Series:
    return column.str.to_datetime(spelling, time_unit="ms", strict=False, cache=False)


_ROWS = RowLayout(
    "\t", pl.String, 0, r"^(\S+ \S+:\d\d(?:\.\d+)?)(?:\s+(\S+))?$", "a time and watts", _milliseconds, 1000
)


def sources(folder: Path, entries: list[Path]) -> list[Source] | None:
    numbered = [entry for entry in entries if files_by_number("#.csv", [entry]) and is_file(entry)]
    labels = file_called(_LABELS, entries)
    if not numbered or not (labels or _FIRST_ROW.match(_head_if_sound(numbered[0]))):
        return None
    return [Source(partial(_read, folder, files_by_number("#.csv", numbered), labels), timezone=_ZONE)]


def lone_file(file: Path, head: bytes) -> list[Source] | None:
    """One meter, named by the labels beside it."""
    if not (files := files_by_number("#.csv", [file])) or not _FIRST_ROW.match(head):
        return None
    return [Source(partial(_read, file, files, file_called(_LABELS, file.parent.iterdir())), timezone=_ZONE)]


def _head_if_sound(file: Path) -> bytes:
    try:
        return file_head(file)
    except (InputError, OSError):  # Refused later, as a file of its own.
        return b""


def _read(
    place: Path, files: dict[int, Path], labels_file: Path | None, settings: Settings, progress: Progress
) -> Part:
    require_channels_within_limit(place, len(files))
    if labels_file is None:
        missing = next(iter(files.values())).with_name(_LABELS)
        raise refusal(missing, "is missing; add it, with a line such as 'kettle: 22' for each N.csv")
    listed, log = _labels_in(labels_file), Log()
    if place in files.values():
        listed = {number: listed[number] for number in listed.keys() & files}
    rows = RowFiles(place, files.values(), progress, log)

    def load(name: str, file: Path) -> Feed:
        series = _in_utc(name, rows.thinned(file, _ROWS), log)
        return Feed(name, str(file), series.times, series.watts)

    numbers = distinct_names(labels_for(files, listed, _LABELS, log))
    feeds = [LargeFeed(name, partial(load, name, files[number])) for name, number in numbers.items()]
    return Part(
        str(place),
        "SynD",
        f"{_ZONE} clock time, with no hour repeated",
        [*feeds],
        log=log,
        is_surely_one_home=True,
    )


def _labels_in(file: Path) -> dict[int, str]:
    """Pairs either way round, in YAML or as a Python dictionary: no description says which it is."""
    labels: dict[int, str] = {}
    for entry in re.split(r"[\n,{}]", re.sub("#.*", "", labels_text(file))):
        pair = [side.strip().lstrip("- ").strip("'\"") for side in entry.split(":")]
        for number, label in (pair, pair[::-1]) if len(pair) == 2 else ():
            if (match := re.fullmatch(r"(\d{1,9})(\.csv)?", number)) and re.search(r"[^\W\d]", label):
                name = _OUR_NAMES.get(channel_name(label), channel_name(label))
                if labels.setdefault(int(match[1]), name) != name:
                    raise refusal(file, f"gives {match[1]}.csv two names; remove one")
                break
    if not labels:
        raise refusal(file, "names no file; add a line such as 'kettle: 22' for each N.csv")
    return labels


def _in_utc(name: str, series: Series, log: Log) -> Series:
    """The simulated resident keeps to the stamps, which run on through both changes of the clocks."""
    if not len(series.times):
        return series
    hours = series.times.clip(EARLIEST, LATEST) // HOUR * HOUR
    firsts = np.flatnonzero(np.diff(hours, prepend=0))
    counts, wall = np.diff(firsts, append=len(hours)), pl.Series(hours[firsts] * 1000).cast(pl.Datetime("ms"))
    utc = wall.dt.replace_time_zone(_ZONE, ambiguous="earliest", non_existent="null").dt.epoch("s")
    times = series.times + np.repeat(utc.fill_null(0).to_numpy() - hours[firsts], counts)
    if not utc.has_nulls():
        return Series(times, series.watts)
    real = np.repeat(utc.is_not_null().to_numpy(), counts)
    log.leave_out(name, "in the hour that the clocks skip", int(np.count_nonzero(~real)))
    log.notes.append(f"Set aside the rows in the hour that the clocks of {_ZONE} skip in spring.")
    return Series(times[real], series.watts[real])
