"""Green Button XML: an Atom feed of usage points, reading types and blocks of readings."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from upandabout.model.clock import HOUR
from upandabout.model.phrases import spoken_count
from upandabout.model.readings import MAINS
from upandabout.model.settings import Settings
from upandabout.model.spans import Spans
from upandabout.readers.feeds.registers import is_register as looks_like_register
from upandabout.readers.feeds.series import tidy_series
from upandabout.readers.feeds.strays import EARLIEST, LATEST
from upandabout.readers.formats.green_button_links import joined_blocks
from upandabout.readers.formats.green_button_series import Meaning, Numbers, Rows, code_of, meaning_of
from upandabout.readers.formats.green_button_xml import (
    Document,
    Resource,
    is_xml,
    not_green_button,
    require_green_button,
)
from upandabout.readers.parts import EPOCH_CLOCK, Feed, Log, Part, Progress, Quantity, Source
from upandabout.readers.paths import house_in_name
from upandabout.readers.refusals import NotReadingsError, refusal, require_homes_within_limit

MAX_SERIES = 100
"""At one usage point."""
_SERVICES = {1: "gas", 2: "water", 4: "heat"}
_COMMODITIES = {7: "gas", 8: "gas", 9: "water"}
_ESTIMATED = "estimated or edited by the utility"
_USUAL_ROWS, _USUAL_SHARE = 12, 0.25
"""A duration with fewer readings than both is an oddity, as at a change of clocks."""


class _Series(NamedTuple):
    meaning: Meaning
    rows: Rows
    is_register: bool


@dataclass
class _Point:
    address: str
    series: list[_Series] = field(default_factory=list)


def sources(file: Path, head: bytes) -> list[Source] | None:
    if not is_xml(head):
        return None
    require_green_button(file, head)
    document, log = Document(file), Log()
    points = _electricity_points(document, log)
    if not points and log.set_aside:
        others = " and ".join(dict.fromkeys(entry.what for entry in log.set_aside))
        problem = f"has only {others}, and no electricity in watt-hours; download the electricity's readings"
        raise refusal(file, problem, NotReadingsError)
    if not points:
        raise not_green_button(file)
    log.leave_out("billing summaries", "not interval data", document.summaries)
    offsets = {
        code_of(file, own, "tzOffset") for own in document.resources if own.kind == "LocalTimeParameters"
    }
    return [
        Source(partial(_read, file, point, log, offsets - {None}), home)
        for point, home in zip(points, _home_names(file, points), strict=True)
    ]


def _electricity_points(document: Document, log: Log) -> list[_Point]:
    file = document.file
    meanings: dict[int, Meaning] = {}
    blocks: dict[str | int, dict[Meaning, list[tuple[Resource, Resource | None]]]] = {}
    others: Counter[str] = Counter()
    for block, reading_type, point in joined_blocks(document):
        if (key := reading_type.place if reading_type else -1) not in meanings:
            meanings[key] = meaning_of(file, reading_type)
        service = code_of(file, point, "service")
        if service or not meanings[key].flow:
            commodity = _COMMODITIES.get(code_of(file, reading_type, "commodity") or 0, "other quantities")
            others[_SERVICES.get(service or 0, commodity)] += len(block.rows)
            continue
        own = blocks.setdefault((point.links.own or point.place) if point else "", defaultdict(list))
        own[meanings[key]].append((block, reading_type))
        if len(own) > MAX_SERIES:
            raise refusal(file, f"has over {MAX_SERIES} kinds of reading for one meter; download fewer")
    require_homes_within_limit(file, len(blocks))
    for what, rows in others.items():
        log.leave_out(what, "not electricity used", rows)
    numbers = Numbers(document)
    return [
        _Point(
            address if isinstance(address, str) else "",
            [_series(meaning, numbers.rows(pairs)) for meaning, pairs in own.items()],
        )
        for address, own in blocks.items()
    ]


def _series(meaning: Meaning, rows: Rows) -> _Series:
    is_register = meaning.says_register and rows.only_rise()
    return _Series(meaning, rows.as_register() if is_register else rows, is_register)


def _home_names(file: Path, points: list[_Point]) -> list[str | None]:
    """From the links, which outlast a download. Titles are often street addresses."""
    ends = [re.sub(r"[^\w-]", "", point.address.rpartition("/")[2])[-40:].lower() for point in points]
    if len(points) == 1:
        return [house_in_name(file) or (f"usage_point_{ends[0]}" if ends[0] else None)]
    if len(set(ends) - {""}) < len(ends):
        ends = [f"{end}_{number}".lstrip("_") for number, end in enumerate(ends, 1)]
    return [f"usage_point_{end}" for end in ends]


def _read(
    file: Path, point: _Point, of_file: Log, offsets: set[int | None], settings: Settings, progress: Progress
) -> Part:
    part = Part(str(file), "Green Button", EPOCH_CLOCK, log=Log(set_aside=[*of_file.set_aside]))
    log = part.log
    _set_export_aside([series for series in point.series if series.meaning.flow == "export"], log)
    used = [series for series in point.series if series.meaning.flow != "export"]
    if not used:
        raise refusal(file, "has only the energy that was sent out; download what was used")
    pieces = [piece for series in used for piece in _by_duration(series, log)]
    if not pieces:
        raise refusal(file, "has only daily or monthly totals; download readings of an hour or less")
    part.feeds += [_feed(file, series, log) for series in _without_overlap(pieces, log)]
    if estimated := sum(entry.rows or 0 for entry in log.set_aside if entry.reason == _ESTIMATED):
        if not any(np.isfinite(feed.load().values).any() for feed in part.feeds):
            raise refusal(file, "has only estimated readings; download it again once the meter has reported")
        log.notes.append(
            f"Set aside {spoken_count(estimated, 'reading')} that the utility estimated or edited: "
            "an estimate looks like a normal day whatever happened."
        )
    _note_other_zone(offsets, int(pieces[0].rows.starts[0]), settings, log)
    return part


def _set_export_aside(exports: list[_Series], log: Log) -> None:
    if not exports:
        return
    # Daily totals may repeat the intervals beside them.
    finest = _without_overlap([piece for series in exports for piece in _split(series)], Log())
    total = sum(series.rows.kilowatt_hours(series.meaning, series.is_register) for series in finest)
    amount = f"{total:,.3f}".rstrip("0").rstrip(".") + " kWh"
    log.leave_out("export", f"energy sent out, {amount} in all", sum(len(own.rows.starts) for own in exports))
    log.notes.append(f"The home also sent out {amount}, which is kept apart from what it used.")


def _split(series: _Series) -> Iterator[_Series]:
    rows = series.rows.where(np.argsort(series.rows.durations, kind="stable"))
    for own in np.split(np.arange(len(rows.starts)), np.flatnonzero(np.diff(rows.durations)) + 1):
        yield series._replace(rows=rows.where(own))


def _by_duration(series: _Series, log: Log) -> Iterator[_Series]:
    rows = series.rows
    is_short = rows.durations <= HOUR
    durations, places, counts = np.unique(rows.durations, return_inverse=True, return_counts=True)
    is_usual = counts >= min(_USUAL_ROWS, _USUAL_SHARE * is_short.sum())
    is_usual &= (durations == 0) | (HOUR % np.maximum(durations, 1) == 0) | series.is_register
    log.leave_out(MAINS, "a total of more than an hour", int(np.sum(~is_short)))
    log.leave_out(MAINS, "of an odd duration", int(np.sum(is_short & ~is_usual[places])))
    if (wanted := is_short & is_usual[places]).any():
        yield from _split(series._replace(rows=rows.where(wanted)))


def _without_overlap(pieces: list[_Series], log: Log) -> list[_Series]:
    """Where several speak of one time, the one that shows most of a person stands."""

    def rank(series: _Series) -> tuple[bool, bool, int, bool]:
        duration = int(series.rows.durations[0]) or HOUR + 1
        return series.meaning.is_power, series.is_register, duration, series.meaning.flow == "net"

    kept, covered = [], Spans()
    for level in sorted(set(map(rank, pieces)))[:MAX_SERIES]:
        alike = _bands_added([series for series in pieces if rank(series) == level])
        for series in alike:
            starts, ends = series.rows.starts, series.rows.starts + np.maximum(series.rows.durations, 1)
            is_free = covered.ends.searchsorted(starts, "right") == covered.starts.searchsorted(ends)
            log.leave_out(MAINS, "another series gives the same time", int(np.sum(~is_free)))
            if is_free.sum() > series.is_register:
                kept.append(series._replace(rows=series.rows.where(is_free)))
        for series in alike:
            covered |= Spans.of(series.rows.starts, series.rows.starts + series.rows.durations)
    return kept


def _bands_added(alike: list[_Series]) -> list[_Series]:
    """A tariff may have a series for each band, with zeros outside it, and one for their total."""
    bands = [series for series in alike if any(series.meaning.share) and not series.is_register]
    if len(bands) < 2:
        return alike
    starts = np.unique(np.concatenate([series.rows.starts for series in bands]))
    values, is_estimated = np.zeros(len(starts)), np.zeros(len(starts), bool)
    scale = bands[0].meaning.scale
    for meaning, rows, _ in bands:
        places = starts.searchsorted(rows.starts)
        values[places] += rows.values * ((meaning.scale or 1) / (scale or 1))  # A repeated row counts once.
        is_estimated[places] |= rows.is_estimated
    total = Rows(starts, np.full(len(starts), bands[0].rows.durations[0]), values, is_estimated)
    others = [series for series in alike if not any(series.meaning.share)]
    return [*others, bands[0]._replace(rows=total)]


def _feed(file: Path, series: _Series, log: Log) -> Feed:
    meaning, rows, is_register = series
    log.leave_out(MAINS, _ESTIMATED, int(rows.is_estimated.sum()))
    if meaning.flow == "net":
        log.notes.append("The readings are net: what the home sent out has been taken off.")
    values, duration = np.where(rows.is_estimated, np.nan, rows.values), int(rows.durations[0])
    if is_register:
        return Feed(MAINS, str(file), rows.starts, values, "register", meaning.scale)
    quantity: Quantity = "power" if meaning.is_power else "energy"
    feed = Feed(MAINS, str(file), rows.starts, values, quantity, meaning.scale, duration)
    tidy = tidy_series(rows.starts, values)
    in_doubt = not meaning.says_per_interval and looks_like_register(
        replace(feed, times=tidy.times, values=tidy.watts)
    )
    return replace(feed, is_surely_per_interval=duration > 0 and not in_doubt)


def _note_other_zone(offsets: set[int | None], moment: int, settings: Settings, log: Log) -> None:
    """The file gives an offset and rules for summer, which name no zone but can show a wrong one."""
    local = dt.datetime.fromtimestamp(min(max(moment, EARLIEST), LATEST), settings.zone)
    now = int((local.utcoffset() or dt.timedelta()).total_seconds())
    if offsets and not offsets & {now, now - HOUR, now + HOUR}:
        hours = min(filter(None, offsets), default=0) / HOUR
        log.notes.append(
            f"The file's home is at UTC{hours:+g}, but {settings.zone} is not; check --timezone."
        )
