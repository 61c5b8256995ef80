"""REFIT: for each house, a table of the whole house's watts and nine numbered plugs'."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from upandabout.model.arrays import Floats, Times
from upandabout.model.clock import DAY, MINUTE, day_number
from upandabout.model.phrases import spoken_list
from upandabout.model.readings import MAINS
from upandabout.model.settings import Settings
from upandabout.readers.files import file_content
from upandabout.readers.formats.refit_clock import Release, true_times
from upandabout.readers.formats.refit_houses import HOUSES, MOVED_PLUGS, SOLAR_HOUSES, plug_name
from upandabout.readers.names import Heading
from upandabout.readers.parts import Feed, Log, Part, Progress, Quantity, Source
from upandabout.readers.tables.columns import sort_columns, split_off_time
from upandabout.readers.tables.csv_text import csv_table
from upandabout.readers.tables.layouts import read_table
from upandabout.readers.tables.numbers import read_numbers
from upandabout.readers.tables.table import Table, TableFormat, bare
from upandabout.readers.tables.times import read_times

_PLUG_OF_COLUMN = {f"appliance{plug}": plug for plug in range(1, 10)}
_HOUSE = re.compile(r"(?:house|refit)[ _-]?(\d{1,3})(?!\d)", re.IGNORECASE)
_RAW = re.compile(r"(?<![a-z])raw(?![a-z])|^raw|part[ _-]?[12](?!\d)", re.IGNORECASE)
_ROW_OF_2015 = re.compile(rb'(?:\xef\xbb\xbf)?"?1[34]\d{8}"?(?:([,;\t])[\w."]*){10}[\r\n]')
_MOST_PLUG_WATTS = 4_000
"""More than the plugs can pass; the cleaners drew the same line."""
_STUCK_AFTER = 10 * MINUTE


def _fits(header: set[str]) -> bool:
    """People keep only the plugs that they need."""
    return {"unix", "aggregate"} <= header and ("time" in header or bool(header & _PLUG_OF_COLUMN.keys()))


def _fits_without_unix(header: set[str]) -> bool:
    """With fewer plugs it may as well be someone's own table, on their own clock."""
    return {"time", "aggregate", *_PLUG_OF_COLUMN} <= header


def _house(file_name: str) -> int | None:
    found = _HOUSE.search(file_name)
    return int(found[1]) if found else None


def _is_called_raw(file_name: str) -> bool:
    return bool(_RAW.search(file_name)) and "clean" not in file_name.lower()


def _home_in_name(file: Path) -> str | None:
    """A house's raw files are one home, and its cleaned file another."""
    house = _house(file.name)
    return None if house is None else f"{'raw_' * _is_called_raw(file.name)}house_{house}"


def _read(table: Table, settings: Settings, part: Part, release: Release | None = None) -> None:
    time, others = split_off_time(table)
    columns = sort_columns(table, others)
    file_name, log = Path(table.source).name, part.log
    house = _house(file_name)
    values = read_numbers(table, [column for _, column in columns.readings])
    release = release or _release(file_name, table, values)
    part.format, part.identity = f"REFIT, {release}", columns.identity
    part.is_surely_one_home = house in HOUSES
    stamps = read_times(table, time, settings, part)
    times, placed = true_times(stamps, release, part)
    rows = slice(None) if placed.all() else np.flatnonzero(placed)
    if np.any(times[rows][1:] < times[rows][:-1]):
        rows = np.flatnonzero(placed)[np.argsort(times[rows], kind="stable")]
    times = times[rows]

    watts, plugs = {}, []
    for (heading, column), own in zip(columns.readings, values, strict=True):
        if heading.is_outgoing:
            columns.set_aside[heading.name] = "energy made or sent out"
            continue
        plug = _PLUG_OF_COLUMN.get(bare(column.name))
        name = plug_name(house, plug) if plug else heading.name
        if name in watts:
            raise table.refusal_of(column, f"is a second column for {name}; keep one, or rename it")
        watts[name] = own[rows]
        plugs += [name] if plug else []
        quantity: Quantity = "energy" if heading.meaning == "energy" else "power"
        part.feeds.append(Feed(name, table.place_of(column), times, watts[name], quantity, heading.scale))
    _blank_what_was_not_measured(times, watts[MAINS], {name: watts[name] for name in plugs}, log)
    _blank_earlier_appliances(house, times, watts, log)
    _note_house(house, plugs, log)
    for name, reason in columns.set_aside.items():
        log.leave_out(name, "a flag; the rows that it marks are kept" if name == "issues" else reason)


