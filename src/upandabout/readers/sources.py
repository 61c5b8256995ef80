"""The way in: a home that was found, or a frame, to its `Recording`."""

from dataclasses import replace
from pathlib import Path

from upandabout.model.phrases import spoken_list
from upandabout.model.readings import Recording
from upandabout.model.settings import Settings
from upandabout.readers.feeds.recording import finished_recording
from upandabout.readers.files import file_size
from upandabout.readers.finding import FoundHome, find_homes
from upandabout.readers.formats.catalogue import table_formats
from upandabout.readers.parts import Feed, Log, Part, Progress, Thinning
from upandabout.readers.paths import is_folder
from upandabout.readers.refusals import (
    AmbiguousDatesError,
    NotReadingsError,
    quoted,
    refusal,
    require_cells_within_limit,
    unopenable,
)
from upandabout.readers.tables.table import described_by

_MOST_NAMED = 5


def one_home(path: Path, name: str | None = None) -> FoundHome:
    """The only one in the path, or the one of that name."""
    homes = find_homes(path)
    chosen = [home for home in homes if name is None or is_called(home, name)]
    if len(chosen) == 1:
        return chosen[0]
    names = [home.name for home in homes[:_MOST_NAMED]] + ["others"] * (len(homes) > _MOST_NAMED)
    problem = f"holds {len(homes):,} homes" if chosen else f"holds no home called {quoted(name)}"
    raise refusal(path, f"{problem}; choose one with --home, from {spoken_list(names)}")


def is_called(home: FoundHome, name: str) -> bool:
    names = {home.name, *(source.home or home.name for _, source in home.sources)}
    return name.casefold() in map(str.casefold, names)


def read_path(path: Path, settings: Settings, progress: Progress = lambda share: None) -> Recording:
    return read_found(one_home(path), settings, progress)


def read_found(
    home: FoundHome,
    settings: Settings,
    progress: Progress = lambda share: None,
    thinning: Thinning | None = None,
) -> Recording:
    """`progress` gets the share done, 0 to 1."""
    progress(0.0)
    try:
        parts, unread = _read_parts(home, settings, progress)
        _tell_of_the_files({**home.unread, **unread}, parts, parts[0].log)
        return finished_recording(home.name, home.place, parts, settings, thinning)
    except OSError as error:
        raise unopenable(error.filename or home.path, error) from None


def _read_parts(
    home: FoundHome, settings: Settings, progress: Progress
) -> tuple[list[Part], dict[Path, str]]:
    """Also the files that turned out to be no readings."""
    sizes = [1 if is_folder(file) else max(file_size(file), 1) for file, _ in home.sources]
    parts: list[Part] = []
    ambiguous, unread, values, done, total = [], {}, 0, 0, sum(sizes)
    for (file, source), size in zip(home.sources, sizes, strict=True):

        def advance(share: float, done: int = done, size: int = size) -> None:
            progress((done + share * size) / total)

        try:
            parts.append(source.read(settings, advance))
            values += sum(len(feed.times) for feed in parts[-1].feeds if isinstance(feed, Feed))
        except AmbiguousDatesError as error:
            ambiguous.append((source, error))
        except NotReadingsError as error:
            unread[file] = error
        require_cells_within_limit(home.place, values)
        done += size
    orders = {part.date_order for part in parts} - {None}
    for source, ambiguity in ambiguous:
        if len(orders) != 1:
            raise ambiguity
        parts.append(source.read(replace(settings, date_order=next(iter(orders))), lambda share: None))
    if not parts:
        raise next(iter(unread.values()))
    return parts, {file: str(error) for file, error in unread.items()}


def _tell_of_the_files(unread: dict[Path, str], parts: list[Part], log: Log) -> None:
    for file, line in unread.items():
        reason = line.removeprefix(str(file)).lstrip(":, ").rpartition("; ")[0] or line
        log.leave_out(file.name, reason)
        log.notes.append(f"Not read: {quoted(file.name)} ({reason}).")
    # Two people's files look just like one person's plug and meter.
    first_with: dict[frozenset[str], Part] = {}
    for part in parts:
        if names := frozenset({feed.name for feed in part.feeds} | set(part.switch_ons)):
            first_with.setdefault(names, part)
    if first_with and not frozenset.intersection(*first_with):
        files = [
            f"{quoted(Path(part.source).name)} ({', '.join(sorted(names)[:_MOST_NAMED])})"
            for names, part in list(first_with.items())[:_MOST_NAMED]
        ]
        log.notes.append(
            f"Joined as one home: {spoken_list(files)}. If they are different people's, give each its own "
            "folder, or one person's activity will hide another's silence."
        )


def read_frame(frame: object, home: str, settings: Settings) -> Recording:
    """Read a Polars or pandas frame that is laid out as a file would be. In pandas, time may be the index."""
    from upandabout.readers.tables.frames import frame_table
    from upandabout.readers.tables.layouts import read_table

    table = described_by(frame_table(frame, f"the frame for {home}"), table_formats())
    return finished_recording(home, table.source, [read_table(table, settings)], settings)
