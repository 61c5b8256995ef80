"""Runs in a process of its own: takes a request on standard input, and answers on standard output."""

import gzip
import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

import numpy as np

from upandabout.homes import require_usable
from upandabout.model.clock import DAY, HOUR, MINUTE
from upandabout.model.errors import InputError
from upandabout.model.readings import Recording
from upandabout.model.spans import Spans
from upandabout.readers.sources import one_home, read_found
from upandabout.sensing.thinning import thinned
from upandabout.service.feeds.uploads.history import Request, Summary, write_line, write_slice
from upandabout.service.reports import Reports, merged, reports_from

_CHANNEL_DAYS_AT_ONCE, _REPORTS_AT_ONCE = 60, 100_000
_RELAY_REPEATS = 5 * MINUTE


def _read(request: Request) -> Recording:
    """By the home's own settings, and never by a home.toml that lies beside the file."""
    settings = request.settings
    recording = read_found(one_home(request.file, request.home), settings, thinning=thinned)
    names = {*recording.readings.power, *recording.readings.switch_ons}
    # The others may be a live feed's.
    in_file = {name: own for name, own in settings.channels.items() if name in names}
    require_usable(recording, replace(settings, channels=in_file))
    return recording


def _relay_reports(off: Spans) -> Reports:
    """As a plug would have told it."""
    times = np.concatenate([off.ends, *(np.arange(start, end, _RELAY_REPEATS) for start, end in off)])
    reports = reports_from(times)
    reports["relay"] = ~off.contains(times)
    return reports


def _slices(
    recording: Recording, relays: dict[str, Reports], start: int, end: int
) -> Iterator[dict[str, Reports]]:
    """Of what became known in [start, end). Each is small enough for one short turn at the database."""
    readings = recording.readings
    length = _CHANNEL_DAYS_AT_ONCE * DAY // (len(readings.power) + len(readings.switch_ons))
    while end > start:
        part = readings.known_within(since := max(end - length, start), end)
        if sum(series.rows for series in part.power.values()) > _REPORTS_AT_ONCE and length > HOUR:
            length //= 2
            continue
        reports = {name: reports_from(series.times, series.watts) for name, series in part.power.items()}
        reports |= {name: reports_from(times) for name, times in part.switch_ons.items()}
        for name, own in relays.items():
            reports[name] = merged(reports[name], own[(own["at"] >= since) & (own["at"] < end)])
        if any(map(len, reports.values())):
            yield {name: own for name, own in reports.items() if len(own)}
        end = since


def answer(request: Request, file: IO[bytes]) -> None:
    with gzip.GzipFile(fileobj=file, mode="wb", compresslevel=1) as out:
        try:
            recording = _read(request)
        except InputError as error:
            write_line(out, Summary(refusal=str(error)))
            return
        readings, last = recording.readings, recording.end
        first = (readings.span() or (last, last))[0]
        intervals = {name: own.interval_s for name, own in readings.power.items() if own.rows}
        channels = intervals | dict.fromkeys(readings.switch_ons)
        write_line(out, Summary(intervals=channels, first=first, last=last, notes=recording.notes))
        relays = {
            name: _relay_reports(off) for name, off in recording.switched_off.items() if name in intervals
        }
        for by_channel in _slices(recording, relays, first, last + 2):
            write_slice(out, by_channel)


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)
    answer(Request.model_validate_json(sys.stdin.buffer.read()), sys.stdout.buffer)
