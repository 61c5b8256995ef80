"""What in a folder may be readings."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from upandabout.readers.files import file_head
from upandabout.readers.paths import is_data_file, is_folder

_MONTHS = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
    "|(nov|dec)(ember)?"
)
_YEAR = r"(19|20)\d\d"
_PERIOD = re.compile(
    rf"({_YEAR}[\W_]?)?({_MONTHS}|q[1-4]|week[\W_]?\d\d?)([\W_]?(\d\d|{_YEAR}))?"
    rf"|{_YEAR}([\W_]?\d\d){{0,2}}|\d\d[\W_]{_YEAR}",
    re.IGNORECASE,
)
_DEEPEST = 3
_FIRST_LINES, _TIME_FIRST = 50, re.compile(rb'[" ]*(\d+[-/.]\d+[-/.]\d+.\s*\d+:\d\d|1\d{9})')


class Listing(NamedTuple):
    files: list[Path]
    """Those in subfolders that are named after a period too, such as 2026/March."""
    subfolders: list[Path]
    """The others."""


def entries_of(folder: Path) -> list[Path]:
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith((".", "~$")))


def listed(entries: list[Path], depth: int = 0) -> Listing:
    listing = Listing([entry for entry in entries if is_data_file(entry)], [])
    for folder in filter(is_folder, entries):
        is_period = _PERIOD.fullmatch(folder.name) or (depth and re.fullmatch(r"\d\d?", folder.name))
        if is_period and depth < _DEEPEST:
            inner = listed(entries_of(folder), depth + 1)
            listing.files.extend(inner.files)
            listing.subfolders.extend(inner.subfolders)
        else:
            listing.subfolders.append(folder)
    return listing


def holds_data(folder: Path) -> bool:
    with suppress(OSError):
        return bool(listed(entries_of(folder)).files)
    return False


def has_rows_of_times(file: Path) -> bool:
    """Readings that only lack their header must not be passed over."""
    lines = file_head(file).splitlines()[:_FIRST_LINES]
    return 2 * sum(bool(_TIME_FIRST.match(line)) for line in lines) > len(lines)
