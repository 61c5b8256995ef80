"""What the lines above a header, or a row under it, say of the units and the clock."""

import re
from dataclasses import replace
from zoneinfo import ZoneInfo

import polars as pl

from upandabout.model.errors import InputError
from upandabout.model.settings import find_zone
from upandabout.readers.names import channel_heading
from upandabout.readers.parts import Log
from upandabout.readers.refusals import quoted, refusal
from upandabout.readers.tables.table import Table, as_text, bare

# After a number, a unit is a total's or a rating's; after a slash, a price's. A lone W may be an initial.
_UNIT = re.compile(
    r"(?<![\w/])(?<!\d )(?<!per )(k?wh|kw|watts|kilowatts)\b|(?:\bin |[(\[]|units?\W+)(w)\b", re.IGNORECASE
)
_ZONE = re.compile(
    r"(?i:time.?zone|zeitzone|times?|timestamps?|dates?)\W+(?i:(?:are|is|in) )*"
    r"(?:(UTC|GMT)\b(?! ?[-+/] ?0*[1-9A-Z])|([A-Z][a-z]+/[A-Z][\w/]+))"
)
_ZONE_HEADERS = ("timezone", "tz", "offset", "utcoffset", "tzoffset")


def unit_in(cell: str) -> str:
    """`W`, of "[W]" and of "Power (W)"."""
    found = re.search(r"[(\[]([^()\[\]]+)[)\]]$", cell)
    return (found[1] if found else cell).strip()


def is_unit(cell: str) -> bool:
    heading = channel_heading(f"value ({unit_in(cell)})")
    return heading.scale is not None or not heading.is_reading


def with_unit(table: Table, column: pl.Series, unit: str) -> pl.Series:
    """Its own unit stands."""
    heading = table.heading(column)
    is_fixed = bare(column.name) in table.format.headings and not heading.tariff
    if heading.is_reading and heading.scale is None and not is_fixed:
        return column.alias(f"{column.name} ({unit_in(unit)})")
    return column


def with_unit_of_titles(table: Table, log: Log) -> Table:
    units = {
        (found[1] or found[2]).lower().replace("watts", "w").replace("kilo", "k"): (
            found[1] or found[2],
            title,
        )
        for title in table.titles
        for found in _UNIT.finditer(title)
    }
    if not units or any(table.heading(column).meaning == "unit" for column in table.columns):
        return table
    unit, title = next(iter(units.values()))
    columns = [with_unit(table, column, unit) for column in table.columns]
    # Where some headers have a unit, the title may be speaking of those alone.
    if any(table.heading(column).scale is not None for column in table.columns) or all(
        new is old for new, old in zip(columns, table.columns, strict=True)
    ):
        return table
    if len(units) > 1:
        raise refusal(
            table.source,
            f"its titles name both {' and '.join(unit for unit, _ in units.values())}; "
            "name the columns like 'kettle (W)' or 'mains (kWh)'",
        )
    log.notes.append(f"The values were read as {unit}, by the title {quoted(title.strip(',; '))}.")
    return replace(table, columns=columns)


def stated_zone(table: Table) -> ZoneInfo | None:
    """By a title such as "All times are UTC", or by a column of zones."""
    for column in table.columns:
        names = as_text(column).drop_nulls().unique() if bare(column.name) in _ZONE_HEADERS else pl.Series()
        if len(names) == 1 and (zone := _zone_called(names[0])):
            return zone
    for title in table.titles:
        if found := _ZONE.search(title):
            return _zone_called(found[1] or found[2])
    return None


def offsets_beside(table: Table) -> pl.Series | None:
    """A column that gives each stamp's offset, or its zone's abbreviation."""
    found = next((column for column in table.columns if bare(column.name) in _ZONE_HEADERS), None)
    return None if found is None or stated_zone(table) else as_text(found).fill_null("")


def _zone_called(name: str) -> ZoneInfo | None:
    """An abbreviation such as CET is loosely used for the home's clock, summer time and all."""
    if name in ("UTC", "GMT"):
        return find_zone("UTC")
    try:
        return find_zone(name) if "/" in name else None
    except InputError:
        return None
