"""UK-DALE and REDD folders: `labels.dat`, and a `channel_N.dat` of times and watts for each meter."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce
from pathlib import Path

import numpy as np

from upandabout.model.clock import MINUTE
from upandabout.model.errors import InputError
from upandabout.model.phrases import spoken_count, spoken_list
from upandabout.model.readings import MAINS, Series
from upandabout.model.settings import Settings
from upandabout.model.spans import Spans
from upandabout.readers.feeds.series import tidy_series
from upandabout.readers.feeds.strays import EARLIEST, LATEST
from upandabout.readers.formats import dat_meters
from upandabout.readers.formats.dat_files import (
    BUTTON_ROWS,
    CHANNEL_ROWS,
    MAINS_ROWS,
    REDD,
    SITE_METER,
    DatFiles,
)
from upandabout.readers.formats.numbered_files import distinct_names, file_called, labels_for
from upandabout.readers.formats.row_files import RowFiles
from upandabout.readers.parts import EPOCH_CLOCK, Feed, LargeFeed, Log, Part, Progress, Source
from upandabout.readers.refusals import quoted, refusal, require_channels_within_limit

_ON_BOTH_LEGS = {"oven", "stove", "washer_dryer", "electric_heat", "air_conditioning"}
"""REDD's 240-volt appliances. Its other repeated labels, such as `lighting`, are separate circuits."""
_USUAL_GAP_MINUTES, _UNSEEN_MINUTES = 15, 5
"""Between two site meters: how long the engine lets a reading speak, and then how long it sees nothing."""
_MOST_NAMED = 8


def sources(folder: Path, entries: list[Path]) -> list[Source] | None:
    files = DatFiles.among(entries)
    return [_source(folder, files)] if files.of_readings else None


def lone_file(file: Path, head: bytes) -> list[Source] | None:
    """One meter, named by the labels beside it."""
    files = DatFiles.among([file])
    if files.labels or files.buttons:
        raise refusal(file, "is one file of a UK-DALE or REDD home; give its folder instead")
    if files.channels:
        files = files._replace(labels=file_called("labels.dat", file.parent.iterdir()))
        labels, (number,) = files.read_labels(), files.channels
        is_shared = list(labels.values()).count(labels.get(number, "")) > 1
        if is_shared and files.data_set(labels) == REDD and labels[number] in {MAINS, *_ON_BOTH_LEGS}:
            raise refusal(file, f"is only one leg of {quoted(labels[number])}; give its folder instead")
    return [_source(file, files)] if files.of_readings else None


def _source(place: Path, files: DatFiles) -> Source:
    timezone = None
    with suppress(InputError, OSError):  # Refused when it is read, so that it spoils its own home only.
        timezone = files.timezone(files.read_labels())
    return Source(partial(_read, place, files), timezone=timezone)


def _read(place: Path, files: DatFiles, settings: Settings, progress: Progress) -> Part:
    require_channels_within_limit(place, len(files.channels))
    listed, log = files.read_labels(), Log()
    data_set = files.data_set(listed)
    if place in files.of_readings:
        listed = {number: listed[number] for number in listed.keys() & files.channels}
    labels = labels_for(files.channels, listed, "labels.dat", log)

    def numbers_of(wanted: str) -> list[int]:
        return [number for number, label in labels.items() if label == wanted]

    # REDD's `mains` are the two legs of one supply; each of UK-DALE's site meters sees the whole house.
    site_meters = [[number] for number in numbers_of(SITE_METER)] + list(filter(None, [numbers_of(MAINS)]))
    paired = {label: numbers_of(label) for label in sorted(_ON_BOTH_LEGS) if data_set == REDD}
    plugs = {number: label for number, label in labels.items() if label not in {MAINS, SITE_METER, *paired}}

    home = _Home(files, RowFiles(place, files.of_readings, progress, log), site_meters, log)
    loaders: dict[str, Callable[[str], Series]] = {}
    if site_meters or files.fast_mains:
        gap_minutes = max(settings.channel(MAINS).gap_minutes or 0, _USUAL_GAP_MINUTES)
        loaders[MAINS] = partial(home.whole_house, round((gap_minutes + _UNSEEN_MINUTES) * MINUTE))
    loaders |= {label: partial(home.summed, numbers) for label, numbers in paired.items() if numbers}
    loaders |= {name: partial(home.plug, number) for name, number in distinct_names(plugs).items()}

    def load(name: str) -> Feed:
        rows = loaders[name](name)
        return Feed(name, str(place), rows.times, rows.watts)

    feeds = [LargeFeed(name, partial(load, name)) for name in loaders]
    return Part(
        str(place),
        data_set.name if data_set else "UK-DALE or REDD",
        EPOCH_CLOCK,
        [*feeds],
        log=log,
        is_surely_one_home=True,
    )


