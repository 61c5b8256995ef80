"""Which homes a path holds, and which files are whose. Nothing is judged, and little is read."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from upandabout.model.errors import InputError
from upandabout.readers import refusals
from upandabout.readers.files import file_size
from upandabout.readers.folders import entries_of, has_rows_of_times, holds_data, listed
from upandabout.readers.formats.catalogue import folder_sources
from upandabout.readers.parts import Part, Source
from upandabout.readers.paths import home_name, house_in_name, is_folder
from upandabout.readers.refusals import GasError, NotReadingsError, refusal, unopenable

_SIMULATED_TRUTH = "truth"


class FoundHome(NamedTuple):
    name: str
    path: Path
    """The file or the folder that it was found in."""
    sources: list[tuple[Path, Source]]
    is_one_of_several: bool = False
    """Whether the path holds other homes too."""
    unread: Mapping[Path, str] = {}
    """What else the folder holds that someone may take for readings, each with why it is not read."""

    @property
    def timezone(self) -> str | None:
        return next((source.timezone for _, source in self.sources if source.timezone), None)

    @property
    def place(self) -> str:
        return f"{self.path}, home {self.name}" if self.is_one_of_several else str(self.path)


def find_homes(path: Path) -> list[FoundHome]:
    """At least one."""
    try:
        homes = _in_folder(path) if is_folder(path) else _in_file(path)
    except OSError as error:
        raise unopenable(error.filename or path, error) from None
    if not homes:
        raise refusal(path, "holds no readings of a known format; give the folder of a home, or a file")
    refusals.require_homes_within_limit(path, len(homes))
    return homes


def _in_file(file: Path) -> list[FoundHome]:
    from upandabout.readers.file_sources import OpenFiles  # A data set's folder needs no table reader.

    return _grouped(file, [(file, source) for source in OpenFiles().sources(file)])


def _in_folder(folder: Path, may_hold_homes: bool = True) -> list[FoundHome]:
    entries = entries_of(folder)
    if sources := folder_sources(folder, entries):
        return _grouped(folder, [(folder, source) for source in sources])
    files, subfolders = listed(entries)
    found, unread = _in_files(folder, files)
    of_homes = [inner for inner in subfolders if may_hold_homes and (house_in_name(inner) or not found)]
    passed_over = {file: str(error) for file, error in unread.items()} | {
        inner: "a subfolder that is not named after a month or a year"
        for inner in sorted(set(subfolders) - set(of_homes))
        if inner.name != _SIMULATED_TRUTH and holds_data(inner)
    }
    homes = [home._replace(unread=passed_over) for home in _grouped(folder, found)]
    homes += [home for inner in of_homes for home in _in_folder(inner, may_hold_homes=False)]
    if unread and not homes and may_hold_homes:
        raise next(iter(unread.values()))
    return homes


def _in_files(folder: Path, files: list[Path]) -> tuple[list[tuple[Path, Source]], dict[Path, InputError]]:
    """Also those that are no readings."""
    from upandabout.readers.file_sources import OpenFiles

    refusals.require_bytes_within_limit(folder, sum(map(file_size, files)), is_folder=True)
    found, unread, opened = [], {}, OpenFiles()
    for file in files:
        try:
            found += [(file, source) for source in opened.sources(file)]
        except InputError as error:
            if file.suffix.lower() == ".txt" and not has_rows_of_times(file):
                continue  # A README.
            is_sound = isinstance(error, NotReadingsError)
            if isinstance(error, GasError) or (is_sound and not has_rows_of_times(file)):
                unread[file] = error
            else:
                found.append((file, Source(partial(_fail, error), house_in_name(file))))
    return found, unread


def _fail(error: InputError, *_: object) -> Part:
    """A bad file spoils its own home only."""
    raise InputError(str(error))


def _grouped(path: Path, found: list[tuple[Path, Source]]) -> list[FoundHome]:
    by_home: dict[str | None, list[tuple[Path, Source]]] = defaultdict(list)
    for file, source in found:
        by_home[source.home and source.home.casefold()].append((file, source))
    if len(by_home.keys() - {None}) < 2:
        return [FoundHome(home_name(path), path, found)] if found else []
    homes_in, homes = Counter(file for file, _ in found), []
    for own in by_home.values():
        file, source = own[0]
        name = home_name(file) if len(own) == homes_in[file] == 1 else source.home or home_name(path)
        homes.append(FoundHome(name, path, own, is_one_of_several=True))
    return homes
