"""The Household Electricity Survey: rows of interval, household, appliance, date, value and time."""

import codecs
import re
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from upandabout.model.arrays import no_times
from upandabout.model.clock import MINUTE
from upandabout.model.readings import MAINS, Series
from upandabout.model.settings import Settings
from upandabout.readers.feeds.series import tidy_series
from upandabout.readers.files import file_head
from upandabout.readers.formats.hes_appliances import CALCULATED, MAINS_CODES, THERMOMETERS, appliance_name
from upandabout.readers.formats.hes_rows import Households, Layout
from upandabout.readers.parts import Feed, Log, Part, Progress, Source
from upandabout.readers.paths import is_folder, is_text_table
from upandabout.readers.refusals import refusal

_FINE, _COARSE = 2 * MINUTE, 10 * MINUTE
_SECONDS_OF_INTERVAL = {1: _FINE, 2: _FINE, 3: _COARSE}
_TENTH = 0.1
"""Of a watt-hour, or of a degree."""
_MOST_TITLE_LINES = 50
_ROW = re.compile(
    rb"\d(?:\.0+)?([,;\t|])\d{6}(?:\.0+)?\1\d{1,4}(?:\.0+)?\1"
    rb"\w[-/.\w]{3,15}\d\1[-+\w.,/#]*\1\d\d?:\d\d[:\dAPMapm]*\1*"
)
"""Without its spaces and quotation marks."""
_TIME_OF_DAY = re.compile(rb"\d:\d\d")


def sources(file: Path, head: bytes) -> list[Source] | None:
    if not (layout := _layout(head)):
        return None
    households = Households(file, layout)
    return [Source(partial(_read, households, number), str(number), "Europe/London") for number in households]


def folder_sources(folder: Path, entries: list[Path]) -> list[Source] | None:
    """The download has its readings in folders of their own, beside survey tables that are not readings."""
    inner = [file for entry in entries if _is_folder_of_readings(entry) for file in sorted(entry.iterdir())]
    found = []
    for file in (*entries, *inner):
        if _is_called_readings(file):
            if not (own := sources(file, file_head(file))):
                raise refusal(file, "does not start with HES's six columns; copy it again, or move it away")
            found += own
    if found:
        for file in filter(is_text_table, entries):
            found += [] if _is_called_readings(file) else sources(file, file_head(file)) or []
    return found or None


def _is_folder_of_readings(path: Path) -> bool:
    return path.name.lower().startswith("agd") and is_folder(path)


def _is_called_readings(file: Path) -> bool:
    return file.name.lower().startswith("appliance_group_data") and is_text_table(file)


def _layout(head: bytes) -> Layout | None:
    """Only the shape of its rows gives a file away, as most copies have no header."""
    line_end = b"\n" if b"\n" in head else b"\r"
    text = head.removeprefix(codecs.BOM_UTF8)
    lines = text.split(line_end, _MOST_TITLE_LINES)[:_MOST_TITLE_LINES]
    rows = (_ROW.fullmatch(line.translate(None, b' "\r')) for line in lines)
    first, separator = next(((number, row[1]) for number, row in enumerate(rows) if row), (0, b""))
    if not separator:
        return None

    def is_full(line: bytes) -> bool:
        return len(list(filter(bytes.strip, line.split(separator)))) > 3

    # Faulty rows before the first sound one are rows all the same, and are refused with their lines.
    first = next(
        n for n, line in enumerate(lines) if n == first or (is_full(line) and _TIME_OF_DAY.search(line))
    )
    header = next(filter(is_full, reversed(lines[:first])), b"")
    if header and b"interval" not in header.lower():
        return None
    offset = len(head) - len(text) + sum(len(line) + 1 for line in lines[:first])
    return Layout(separator.decode(), line_end, header, offset, first)


def _read(households: Households, household: int, settings: Settings, progress: Progress) -> Part:
    part = Part(str(households.file), "HES", "UTC, as others read HES", is_surely_one_home=True)
    part.log.notes.append("HES gives no time zone; its stamps were read as UTC.")
    days, seconds = households.clock(settings)
    by_code: dict[int, list[Feed]] = defaultdict(list)
    for code, interval, rows in households.rows(household):
        name = MAINS if code in MAINS_CODES else appliance_name(code)
        place = f"{households.file}, household {household}, appliance {code}"
        times, step = days[rows.dates] + seconds[rows.times], _SECONDS_OF_INTERVAL.get(interval, 0)
        feed = Feed(name, place, times, rows.values, "energy", _TENTH, step, is_surely_per_interval=step > 0)
        by_code[code].append(feed)
    progress(0.5)
    circuits = [_finest(by_code.pop(code), part.log) for code in MAINS_CODES if code in by_code]
    if circuits:
        part.feeds += _summed(circuits[0], circuits[1], part.log) if len(circuits) > 1 else circuits[0]
    for code, feeds in by_code.items():
        if code in THERMOMETERS:
            _set_temperatures_aside(THERMOMETERS[code], feeds, part.log)
        elif code in CALCULATED:
            part.log.leave_out(CALCULATED[code], "worked out, not measured", sum(len(f.times) for f in feeds))
        else:
            part.feeds += _finest(feeds, part.log)
    return part


def _set_temperatures_aside(name: str, feeds: list[Feed], log: Log) -> None:
    tenths = np.concatenate([feed.values for feed in feeds])
    known = tenths[np.isfinite(tenths)].astype(float) * _TENTH
    ends = dict.fromkeys(f"{end:.1f}" for end in (known.min(), known.max())) if len(known) else {}
    log.leave_out(name, f"a temperature, {' to '.join(ends)} °C" if ends else "a temperature", len(tenths))


def _finest(feeds: list[Feed], log: Log) -> list[Feed]:
    """Without the 10-minute rows that 2-minute ones cover, which would put a false step into each."""
    fine = [feed.times[~np.isnan(feed.values)] for feed in feeds if feed.interval_s == _FINE]
    if len(fine) in (0, len(feeds)):
        return feeds
    covered, kept = np.sort(np.concatenate(fine)), []
    for feed in feeds:
        if feed.interval_s == _COARSE:
            alone = covered.searchsorted(feed.times) == covered.searchsorted(feed.times + _COARSE)
            log.leave_out(feed.name, "also given every 2 minutes", int(np.sum(~alone)))
            feed = replace(feed, times=feed.times[alone], values=feed.values[alone])
        kept.append(feed)
    return kept


def _summed(first: list[Feed], second: list[Feed], log: Log) -> list[Feed]:
    """Only where both circuits were seen: one alone would look like a fall in power."""
    totals, alone = [], 0
    for step in sorted({feed.interval_s for feed in first + second}):
        one, other = (_at_step(circuit, step) for circuit in (first, second))
        times, here, there = np.intersect1d(one.times, other.times, assume_unique=True, return_indices=True)
        alone += len(one.times) + len(other.times) - 2 * len(times)
        totals.append(
            replace(
                first[0],
                times=times,
                values=one.watts[here] + other.watts[there],
                interval_s=step,
                is_surely_per_interval=step > 0,
            )
        )
    log.leave_out(MAINS, "only one of its two circuits was seen", alone)
    log.notes.append("The whole house is the sum of its two mains circuits, wherever both have a reading.")
    return totals


def _at_step(feeds: list[Feed], step: int) -> Series:
    alike = [feed for feed in feeds if feed.interval_s == step]
    times = np.concatenate([no_times(), *(feed.times for feed in alike)])
    return tidy_series(times, np.concatenate([np.empty(0, np.float32), *(feed.values for feed in alike)]))
