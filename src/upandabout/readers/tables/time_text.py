"""Dates and times written as text. Each spelling is worked out from one cell and applied to the column."""

import datetime as dt
import re
from typing import NamedTuple

import numpy as np
import polars as pl

from upandabout.model.arrays import Flags, Ints
from upandabout.model.settings import DateOrder
from upandabout.readers.parts import Part
from upandabout.readers.refusals import AmbiguousDatesError
from upandabout.readers.tables.table import Table, samples, to_array, worked_out
from upandabout.readers.tables.time_words import plainly_written

DAY_MS = 86_400_000
_UNREAD = np.iinfo(np.int64).min
_YEAR_1000 = -30_610_224_000_000
_MOST_SPELLINGS = 30
_NOT_A_TIME = "is not a date and time; write it as 2026-01-15T07:30:00Z, or remove the row"
_YEAR_IN_DOUBT = "could have its year first or last; write years in full, or pass --date-order if it is last"
_ORDERS: dict[DateOrder, tuple[str, str]] = {"day-first": ("%d", "%m"), "month-first": ("%m", "%d")}

# {a} and {b} are the day and the month, in an order that only the whole column can tell.
_DATES = {
    re.compile(pattern): template
    for pattern, template in {
        r"\d{4}([-/.])\d\d?\1\d\d?": r"%Y\1%m\1%d",
        r"\d{8}": "%Y%m%d",
        r"\d\d?\.\d\d?\.\d{4}": "%d.%m.%Y",
        r"\d\d?\.\d\d?\.\d\d": "%d.%m.%y",
        r"\d\d?([-/])\d\d?\1\d{4}": r"{a}\1{b}\1%Y",
        r"\d\d?([-/])\d\d?\1\d\d": r"{a}\1{b}\1%y",
        r"\d\d?([- /])[A-Za-z]{3,9}\1\d{4}": r"%d\1%B\1%Y",
        r"\d\d?([- /])[A-Za-z]{3,9}\1\d\d": r"%d\1%B\1%y",
        r"[A-Za-z]{3,9} \d\d?(,?) \d{4}": r"%B %d\1 %Y",
    }.items()
}
_CLOCK = re.compile(
    r"(?:(?P<gap>[Tt_]|,? +)(?P<hour>\d\d?)(?P<colon>[:.]?)(?P<minute>\d\d)"
    r"(?P<seconds>(?P=colon)\d\d(?P<fraction>\.\d+)?)?(?P<half> ?[AaPp][Mm])?"
    r"(?P<zone>(?: ?(?P<letters>[A-Za-z]{1,4}))?(?: ?(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?))?"
)
_HOURS_AHEAD = {
    **dict.fromkeys(("Z", "UTC", "GMT", "WET"), 0),
    **dict.fromkeys(("BST", "WEST", "CET", "MEZ"), 1),
    **dict.fromkeys(("CEST", "MESZ", "EET"), 2),
    **{"EEST": 3, "EDT": -4, "EST": -5, "CDT": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8},
    **{"AWST": 8, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}
"""CST and IST each name several zones, so they are understood only as the home's own."""


class Stamps(NamedTuple):
    milliseconds: Ints
    """Since 1970, on the clock that the stamp was written by."""
    on_wall_clock: Flags
    """True where that is not known to be UTC."""


class _Spelling(NamedTuple):
    format: str
    has_clock: bool
    ending: str
    """Taken as a literal, which Polars parses eight times faster than an offset."""
    has_zone: bool
    shift_ms: int


def parse_stamps(
    table: Table,
    text: pl.Series,
    bare_dates: bool = False,
    date_order: DateOrder | None = None,
    zone: dt.tzinfo = dt.UTC,
    part: Part | None = None,
) -> Stamps:
    """The stamps may use the abbreviations of `zone`, the home's. `part` is told the order they show."""
    shown = None
    orders = list(_ORDERS)
    if date_order == "month-first" or _hints_at_month_first(text):
        orders.reverse()
    stamps, spellings = _parse(text, *_ORDERS[orders[0]], zone)
    # A spreadsheet may leave out midnight, but not every time of day.
    if spellings and not bare_dates and not any(spelling.has_clock for spelling in spellings):
        raise table.refusal_at(
            0, text, "has dates with no time of day; export a reading for each hour or less"
        )
    has_short_year = any(re.match(r"(%d|{a}).(%m|{b}).%y", spelling.format) for spelling in spellings)
    if has_short_year and (year_first := _with_year_first(table, text, stamps, date_order, zone)):
        return year_first
    has_order = any("{a}" in spelling.format for spelling in spellings)
    if has_order and _is_settled(stamps, spellings):
        shown = orders[0]
    elif has_order:
        other, _ = _parse(text, *_ORDERS[orders[1]], zone)
        faults = [np.count_nonzero(reading.milliseconds == _UNREAD) for reading in (stamps, other)]
        if faults[1] < faults[0]:
            stamps, shown = other, orders[1]
        elif faults[1]:
            shown = orders[0]
        elif not date_order:
            table.reject(
                pl.Series(stamps.milliseconds != other.milliseconds),
                text,
                "could be day-first or month-first; say which with --date-order, or write dates year-first",
                AmbiguousDatesError,
            )
    if stamps.milliseconds.min(initial=0) == _UNREAD:
        table.reject(pl.Series(stamps.milliseconds == _UNREAD), text, _NOT_A_TIME)
    has_hyphens = any(spelling.format.startswith("{a}-{b}-%y") for spelling in spellings)
    if has_hyphens and not date_order and not _year_seems_last(text):
        raise table.refusal_at(0, text, _YEAR_IN_DOUBT)
    if part and shown:
        part.date_order = shown
    return stamps


def has_clock(stamp: str) -> bool:
    spelling = _any_spelling_of(stamp)
    return spelling is not None and spelling.has_clock


def has_date(stamp: str) -> bool:
    return _any_spelling_of(stamp) is not None


def has_zone(stamp: str) -> bool:
    spelling = _any_spelling_of(stamp)
    return spelling is not None and spelling.has_zone


def _any_spelling_of(stamp: str) -> _Spelling | None:
    stamp = stamp.strip()
    if (spelling := _spelling_of(stamp, dt.UTC)) or len(re.findall(r"\d+", stamp)) < 2:
        return spelling
    return _spelling_of(plainly_written(pl.Series([stamp]))[0], dt.UTC)


def _hints_at_month_first(text: pl.Series) -> bool:
    """Only to spare a second parse."""
    return any(re.match(r"\d\d?[-/](1[3-9]|[23]\d)[-/]", stamp) for stamp in samples(text)) and not re.match(
        r"(1[3-9]|[23]\d)[-/]", text[0]
    )


def _is_settled(stamps: Stamps, spellings: list[_Spelling]) -> bool:
    """Whether all were read, and some day is too high to be a month."""
    if stamps.milliseconds.min() == _UNREAD or not all(
        "{a}" in one.format and not one.shift_ms for one in spellings
    ):
        return False
    days = stamps.milliseconds[:: len(stamps.milliseconds) // 100 + 1].astype("datetime64[ms]")
    return bool(np.any(days - days.astype("datetime64[M]") >= np.timedelta64(12, "D")))


def _with_year_first(
    table: Table, text: pl.Series, year_last: Stamps, date_order: DateOrder | None, zone: dt.tzinfo
) -> Stamps | None:
    """If 26/01/05 and 26/01/06 show themselves to be a day apart rather than a year."""
    read = year_last.milliseconds[year_last.milliseconds != _UNREAD]
    if (len(read) and np.ptp(read) < 365 * DAY_MS) or _year_seems_last(text):
        return None
    in_full = text.str.replace(r"(^|\s)(\d\d[-/.]\d\d?[-/.]\d\d)(\D|$)", "${1}20${2}${3}")
    stamps, _ = _parse(in_full, *_ORDERS["day-first"], zone)
    is_read = stamps.milliseconds != _UNREAD
    days = np.unique(stamps.milliseconds[is_read] // DAY_MS)
    if len(days) > 1 and np.median(np.diff(days)) == 1:
        table.reject(pl.Series(~is_read), text, _NOT_A_TIME)
        return stamps
    if is_read.all() and not date_order:
        raise table.refusal_at(0, text, _YEAR_IN_DOUBT)
    return None


def _year_seems_last(text: pl.Series) -> bool:
    """26-01-15 is in 2015 to the Dutch and in 2026 to a Swede. Days change more often than years."""
    first, last = (text.str.extract(r"(\d+)[-/.]\d+[-/.](\d+)", group).n_unique() for group in (1, 2))
    return first > last


def _parse(text: pl.Series, a: str, b: str, zone: dt.tzinfo) -> tuple[Stamps, list[_Spelling]]:
    """The stamps, and the spellings met."""
    size, rows = len(text), np.zeros(0, np.int64)
    stamps: Stamps | None = None
    met: list[_Spelling] = []
    tried: list[_Spelling] = []
    is_rewritten = False
    while len(text) and len(met) < _MOST_SPELLINGS:
        spelling = _spelling_of(text[0], zone)
        if spelling is None or spelling in tried:
            if is_rewritten:
                break
            text, tried, is_rewritten = plainly_written(text), [], True
            continue
        tried.append(spelling)
        met.append(spelling)
        parsed = _in_spelling(text, spelling, spelling.format.format(a=a, b=b))
        left = np.flatnonzero(parsed == _UNREAD)
        if stamps is None:
            stamps, rows = Stamps(parsed, np.full(size, not spelling.has_zone)), left
        else:
            stamps.milliseconds[rows], stamps.on_wall_clock[rows] = parsed, not spelling.has_zone
            rows = rows[left]
        text = text.gather(left) if len(left) else text.clear()
    return stamps or Stamps(np.full(size, _UNREAD), np.zeros(size, bool)), met


def _in_spelling(text: pl.Series, spelling: _Spelling, layout: str) -> Ints:
    # Offsets change with the seasons; a Z stays.
    if len(spelling.ending) > 1 and not (fits := text.str.ends_with(spelling.ending)).all():
        text = text.set(~fits, None)  # Failing to parse a cell takes far longer than parsing it.
    moments = pl.first().str.to_datetime(layout, time_unit="ms", strict=False, cache=False)
    ticks = worked_out(text, moments.to_physical().fill_null(_UNREAD))
    parsed: Ints = to_array(ticks, np.int64)
    if parsed.min() < _YEAR_1000:  # %Y takes 26 for the year 26.
        return np.where(parsed < _YEAR_1000, _UNREAD, parsed + spelling.shift_ms)
    return parsed + spelling.shift_ms if spelling.shift_ms else parsed


def _spelling_of(stamp: str, zone: dt.tzinfo) -> _Spelling | None:
    for pattern, template in _DATES.items():
        if (date := pattern.match(stamp)) and (clock := _CLOCK.fullmatch(stamp, date.end())):
            if not clock[0]:
                return _Spelling(date.expand(template), False, "", False, 0)
            ahead = _seconds_ahead(clock, zone)
            return None if ahead is None else _with_clock(date.expand(template), clock, ahead * 1000)
    return None


def _seconds_ahead(clock: re.Match[str], zone: dt.tzinfo) -> int | None:
    """None for letters that name no one zone."""
    if clock["sign"]:
        seconds = int(clock["hours"]) * 3600 + int(clock["minutes"] or 0) * 60
        return int(f"{clock['sign']}{seconds}") if seconds <= 14 * 3600 else None
    letters = (clock["letters"] or "Z").upper()
    for month in (1, 7):
        moment = dt.datetime(2025, month, 15, tzinfo=zone)
        if moment.tzname() == letters:
            return int((moment.utcoffset() or dt.timedelta()).total_seconds())
    return _HOURS_AHEAD[letters] * 3600 if letters in _HOURS_AHEAD else None


def _with_clock(date: str, clock: re.Match[str], ahead_ms: int) -> _Spelling:
    is_zoned = bool(clock["zone"])
    if (
        clock["hour"] == "24"
        and not clock["half"]
        and not (clock["minute"] + (clock["seconds"] or "")).strip("0:.")
    ):
        return _Spelling(date + clock[0], True, clock[0], is_zoned, DAY_MS - ahead_ms)
    fields = ["%I" if clock["half"] else "%H", "%M", *(["%S"] if clock["seconds"] else [])]
    layout, ending = date + clock["gap"] + clock["colon"].join(fields), clock["zone"]
    fraction = clock["fraction"] or ""
    if len(fraction) - 1 in (3, 6, 9):
        layout += f"%.{len(fraction) - 1}f"
    elif fraction.strip(".0") or (fraction and clock["half"]):
        layout += "%.f"
    else:
        ending = fraction + ending
    if clock["half"]:
        layout += " %p" if clock["half"].startswith(" ") else "%p"
    return _Spelling(layout + ending, True, ending, is_zoned, -ahead_ms)