class _Home:
    """Reads each channel when its turn comes."""

    def __init__(self, files: DatFiles, rows: RowFiles, site_meters: list[list[int]], log: Log) -> None:
        self._files, self._rows, self._site_meters, self._log = files, rows, site_meters, log
        self._heard: dict[int, Spans] = {}
        self._switched_off: list[str] = []

    def whole_house(self, pause: int, name: str) -> Series:
        meters = iter(self._site_meters)
        fast = self._files.fast_mains
        best = self._rows.thinned(fast, MAINS_ROWS) if fast else self.summed(next(meters), name)
        for numbers in meters:
            spare = self.summed(numbers, name)
            rows, spare = len(spare.times), dat_meters.stand_in(best, spare, pause)
            file = " + ".join(self._files.channels[number].name for number in numbers)
            self._log.leave_out(file, "another meter gave the whole house", rows - len(spare.times))
            if len(spare.times):
                self._log.notes.append(
                    f"The whole house is from {file} only where "
                    f"{'mains.dat' if fast else 'the first site meter'} is silent: "
                    f"{spoken_count(len(spare.times), 'reading')}."
                )
            best = dat_meters.taking_turns(best, spare, pause)
        return best

    def summed(self, numbers: list[int], name: str) -> Series:
        legs = [self._tidy(number, name) for number in numbers]
        total = reduce(dat_meters.sum_of_legs, legs)
        if unmatched := max(len(leg.times) for leg in legs) - len(total.times):
            self._log.leave_out(name, "not seen on every leg", unmatched)
            if not len(total.times):
                self._log.notes.append(f"The legs of {quoted(name)} never report together, so it is unseen.")
        return total

    def plug(self, number: int, name: str) -> Series:
        """Raw rows, unless its button file needs them in order."""
        if number not in self._files.buttons:
            return Series(*self._rows.every_row(self._files.channels[number], CHANNEL_ROWS))
        plug = self._tidy(number, name)
        silences = dat_meters.switched_off(plug, self._presses(number), self._logger_heard())
        if not len(silences):
            return plug
        with suppress(ValueError):
            self._log.notes.remove(self._note_on_buttons())
        self._switched_off.append(name)
        self._log.notes.append(self._note_on_buttons())
        return dat_meters.with_zeros(plug, silences)

    def _note_on_buttons(self) -> str:
        names = self._switched_off[:_MOST_NAMED]
        others = len(self._switched_off) - len(names)
        listed = spoken_list(names + [spoken_count(others, "other")] * bool(others))
        return f"Silences with the plug's own button off were read as 0 W, not as lost readings: {listed}."

    def _presses(self, number: int) -> Series:
        file = self._files.buttons[number]
        times, states = RowFiles(file, [file], lambda share: None, self._log).every_row(file, BUTTON_ROWS)
        if not np.isin(states, (0, 1)).all():
            raise refusal(file, "holds values other than 0 and 1; if they are watts, name it channel_N.dat")
        return tidy_series(times, states)

    def _logger_heard(self) -> Spans:
        """By the site meters that share the plugs' radio, or else by the plugs. `mains.dat` is wired."""
        witnesses = [number for legs in self._site_meters for number in legs] or list(self._files.channels)
        for number in witnesses:
            if number not in self._heard:
                rows = self._rows.every_row(self._files.channels[number], CHANNEL_ROWS)
                self._heard[number] = dat_meters.heard(tidy_series(*rows).times)
        return Spans.union(self._heard[number] for number in witnesses).within(EARLIEST, LATEST)

    def _tidy(self, number: int, name: str) -> Series:
        times, watts = self._rows.every_row(self._files.channels[number], CHANNEL_ROWS)
        series = tidy_series(times, watts)
        if dropped := len(times) - len(series.times):
            self._log.leave_out(name, "no value", absent := int(np.count_nonzero(np.isnan(watts))))
            self._log.leave_out(name, "a repeated time", dropped - absent)
        if self._files.buttons and [number] in self._site_meters:
            self._heard[number] = dat_meters.heard(series.times)
        return series
