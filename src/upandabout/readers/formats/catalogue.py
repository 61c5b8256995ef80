"""Every format, in the order in which a path is tried. Each is imported only if it may fit, to start fast."""

from pathlib import Path

from upandabout.readers.parts import Source
from upandabout.readers.tables.table import TableFormat

_SQLITE, _HDF5 = b"SQLite format 3\0", b"\x89HDF\r\n\x1a\n"


def folder_sources(folder: Path, entries: list[Path]) -> list[Source] | None:
    """None unless the folder as a whole is a data set's."""
    from upandabout.readers.formats import dat_folder

    if sources := dat_folder.sources(folder, entries):
        return sources
    from upandabout.readers.formats import hes, synd

    return synd.sources(folder, entries) or hes.folder_sources(folder, entries)


def file_sources(file: Path, head: bytes) -> list[Source] | None:
    """None for what may be a table with a header."""
    if head.startswith(_SQLITE):
        from upandabout.readers.formats import home_assistant_recorder

        return home_assistant_recorder.sources(file)
    if head.startswith(_HDF5):
        from upandabout.readers.formats import nilmtk

        return nilmtk.sources(file, head)
    if b"<" in head:
        from upandabout.readers.formats import green_button

        if sources := green_button.sources(file, head):
            return sources
    from upandabout.readers.formats import dat_folder, hes, refit, synd

    headerless = (hes.sources, refit.sources, dat_folder.lone_file, synd.lone_file)
    return next(filter(None, (sources(file, head) for sources in headerless)), None)


def table_formats() -> tuple[TableFormat, ...]:
    """Known by their headers. Any other table is a plain one."""
    from upandabout.readers.formats import home_assistant_history, low_carbon_london, n3rgy, octopus, refit

    return (
        home_assistant_history.FORMAT,
        refit.FORMAT,
        refit.WITHOUT_UNIX,
        low_carbon_london.FORMAT,
        n3rgy.FORMAT,
        octopus.PRICED_FORMAT,
        octopus.FORMAT,
    )
