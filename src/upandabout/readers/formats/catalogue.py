"""Every format, in the order in which a path is tried."""

from collections.abc import Callable
from pathlib import Path

from upandabout.readers.formats import (
    dat_folder,
    green_button,
    hes,
    home_assistant_history,
    home_assistant_recorder,
    low_carbon_london,
    n3rgy,
    nilmtk,
    octopus,
    refit,
    synd,
)
from upandabout.readers.parts import Source
from upandabout.readers.tables.table import TableFormat

FOLDER_FORMATS: tuple[Callable[[Path, list[Path]], list[Source] | None], ...] = (
    dat_folder.sources,
    synd.sources,
    hes.folder_sources,
)
"""Each gets a folder and its entries, and gives None unless the folder is its own."""

FILE_FORMATS: tuple[Callable[[Path, bytes], list[Source] | None], ...] = (
    home_assistant_recorder.sources,
    nilmtk.sources,
    green_button.sources,
    hes.sources,
    refit.sources,
    dat_folder.lone_file,
    synd.lone_file,
)
"""Each gets a file and its first bytes, and gives None unless the file is its own."""

TABLE_FORMATS: tuple[TableFormat, ...] = (
    home_assistant_history.FORMAT,
    refit.FORMAT,
    refit.WITHOUT_UNIX,
    low_carbon_london.FORMAT,
    n3rgy.FORMAT,
    octopus.PRICED_FORMAT,
    octopus.FORMAT,
)
"""Known by their headers. Any other table is a plain one."""
