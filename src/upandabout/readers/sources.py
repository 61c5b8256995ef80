"""The way in: a home that was found, or a frame, to its `Recording`."""

from pathlib import Path

from upandabout.model.phrases import spoken_list
from upandabout.model.readings import Recording
from upandabout.model.settings import Settings
from upandabout.readers.feeds.recording import finished_recording
from upandabout.readers.files import file_size
from upandabout.readers.finding import FoundHome, find_homes
from upandabout.readers.formats.catalogue import TABLE_FORMATS
from upandabout.readers.parts import Feed, Part, Progress
from upandabout.readers.paths import is_folder
from upandabout.readers.refusals import quoted, refusal, require_cells_within_limit, unopenable
from upandabout.readers.tables.frames import frame_table
from upandabout.readers.tables.layouts import read_table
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


def read_found(home: FoundHome, settings: Settings, progress: Progress = lambda share: None) -> Recording:
    """`progress` gets the share done, 0 to 1."""
    progress(0.0)
    try:
        parts = _read_parts(home, settings, progress)
        if home.unread:
            parts[0].log.notes.append(
                f"Not read, as not electricity readings: {', '.join(map(quoted, home.unread))}."
            )
        for name in home.unread:
            parts[0].log.leave_out(name, "not electricity readings")
        return finished_recording(home.name, home.place, parts, settings)
    except OSError as error:
        raise unopenable(error.filename or home.path, error) from None


def _read_parts(home: FoundHome, settings: Settings, progress: Progress) -> list[Part]:
    sizes = [1 if is_folder(file) else max(file_size(file), 1) for file, _ in home.sources]
    parts, values, done, total = [], 0, 0, sum(sizes)
    for (_, source), size in zip(home.sources, sizes, strict=True):

        def advance(share: float, done: int = done, size: int = size) -> None:
            progress((done + share * size) / total)

        parts.append(source.read(settings, advance))
        values += sum(len(feed.times) for feed in parts[-1].feeds if isinstance(feed, Feed))
        require_cells_within_limit(home.place, values)
        done += size
    return parts


def read_frame(frame: object, home: str, settings: Settings) -> Recording:
    """Read a Polars or pandas frame that is laid out as a file would be. In pandas, time may be the index."""
    table = described_by(frame_table(frame, f"the frame for {home}"), TABLE_FORMATS)
    return finished_recording(home, table.source, [read_table(table, settings)], settings)
