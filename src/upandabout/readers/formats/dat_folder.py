"""UK-DALE and REDD folders: `labels.dat`, and a `channel_N.dat` of times and watts for each meter."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import partial, reduce
from pathlib import Path

import numpy as np
import polars as pl

from upandabout.model.arrays import no_times
from upandabout.model.readings import MAINS, Series
from upandabout.model.settings import Settings
from upandabout.readers.feeds.series import tidy_series
from upandabout.readers.files import file_content
from upandabout.readers.names import channel_name
from upandabout.readers.parts import EPOCH_CLOCK, Feed, Log, Part, Progress, Source
from upandabout.readers.refusals import quoted, refusal, require_channels_within_limit
from upandabout.readers.tables.csv_text import decoded
from upandabout.readers.tables.numbers import read_numbers
from upandabout.readers.tables.table import POLARS_FAILURES, Table, as_text
from upandabout.readers.tables.times import epoch_seconds

_CHANNEL_FILE = re.compile(r"channel_(\d+)\.dat")
_SITE_METER = "aggregate"
_LEGS_APART_S = 5
_NOTHING = Series(no_times(), np.empty(0, np.float32))


def channel_files(files: Iterable[Path]) -> dict[int, Path]:
    """By number. Button presses and `mains.dat` are not among them."""
    numbered = ((_CHANNEL_FILE.fullmatch(file.name), file) for file in files)
    return dict(sorted((int(match[1]), file) for match, file in numbered if match))


def sources(folder: Path, entries: list[Path]) -> list[Source] | None:
    files = channel_files(entries)
    return [Source(partial(_read, folder, files))] if files else None


def refuse_lone_file(file: Path, head: bytes) -> None:
    if channel_files([file]) or file.name == "labels.dat":
        raise refusal(file, "is one file of a UK-DALE or REDD home; give its folder instead")


def _read(folder: Path, files: dict[int, Path], settings: Settings, progress: Progress) -> Part:
    require_channels_within_limit(folder, len(files))
    labels = _read_labels(folder / "labels.dat")
    notes = []
    if unlabelled := [files[number].name for number in files if number not in labels]:
        notes.append(f"Named after their files, as labels.dat omits them: {', '.join(unlabelled)}.")
    if missing := [label for number, label in labels.items() if number not in files]:
        notes.append(f"In labels.dat, but with no file: {', '.join(missing)}.")
    labels = {number: labels.get(number, file.stem) for number, file in files.items()}

    # REDD's `mains` are the two legs of one supply; each of UK-DALE's site meters sees the whole house.
    legs = [number for number, label in labels.items() if label == MAINS]
    site_meters = [number for number, label in labels.items() if label == _SITE_METER]
    whole_house = site_meters[:1] or legs
    if spare := [files[number].name for number in site_meters + legs if number not in whole_house]:
        notes.append(f"Not read, as another meter already gives the whole house: {', '.join(spare)}.")
    plugs = _distinct({number: label for number, label in labels.items() if number not in legs + site_meters})

    def read(number: int) -> Series:
        series = _read_channel(files[number])
        progress(list(files).index(number) / len(files))
        return series

    power = {MAINS: reduce(_sum_of_legs, map(read, whole_house))} if whole_house else {}
    power |= {name: read(number) for name, number in plugs.items()}
    feeds = [Feed(name, str(folder), series.times, series.watts) for name, series in power.items()]
    return Part(str(folder), "UK-DALE or REDD", EPOCH_CLOCK, [*feeds], log=Log(notes))


def _read_labels(file: Path) -> dict[int, str]:
    if not file.exists():
        raise refusal(file, "is missing; add it, with a line such as '2 kettle' for each channel_N.dat")
    labels: dict[int, str] = {}
    for number, line in enumerate(decoded(str(file), file_content(file)).splitlines(), 1):
        match = re.fullmatch(r"\s*(\d{1,9})\s+(\S.*)", line)
        if match and int(match[1]) not in labels and (name := channel_name(match[2])):
            labels[int(match[1])] = name
        elif line.strip():
            raise refusal(
                f"{file}, line {number}",
                f"{quoted(line)} is not a new number and a name; write '2 kettle', say",
            )
    if not labels:
        raise refusal(file, "is empty; add a line such as '2 kettle' for each channel_N.dat")
    return labels


def _distinct(labels: dict[int, str]) -> dict[str, int]:
    """A repeated label gains its channel's number."""
    counts = Counter(labels.values())
    numbers: dict[str, int] = {}
    for number, label in labels.items():
        name = label
        while name in numbers or counts[name] > (name == label):
            name = f"{name}_{number}"
        numbers[name] = number
    return numbers


def _sum_of_legs(one: Series, other: Series) -> Series:
    """Only where both were seen: one leg alone would look like a fall in power."""
    if not len(other.times):
        return _NOTHING
    latest = np.searchsorted(other.times, one.times, side="right") - 1
    both = (latest >= 0) & (one.times - other.times[latest] <= _LEGS_APART_S)
    return Series(one.times[both], one.watts[both] + other.watts[latest[both]])


def _read_channel(file: Path) -> Series:
    table = _clean_table(file) or _messy_table(file)
    time, watts = table.columns
    return tidy_series(epoch_seconds(table, time), *read_numbers(table, [watts])) if len(time) else _NOTHING


def _clean_table(file: Path) -> Table | None:
    with file.open("rb") as handle, suppress(*POLARS_FAILURES):
        schema = {"time": pl.UInt32, "watts": pl.Float32}  # Narrow, to save memory until it is copied.
        time, watts = pl.read_csv(handle, has_header=False, separator=" ", quote_char=None, schema=schema)
        table = Table(str(file), [time, watts], first_line=1)
        if not time.has_nulls() and not watts.has_nulls():
            return table
        if time.is_null().equals(watts.is_null()):  # Only empty lines.
            return table.without(time.is_null())
    return None


def _messy_table(file: Path) -> Table:
    lines = as_text(pl.Series([decoded(str(file), file_content(file))]).str.split("\n").explode())
    table = Table(str(file), [lines], first_line=1).without(lines.is_null())
    (lines,) = table.columns
    table.reject(
        ~lines.str.contains(r"^\S+\s+\S+$"),
        lines,
        "is not a time and watts; if the file was cut short, copy it again or remove the line",
    )
    cells = [lines.str.extract(r"^(\S+)").alias("time"), lines.str.extract(r"(\S+)$").alias("watts")]
    return Table(table.source, cells, table.first_line, original_rows=table.original_rows)
