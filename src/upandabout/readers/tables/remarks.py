"""What columns of words say about each row: that it is gas or export, or only an estimate."""

import re

import numpy as np
import polars as pl

from upandabout.model.arrays import Flags
from upandabout.readers import energy_names
from upandabout.readers.names import Heading, channel_heading, channel_name
from upandabout.readers.tables.numbers import is_absent
from upandabout.readers.tables.table import as_text, bare, is_constant, is_text, samples

_ESTIMATED = (
    r"(?i)estim|geschätzt|ersatzwert|geschat|stimat|beräkna|beregn|anslått|arvio|substitut|interpolat"
)
_DENIED = r"(?i)\b(not|non|no|nicht|niet)\W*(estim|gesch)"
_OF_ESTIMATES = re.compile(r"(is)?estimated?|geschätzt|geschat|estimé|estimado|stimato")
_YES = r"(?i)^(true|t|yes|y|1(\.0)?|x|\*|e|ja|j|oui|s[ií]|wahr|waar|vrai)$"
_OF_QUALITY = re.compile(r".*(quality|flags?|status|type|method|m[eé]todo|kwaliteit|qualit[äéà]|kvalitet).*")
_ESTIMATE_CODES = r"(?i)^([esf]\d{0,2}|est)$"
OFF = ("off", "false", "aus", "uit", "0", "0.0")
_STATES = {*OFF, "on", "true", "an", "ein", "aan", "1", "1.0"}
_MOST_KINDS = 12


def is_words(column: pl.Series) -> bool:
    """Whether no cell is a reading, or stands for one. A plug's on and off are not to be dropped unseen."""
    if not is_text(column):
        return False
    numerals = [cell for cell in samples(column) if re.match(r"\s*[-+]?[\d.,]", cell)]
    # A serial number may start with a digit, as 12 VA does.
    if numerals and not (re.fullmatch(r"\d+[A-Za-z]+\d\w*", numerals[0]) and is_constant(column)):
        return False
    cells = as_text(distinct(column)).drop_nulls()
    cells = cells.filter(~is_absent(cells.str.to_lowercase()))
    return (
        len(cells) > 0
        and not (
            cells.str.contains(r"^[-+]?[\d.,\s]+(?i:k?wh?)?$") | cells.str.to_lowercase().is_in(_STATES)
        ).any()
    )


def is_on_or_off(column: pl.Series) -> bool:
    cells = as_text(distinct(column)).drop_nulls().str.to_lowercase()
    cells = cells.filter(~is_absent(cells))
    return len(cells) > 0 and cells.is_in(_STATES).all()


def distinct(column: pl.Series) -> pl.Series:
    return column.head(1) if is_constant(column) else column.unique()


def estimated_rows(columns: list[pl.Series]) -> Flags | None:
    """A supplier's estimate looks like an ordinary day, whatever happened in the home."""
    marked = None
    for column in columns:
        name = bare(column.name)
        if _OF_ESTIMATES.fullmatch(name):
            pattern = f"{_YES}|{_ESTIMATED}"
        elif is_text(column):
            pattern = f"{_ESTIMATE_CODES}|{_ESTIMATED}" if _OF_QUALITY.fullmatch(name) else _ESTIMATED
        else:
            continue
        cells = distinct(column.cast(pl.String))
        words = cells.str.strip_chars()
        if len(cells := cells.filter(words.str.contains(pattern) & ~words.str.contains(_DENIED))):
            rows = column.cast(pl.String).is_in(cells.implode()).fill_null(False).to_numpy()
            marked = rows if marked is None else marked | rows
    return marked


def rows_not_used(column: pl.Series) -> Flags:
    """By a column such as TYPE: those of gas, water, or electricity sent out."""
    kinds = distinct(column).drop_nulls().cast(pl.String)
    unwanted = [kind for kind in kinds.head(_MOST_KINDS) if _is_not_used(channel_name(kind))]
    if not unwanted or len(kinds) > _MOST_KINDS or column.has_nulls():
        return np.zeros(len(column), bool)
    return column.cast(pl.String).is_in(unwanted).to_numpy()


def _is_not_used(kind: str) -> bool:
    return bool(
        energy_names.GAS.search(kind) or energy_names.OUTGOING.search(kind) or re.match("water_?(us|$)", kind)
    )


def unit_in_words(column: pl.Series) -> Heading | None:
    """As in "Active Import Interval (kW)", in every row."""
    if not is_constant(column):
        return None
    found = re.search(r"[(\[](k?wh?)[)\]]", column[0], re.IGNORECASE)
    return channel_heading(f"value ({found[1]})") if found else None
