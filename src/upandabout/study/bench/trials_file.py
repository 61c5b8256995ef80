"""Writes the trials as CSV. Their dates show when a home was lived in, so only the owner may read them."""

import csv
import datetime as dt
import io
from collections.abc import Sequence
from pathlib import Path

from upandabout.model.errors import InputError
from upandabout.readers.paths import is_folder
from upandabout.report.saving import is_same_file, require_replaceable, write_privately
from upandabout.report.wording import cell_text, printable
from upandabout.study.bench.scoring import Comparison
from upandabout.study.bench.tables import TRIAL_COLUMNS, trial_rows

_HEADER = ",".join(TRIAL_COLUMNS).encode()


def require_trials_name(file: Path, homes: Sequence[Path]) -> None:
    """Readings are CSV too, so a slip on the command line must neither overwrite them nor join them."""
    if file.suffix.lower() != ".csv":
        raise InputError(f"{file}: the trials are a table; give a name that ends in .csv")
    require_replaceable(file, lambda opening: _HEADER.startswith(opening[: len(_HEADER)]), "trials")
    if any(is_same_file(file.parent, home) for home in homes if is_folder(home)):
        raise InputError(f"{file}: in a home's folder it would be taken for readings; put it somewhere else")


def _cell(value: object) -> object:
    if isinstance(value, str):
        return cell_text(printable(value))
    return value.isoformat() if isinstance(value, dt.datetime) else value


def save_trials(file: Path, comparison: Comparison, homes: Sequence[Path]) -> None:
    require_trials_name(file, homes)
    table = io.StringIO()
    rows = (map(_cell, row.values()) for row in trial_rows(comparison))
    csv.writer(table).writerows([TRIAL_COLUMNS, *rows])
    write_privately(file, table.getvalue())
