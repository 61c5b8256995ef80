"""The way in: a file, a folder or a frame to one home's `Recording`."""

from collections.abc import Callable
from pathlib import Path
from zoneinfo import ZoneInfo

from upandabout.model.readings import Recording
from upandabout.readers.dat_folder import channel_files, read_dat_folder
from upandabout.readers.files import file_size, file_table
from upandabout.readers.frames import frame_table
from upandabout.readers.joining import joined
from upandabout.readers.layouts import read_table
from upandabout.readers.parts import Part, finished_recording
from upandabout.readers.paths import home_name, is_other_data_file, is_plain_file
from upandabout.readers.refusals import (
    quoted,
    refusal,
    require_bytes_within_limit,
    require_cells_within_limit,
    unopenable,
)

Progress = Callable[[float], None]


def read_path(path: Path, zone: ZoneInfo, progress: Progress | None = None) -> Recording:
    """Read one home. `zone` is the clock of stamps with no offset; `progress` gets the share done, 0 to 1."""
    report = progress or (lambda share: None)
    report(0.0)
    try:
        part = _read_folder(path, zone, report) if path.is_dir() else _read_file(path, zone, report)
    except OSError as error:
        raise unopenable(error.filename or path, error) from None
    recording = finished_recording(home_name(path), part)
    report(1.0)
    return recording


def read_frame(frame: object, home: str, zone: ZoneInfo) -> Recording:
    """Read a Polars or pandas frame that is laid out as a file would be. In pandas, time may be the index."""
    return finished_recording(home, read_table(frame_table(frame, f"the frame for {home}"), zone))


def _read_file(path: Path, zone: ZoneInfo, report: Progress) -> Part:
    if path.exists() and (channel_files([path]) or path.name == "labels.dat"):
        raise refusal(path, "is one file of a UK-DALE or REDD home; give its folder instead")
    table = file_table(path)
    report(0.5)
    return read_table(table, zone)


def _read_folder(folder: Path, zone: ZoneInfo, report: Progress) -> Part:
    entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith((".", "~$")))
    channels = channel_files(entries)
    files = list(channels.values()) or [entry for entry in entries if is_plain_file(entry)]
    if not files:
        raise refusal(folder, "holds no CSV, Parquet or channel_N.dat files; give the folder of one home")
    sizes = {file: file_size(file) for file in files}
    total, done = max(1, sum(sizes.values())), 0
    require_bytes_within_limit(folder, total, is_folder=True)

    def on_read(file: Path) -> None:
        nonlocal done
        done += sizes[file]
        report(done / total)

    if channels:
        return read_dat_folder(folder, channels, on_read)
    parts, values = [], 0
    for file in files:
        parts.append(read_table(file_table(file), zone))
        values += sum(len(series.times) for series in parts[-1].readings.power.values())
        require_cells_within_limit(folder, values)
        on_read(file)
    part = joined(str(folder), parts)
    if unread := [entry.name for entry in entries if is_other_data_file(entry)]:
        part.notes.append(f"Not read, as neither CSV nor Parquet: {', '.join(map(quoted, unread))}.")
    return part
