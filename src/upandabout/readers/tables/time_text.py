"""Dates and times written as text. Each spelling is worked out from one cell and applied to the column."""

import re
from typing import NamedTuple

import polars as pl

from upandabout.model.settings import DateOrder
from upandabout.readers.tables.table import Table

_MOST_SPELLINGS = 12
_NOT_A_TIME = "is not a date and time; write it as 2026-01-15T07:30:00Z, or remove the row"

# {a} and {b} are the day and the month, in an order that only the whole column can tell.
_DATES = {
    r"\d{4}([-/.])\d\d?\1\d\d?": r"%Y\1%m\1%d",
    r"\d{8}": "%Y%m%d",
    r"\d\d?\.\d\d?\.\d{4}": "%d.%m.%Y",
    r"\d\d?\.\d\d?\.\d\d": "%d.%m.%y",
    r"\d\d?([-/])\d\d?\1\d{4}": r"{a}\1{b}\1%Y",
    r"\d\d?/\d\d?/\d\d": "{a}/{b}/%y",
    r"\d\d?([- /])[A-Za-z]{3,9}\1\d{4}": r"%d\1%B\1%Y",
    r"\d\d?([- /])[A-Za-z]{3,9}\1\d\d": r"%d\1%B\1%y",
    r"[A-Za-z]{3,9} \d\d?(,?) \d{4}": r"%B %d\1 %Y",
}
_CLOCK = re.compile(
    r"(?:(?P<gap>[Tt_]|,? +)\d\d?(?P<colon>[:.]?)\d\d(?P<seconds>(?P=colon)\d\d(?P<fraction>\.\d+)?)?"
    r"(?P<half> ?[AaPp][Mm])?(?P<utc> ?(?:[Zz]|UTC|GMT))?(?P<offset> ?[-+]\d\d(?::?\d\d)?)?)?"
)


class Stamps(NamedTuple):
    milliseconds: pl.Series
    """Since 1970, on the clock that the stamp was written by."""
    on_wall_clock: pl.Series
    """True where that is not known to be UTC."""


class _Spelling(NamedTuple):
    format: str
    has_clock: bool
    has_zone: bool


def parse_stamps(
    table: Table, text: pl.Series, bare_dates: bool = False, date_order: DateOrder | None = None
) -> Stamps:
    day_first, spellings = _parse(text, "%d", "%m")
    # A spreadsheet may leave out midnight, but not every time of day.
    if spellings and not bare_dates and not any(spelling.has_clock for spelling in spellings):
        raise table.refusal_at(0, text, "has dates with no time of day; write 2026-01-15T07:30:00Z, say")
    stamps = day_first
    if any("{a}" in spelling.format for spelling in spellings):
        month_first, _ = _parse(text, "%m", "%d")
        faults = [reading.milliseconds.null_count() for reading in (day_first, month_first)]
        stamps = month_first if faults[1] < faults[0] else day_first
        if not any(faults) and date_order:
            stamps = month_first if date_order == "month-first" else day_first
        elif not any(faults):
            table.reject(
                day_first.milliseconds != month_first.milliseconds,
                text,
                "could be day-first or month-first; say which with --date-order, or write dates year-first",
            )
    table.reject(stamps.milliseconds.is_null(), text, _NOT_A_TIME)
    return stamps


def has_clock(stamp: str) -> bool:
    spelling = _spelling_of(stamp)
    return spelling is not None and spelling.has_clock


def _parse(text: pl.Series, a: str, b: str) -> tuple[Stamps, list[_Spelling]]:
    """The stamps, null where no spelling fits, and the spellings met."""
    milliseconds = pl.repeat(None, len(text), dtype=pl.Int64, eager=True)
    on_wall_clock = pl.repeat(False, len(text), eager=True)
    tried: list[_Spelling] = []
    while milliseconds.has_nulls() and len(tried) < _MOST_SPELLINGS:
        missing = milliseconds.is_null()
        spelling = _spelling_of(text[missing.arg_max() or 0])
        if spelling is None or spelling in tried:
            break
        parsed = text.str.to_datetime(
            spelling.format.format(a=a, b=b), time_unit="ms", strict=False, cache=False
        ).to_physical()
        milliseconds = parsed.zip_with(missing, milliseconds) if tried else parsed
        on_wall_clock = on_wall_clock & ~missing if spelling.has_zone else on_wall_clock | missing
        tried.append(spelling)
    return Stamps(milliseconds, on_wall_clock), tried


def _spelling_of(stamp: str) -> _Spelling | None:
    for pattern, template in _DATES.items():
        if (date := re.match(pattern, stamp)) and (clock := _CLOCK.fullmatch(stamp, date.end())):
            has_zone = bool(clock["utc"] or clock["offset"])
            return _Spelling(date.expand(template) + _clock_format(clock), bool(clock[0]), has_zone)
    return None


def _clock_format(clock: re.Match[str]) -> str:
    if not clock[0]:
        return ""
    fields = ["%I" if clock["half"] else "%H", "%M", *(["%S"] if clock["seconds"] else [])]
    return "".join(
        [
            clock["gap"],
            clock["colon"].join(fields),
            "%.f" if clock["fraction"] else "",
            " %p" if clock["half"] else "",
            clock["utc"] or "",  # As a literal, which Polars parses five times faster than an offset.
            "%#z" if clock["offset"] else "",
        ]
    )
