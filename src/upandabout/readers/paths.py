"""What a path's name says. These never fail: a bad path is refused when it is read."""

import os.path
import re
from pathlib import Path

_EXTENSIONS = "csv|tsv|txt|parquet|pq|xlsx|xlsm|xls|ods|zip|xml|db|sqlite3?|h5|hdf5?"
_FORMAT_EXTENSIONS = re.compile(rf"(?<=.)(\.({_EXTENSIONS}))?(\.gz)?$", re.IGNORECASE)
_SOMEONES = re.compile(r"(s|\b(my|our|mum|mom|dad|gran))[ _-](house|home|flat)")
_HOUSE = re.compile(r"(?<![a-z])(house(?:hold)?|home|building|flat|dwelling)[ _-]?(\d+)(?!\d|[-.]\d)")
_YEAR_OR_DATE = re.compile(r"(19|20)\d\d((0[1-9]|1[0-2])(\d\d)?)?")

# Unlike their namesakes in pathlib, these do not raise for a name that is too long or out of reach.
is_folder = os.path.isdir
is_file = os.path.isfile


def home_name(path: Path) -> str:
    """A folder's name, or a file's less its format extensions."""
    if is_folder(path):
        return Path(os.path.normpath(path.absolute())).name or "home"
    return _FORMAT_EXTENSIONS.sub("", path.name)


def house_in_name(path: Path) -> str | None:
    """`house_2`, for House2_March.csv. In home_2026.csv and Mums house 01.csv, it is rather a date."""
    found = _HOUSE.search(_SOMEONES.sub("", path.name.lower()))
    return f"{found[1]}_{found[2]}" if found and not _YEAR_OR_DATE.fullmatch(found[2]) else None


def is_data_file(path: Path) -> bool:
    """Whether a folder's entry may be readings."""
    return _has_extension(path, _EXTENSIONS) and not is_folder(path)


def is_text_table(path: Path) -> bool:
    return _has_extension(path, "csv|tsv")


def _has_extension(path: Path, extensions: str) -> bool:
    return bool(re.fullmatch(rf".+\.({extensions})(\.gz)?", path.name, re.IGNORECASE))
