"""NILMTK's HDF5: a pandas table at /buildingN/elec/meterM for each meter, and metadata in pickles."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce
from pathlib import Path

import numpy as np

from upandabout.model.arrays import Floats, Ints, no_times
from upandabout.model.clock import MINUTE
from upandabout.model.errors import InputError
from upandabout.model.phrases import spoken_count
from upandabout.model.readings import MAINS, Series
from upandabout.model.settings import Settings, find_zone
from upandabout.readers.feeds.series import tidy_series
from upandabout.readers.formats import dat_meters
from upandabout.readers.formats.nilmtk_file import PowerColumn, opened_store
from upandabout.readers.formats.nilmtk_meters import Wiring, plain_text
from upandabout.readers.formats.refit_clock import true_times
from upandabout.readers.formats.row_files import KEPT_STEP_S, MAX_ROWS, first_of_each
from upandabout.readers.parts import EPOCH_CLOCK, Feed, LargeFeed, Part, Progress, Source
from upandabout.readers.paths import home_name
from upandabout.readers.refusals import (
    NotReadingsError,
    quoted,
    refusal,
    require_channels_within_limit,
    require_homes_within_limit,
)

MOST_ROWS_KEPT_WHOLE = 30_000_000
"""Four years at 6 seconds are 21 million. UK-DALE's mains, at 1 second, has 130 million."""
_USUAL_GAP_MINUTES, _UNSEEN_MINUTES = 15, 5
"""Between two site meters: how long the engine lets a reading speak, and then how long it sees nothing."""


def sources(file: Path, head: bytes) -> list[Source]:
    with file.open("rb") as handle:
        if handle.read(len(head)) != head:
            raise refusal(file, "is gzipped HDF5, which cannot be read in slices; unpack it")
    with opened_store(file) as store:
        buildings = list(_numbered("building", store.names_in("")).values())
        require_homes_within_limit(file, len(buildings))
        about = store.metadata("") if buildings else {}
        zones = {
            building: _zone(store.metadata(building)) or _zone(about)
            for building in buildings
            if _numbered("meter", store.names_in(f"{building}/elec"))
        }
    if not zones:
        problem = "is HDF5 with no /building1/elec/meter1; convert it with NILMTK, or export it as CSV"
        raise refusal(file, problem, NotReadingsError)
    is_refit = plain_text(about.get("name")).upper() == "REFIT"
    # Every data set has a building 1, so the file's name is part of the home's.
    return [
        Source(partial(_read, file, building, is_refit), f"{home_name(file)}-{building}", zone)
        for building, zone in zones.items()
    ]


def _numbered(prefix: str, names: list[str]) -> dict[int, str]:
    found = (re.fullmatch(rf"{prefix}(0|[1-9][0-9]{{0,8}})", name) for name in names)
    return dict(sorted((int(match[1]), match[0]) for match in found if match))


def _zone(metadata: dict[object, object]) -> str | None:
    with suppress(InputError):
        return str(find_zone(plain_text(metadata.get("timezone"))))
    return None


def _read(file: Path, building: str, is_refit: bool, settings: Settings, progress: Progress) -> Part:
    part = Part(f"{file}, /{building}", "NILMTK", EPOCH_CLOCK, is_surely_one_home=True)
    columns, log = {}, part.log
    with opened_store(file) as store:
        about = store.metadata(building)
        wiring, meters = Wiring(about), _numbered("meter", store.names_in(f"{building}/elec"))
        require_channels_within_limit(part.source, len(meters))
        for number, name in meters.items():
            if wiring.is_disabled(number):
                log.leave_out(name, "disabled in the metadata")
            elif column := store.power_column(f"{building}/elec/{name}"):
                columns[number] = column
            else:
                log.leave_out(name, "it has no active or apparent power")
                log.notes.append(f"Not read, as it has no active or apparent power: {name}.")
    _note_building(building, about, columns, part)
    reader = _Meters(file, columns, is_refit, part, progress)
    enabled = [number for number in meters if not wiring.is_disabled(number)]
    loaders: dict[str, Callable[[str], Series]] = {}
    # A sum that lacks a phase is not the whole house.
    if whole_houses := [own for own in wiring.whole_houses(enabled) if columns.keys() >= set(own)]:
        gap_minutes = max(settings.channel(MAINS).gap_minutes or 0, _USUAL_GAP_MINUTES)
        pause = round((gap_minutes + _UNSEEN_MINUTES) * MINUTE)
        loaders[MAINS] = partial(reader.whole_house, whole_houses, pause)
    loaders |= {name: partial(reader.summed, legs) for name, legs in wiring.plugs(list(columns)).items()}

    def load(name: str) -> Feed:
        rows = loaders[name](name)
        return Feed(name, part.source, rows.times, rows.watts)

    part.feeds += [LargeFeed(name, partial(load, name)) for name in loaders]
    return part


