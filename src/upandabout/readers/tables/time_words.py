"""Dates as people and other countries write them, to the few spellings that are parsed."""

import re

import polars as pl

from upandabout.readers.names import unaccented

SERIAL_OF_1970 = 25_569
"""Spreadsheets count days from the end of 1899."""

_MONTHS = {
    "jan": "jan|ene|gen|tammi",
    "feb": "feb|fev|helmi",
    "mar": "mar(?!ras)|maer|mrz|maart|mrt|maalis",
    "apr": "apr|avr|abr|huhti",
    "may": "ma[yijg]|mei|touko",
    "jun": "jun|juin|giu|kesa",
    "jul": "jul|juil|lug|heina",
    "aug": "aug|aou|ago|elo",
    "sep": "sep|set|syys",
    "oct": "o[ckt]t|loka",
    "nov": "nov|marras",
    "dec": "de[czs]|dic|joulu",
}
_END_OF_A_MONTH = re.compile(
    r"^...$|(uar[iy]?|ier|ero|aio|rch|rz|aart|rs|rzo|rile?|une|uni|uin|nio|gno|ul[iy]|llet|lio|ust(us|i)?|ût|sto"
    r"|ber|bre|kuu|pt|ayo|gio)$"
)
# A first word is a weekday if a whole date follows it, which tells the Spanish Tuesday "mar" from March.
_WEEKDAY = r"^\p{L}+\.?,?\s+(?:(?:den|der|le|d\.) )?"
_DATE_START = r"(\d+[-/.] ?\d|\d+\S* (?:de |of )?\p{L}{3}|\d+-\p{L}{3}|\p{L}{3,}\.? \d)"
_REWRITES = (
    (r"\s+", " "),
    (r" ?\([\p{L} ]+\)$|\[.*\]$| (uhr|uur|hrs?|h)$|^'", ""),
    (_WEEKDAY + _DATE_START, "${1}"),
    (r"(\d)(st|nd|rd|th|er)\b", "${1}"),
    (r",? (at|um|om|à|a las|alle( ore)?|ore|klo?\.?|de|of|-) ", " "),
    (r" (\d\d?) ?h ?(\d\d)", " ${1}:${2}"),
    (r"([ap])\. ?m\.?", "${1}m"),
    (r"( \d\d?) ?([ap]m)$", "${1}:00 ${2}"),
    (r"(:\d\d),(\d+)", "${1}.${2}"),
    (r"^(\d\d?[:.]\d\d(?:[:.]\d\d)?(?: ?[ap]m)?),? (.*\d{4}.*)$", "${2} ${1}"),
    (r"^(\p{L}+ \d\d?) (\d\d:\d\d:\d\d(?: \p{L}+)?) (\d{4})$", "${1} ${3} ${2}"),
    (r"^(\d\d?)\. ?(\d\d?)\. ?(\d{4})", "${1}.${2}.${3}"),
    (r"^(\d\d?)\.? ?(\p{L}{3,})\.?,? ?(\d)", "${1} ${2} ${3}"),
)
_SERIAL = r"^[3-7]\d{4}([.,]\d+)?$"


def plainly_written(text: pl.Series) -> pl.Series:
    """In lower case, with English months, and without weekdays and small words."""
    cell = pl.first().str.normalize("NFKC").str.to_lowercase().str.strip_chars()
    for pattern, replacement in _REWRITES:
        cell = cell.str.replace_all(pattern, replacement)
    text = text.to_frame().select(cell).to_series()
    words = text.str.extract(r"^(?:\d\d?[-/ ])?(\p{L}{3,})")
    months = {word: month_of(word) for word in words.drop_nulls().unique().head(100)}
    if months:
        english = words.replace_strict(months, default=None, return_dtype=pl.String)
        renamed = pl.select(
            pl.lit(text).str.replace(r"\p{L}{3,}\.?", pl.lit(english.fill_null("")))
        ).to_series()
        text = renamed.zip_with(english.is_not_null(), text)
    return serials_as_text(text)


def serials_as_text(text: pl.Series, first_day: int = 0) -> pl.Series:
    """A spreadsheet's day numbers become dates and times; other cells stay."""
    is_serial = text.str.contains(_SERIAL).fill_null(False)
    if not is_serial.any():
        return text
    days = text.set(~is_serial, None).str.replace(",", ".").cast(pl.Float64) + first_day - SERIAL_OF_1970
    moments = ((days * 86_400).round().cast(pl.Int64) * 1000).cast(pl.Datetime("ms"))
    return moments.dt.strftime("%Y-%m-%d %H:%M:%S").zip_with(is_serial, text)


def month_of(word: str) -> str | None:
    return next((month for month, starts in _MONTHS.items() if re.match(starts, unaccented(word))), None)


def is_month(word: str) -> bool:
    """Unlike Margaret and decanter."""
    return bool(month_of(word) and _END_OF_A_MONTH.search(word))