def _release(file_name: str, table: Table, values: list[Floats]) -> Release:
    if "clean" in file_name.lower() or any(bare(column.name) == "issues" for column in table.columns):
        return "cleaned"
    return "raw" if _is_called_raw(file_name) or any(np.isnan(own).any() for own in values) else "cleaned"


def _blank_what_was_not_measured(times: Times, mains: Floats, plugs: dict[str, Floats], log: Log) -> None:
    """The first database wrote 0 for a sensor that it could not hear, and so did the cleaners."""
    zeros = silent = np.flatnonzero(mains == 0)
    mains[zeros] = np.nan
    for watts in plugs.values():
        silent = silent[~(watts[silent] > 0)]
    if len(zeros):
        log.notes.append("Where REFIT gives 0 W for the whole house, it counts as unseen.")
    for name, watts in plugs.items():
        watts[silent] = np.nan
        watts[watts > _MOST_PLUG_WATTS] = np.nan
        if _blank_stuck(times, watts, mains):
            log.notes.append(
                f"The plug {name!r} repeated one value above the whole house's for over "
                f"{_STUCK_AFTER // MINUTE} minutes. From then until it changed, it counts as unseen."
            )


def _blank_stuck(times: Times, watts: Floats, mains: Floats) -> bool:
    """`Issues` marks these rows, but also every switch-on that a plug reported before the clamp did."""
    rows = np.flatnonzero(watts > mains)
    begins = (np.diff(rows, prepend=-2) > 1) | (watts[rows] != watts[rows - 1])
    since = times[rows[begins]][np.cumsum(begins) - 1]
    stuck = rows[times[rows] - since > _STUCK_AFTER]
    watts[stuck] = np.nan
    return bool(len(stuck))


def _blank_earlier_appliances(house: int | None, times: Times, watts: dict[str, Floats], log: Log) -> None:
    for (moved_in, name), (earlier, day) in MOVED_PLUGS.items():
        if moved_in == house and name in watts and (rows := times.searchsorted(day_number(day) * DAY)):
            watts[name][:rows] = np.nan
            log.notes.append(f"The plug {name!r} is read from {day} only: it had been on a {earlier}.")


def _note_house(house: int | None, plugs: list[str], log: Log) -> None:
    if house not in HOUSES and plugs:
        log.notes.append(
            "The file's name gives no REFIT house, so its plugs keep their numbers. "
            "To have them named, call it CLEAN_House2.csv or RAW_House2_Part1.csv, say."
        )
    elif unnamed := [name for name in plugs if name.startswith("appliance")]:
        log.notes.append(f"REFIT's READMEs do not agree on what was plugged into {spoken_list(unnamed)}.")
    if house in SOLAR_HOUSES:
        log.notes.append(f"REFIT's house {house} has solar panels, which distort the whole house's watts.")


_HEADINGS = {
    "aggregate": Heading(MAINS, "watts", 1.0),
    **{column: Heading(plug_name(None, plug), "watts", 1.0) for column, plug in _PLUG_OF_COLUMN.items()},
    "issues": Heading("issues", "aside"),
}
FORMAT = TableFormat(
    "REFIT",
    _fits,
    # `Time` only spells `Unix` out, and a spreadsheet drops its seconds.
    _HEADINGS | {"unix": Heading("unix", "time"), "time": Heading("time", "unread")},
    timezone="Europe/London",
    home_in_name=_home_in_name,
    read=_read,
)
WITHOUT_UNIX = replace(FORMAT, fits=_fits_without_unix, headings=_HEADINGS, clock="UTC")


def sources(file: Path, head: bytes) -> list[Source] | None:
    """The release of 2015 has no header, so it takes a REFIT house in the name as well to know it."""
    row, house = _ROW_OF_2015.match(head), _house(file.name)
    if not row or house not in HOUSES:
        return None
    return [Source(partial(_read_headerless, file, row[1].decode()), f"house_{house}_2015", FORMAT.timezone)]


def _read_headerless(file: Path, separator: str, settings: Settings, progress: Progress) -> Part:
    header = separator.join(["Unix", "Aggregate", *map(str.title, _PLUG_OF_COLUMN)])
    content = file_content(file).removeprefix(b"\xef\xbb\xbf")
    line_end = b"\n" if b"\n" in content else b"\r"
    described = replace(FORMAT, read=partial(_read, release="2015"))
    table = csv_table(str(file), header.encode() + line_end + content, [described])
    progress(0.5)
    return read_table(replace(table, first_line=1), settings)