def _note_building(
    building: str, about: dict[object, object], columns: dict[int, PowerColumn], part: Part
) -> None:
    original, notes = plain_text(about.get("original_name")), part.log.notes
    if not about:
        notes.append(f"{building} has no metadata, so no meter is named or known to be the whole house.")
    if original and re.sub(r"\D", "", original) != building.removeprefix("building"):
        notes.append(f"NILMTK's {building} is {quoted(original)} in the data set itself.")
    if not all(column.has_zone for column in columns.values()):
        notes.append("Some meters' times have no zone, and were read as UTC.")


class _Meters:
    """Reads each channel when its turn comes."""

    def __init__(
        self, file: Path, columns: dict[int, PowerColumn], is_refit: bool, part: Part, progress: Progress
    ) -> None:
        self._file, self._columns, self._is_refit, self._part = file, columns, is_refit, part
        self._progress, self._done = progress, 0
        self._total = sum(column.rows for column in columns.values())

    def whole_house(self, alternatives: list[list[int]], pause: int, name: str) -> Series:
        def merit(meters: list[int]) -> tuple[bool, int]:
            own = [self._columns[meter] for meter in meters]
            return all(column.is_active for column in own), min(column.rows for column in own)

        first, *spares = sorted(alternatives, key=merit, reverse=True)
        best, log = self.summed(first, name), self._part.log
        for meters in spares:
            best, spare = tidy_series(best.times, best.watts), self.summed(meters, name)
            stand_in = dat_meters.stand_in(best, tidy_series(spare.times, spare.watts), pause)
            log.leave_out(_called(meters), "another meter gave the whole house", spare.rows - stand_in.rows)
            if stand_in.rows:
                log.notes.append(
                    f"The whole house is from {_called(meters)} only where {_called(first)} is silent: "
                    f"{spoken_count(stand_in.rows, 'reading')}."
                )
            del spare
            best = dat_meters.taking_turns(best, stand_in, pause)
        return best

    def summed(self, meters: list[int], name: str) -> Series:
        """One meter's rows are left as they are, for the shared path to count what it drops."""
        is_thinned = any(self._columns[meter].rows > MOST_ROWS_KEPT_WHOLE for meter in meters)
        legs = (self._rows(meter, is_thinned) for meter in meters)
        if len(meters) == 1:
            return Series(*next(legs))
        tidied = [tidy_series(*rows) for rows in legs]
        total, log = reduce(dat_meters.sum_of_legs, tidied), self._part.log
        log.leave_out(name, "not seen on every leg", max(leg.rows for leg in tidied) - total.rows)
        log.notes.append(f"{quoted(name)} is {_called(meters)}, wherever all of them have a reading.")
        return total

    def _rows(self, meter: int, is_thinned: bool) -> tuple[Ints, Floats]:
        column, log = self._columns[meter], self._part.log
        ticks, watts, kept = [no_times()], [np.empty(0, np.float32)], 0
        step = KEPT_STEP_S * column.ticks_per_second
        with opened_store(self._file) as store:
            for piece in store.slices(column):
                self._done += len(piece[0])
                self._progress(min(self._done / max(self._total, 1), 1))
                piece = first_of_each(step, *piece) if is_thinned else piece
                ticks.append(piece[0])
                watts.append(piece[1])
                if (kept := kept + len(piece[0])) > MAX_ROWS:
                    problem = f"holds more than {MAX_ROWS:,} readings; give a shorter period"
                    raise refusal(f"{self._file}, /{column.key}", problem)
        times, values = np.concatenate(ticks), np.concatenate(watts)
        del ticks, watts
        if is_thinned:
            times, values = first_of_each(step, times, values)
            reason = f"one reading is kept every {KEPT_STEP_S} seconds"
            log.leave_out(_called([meter]), reason, column.rows - len(times))
        times //= column.ticks_per_second
        if self._is_refit and len(times):  # NILMTK's converter takes REFIT's stamps at their word.
            times, placed = true_times(times, "cleaned", self._part)
            return times[placed], values[placed]
        return times, values


def _called(meters: list[int]) -> str:
    return " + ".join(f"meter{meter}" for meter in meters)
