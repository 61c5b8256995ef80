"""What a path's name says. These never fail: a bad path is refused when it is read."""

import os.path
import re
from pathlib import Path

_FORMAT_EXTENSIONS = re.compile(r"(?<=.)(\.(csv|tsv|txt|parquet|pq))?(\.gz)?$", re.IGNORECASE)
_PLAIN_FILE = re.compile(r".+\.(csv|tsv|parquet|pq)(\.gz)?", re.IGNORECASE)
_OTHER_DATA_EXTENSIONS = {".xlsx", ".xls", ".ods", ".zip", ".db", ".h5", ".xml"}

# Unlike their namesakes in pathlib, these do not raise for a name that is too long or out of reach.
is_folder = os.path.isdir
is_file = os.path.isfile


def home_name(path: Path) -> str:
    """A folder's name, or a file's less its format extensions."""
    if is_folder(path):
        return Path(os.path.normpath(path.absolute())).name or "home"
    return _FORMAT_EXTENSIONS.sub("", path.name)


def is_plain_file(path: Path) -> bool:
    """Whether a folder's entry is taken for readings."""
    return bool(_PLAIN_FILE.fullmatch(path.name)) and not is_folder(path)


def is_other_data_file(path: Path) -> bool:
    """Whether someone might expect a folder's entry to be read, though it is not."""
    return path.suffix.lower() in _OTHER_DATA_EXTENSIONS
