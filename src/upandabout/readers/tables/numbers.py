"""Columns of numbers, however they are spelt, to floats."""

import numpy as np
import polars as pl

from upandabout.model.arrays import Floats
from upandabout.model.readings import names_whole_house
from upandabout.readers.names import VALUE_NAMES, Heading, channel_heading
from upandabout.readers.tables.table import Table, is_text, samples, to_array

_ABSENT = (
    r"^(|nan|null|none|na|n/a|n\.a\.|<na>|unavailable|unknown|missing|no data|\?|[-\p{Pd}]+"
    r"|#[\p{L}/0¡¿ ]+[!?]?)$"
)
"""The last are a spreadsheet's errors, in any language."""
_EITHER_MARK = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_UNIT = r"\s*(k?wh?|watts?)$"
_SMALLEST_EPOCH = 6e8


def is_absent(lower_case: pl.Series) -> pl.Series:
    return lower_case.str.contains(_ABSENT)


def read_numbers(table: Table, columns: list[pl.Series], precisely: bool = False) -> list[Floats]:
    """With NaN where a reading is absent. The columns share one decimal mark."""
    texts = [column.cast(pl.String) for column in columns if is_text(column)]
    from_text = iter((_plain_numbers(table, texts) or _numbers_from_text(table, texts)) if texts else [])
    return [
        _as_floats(table, next(from_text) if is_text(column) else column, precisely) for column in columns
    ]


def read_quantities(table: Table, readings: list[tuple[Heading, pl.Series]]) -> list[tuple[Heading, Floats]]:
    """As `read_numbers`, but cells may carry units, as `12 W` does. A header with none takes theirs."""
    columns = [column for _, column in readings]
    texts = [column.cast(pl.String) for column in columns if is_text(column)]
    if (plain := _plain_numbers(table, texts)) is not None:
        parsed = iter(plain)
        numbers = [next(parsed) if is_text(column) else column for column in columns]
        return [(pair[0], _as_floats(table, column)) for pair, column in zip(readings, numbers, strict=True)]
    split = [_without_units(column) for column in columns]
    values = read_numbers(table, [numbers for numbers, _ in split])
    return [
        (heading, own) if units is None else _in_one_unit(table, heading, column, own, units)
        for (heading, column), own, (_, units) in zip(readings, values, split, strict=True)
    ]


def _without_units(column: pl.Series) -> tuple[pl.Series, pl.Series | None]:
    pattern = rf"(?i)(\d){_UNIT}"
    if (
        not is_text(column)
        or not column.unique().cast(pl.String).str.strip_chars().str.contains(pattern).any()
    ):
        return column, None
    text = column.cast(pl.String).str.strip_chars()
    return text.str.replace(pattern, "${1}"), text.str.extract(pattern, 2).str.to_lowercase()


def _in_one_unit(
    table: Table, heading: Heading, column: pl.Series, values: Floats, units: pl.Series
) -> tuple[Heading, Floats]:
    typed = {
        unit: channel_heading(f"value ({unit})") for unit in units.drop_nulls().unique(maintain_order=True)
    }
    first = next(iter(typed.values()))
    if not heading.scale:
        if any(unit.scale != 1 or unit.meaning != "watts" for unit in typed.values()):
            is_bare = units.is_null() & pl.Series(np.nan_to_num(values) != 0)
            table.reject(
                is_bare, column, "has no unit, though other cells have; give all or none of them one"
            )
        heading = heading._replace(meaning=first.meaning, scale=first.scale)
    values = values.astype(np.float64)
    for name, unit in typed.items():
        rows = (units == name).fill_null(False)
        if unit.meaning != heading.meaning:
            table.reject(rows, column, "mixes power with energy in one column; keep one of them")
        values[rows.to_numpy()] *= (unit.scale or 1) / (heading.scale or 1)
    return heading, values


def is_plainly_power(heading: Heading) -> bool:
    """Anything else may be a register, whose last digits float32 would lose."""
    if heading.meaning != "watts":
        return False
    return heading.scale is not None or not (heading.name in VALUE_NAMES or names_whole_house(heading.name))


def _as_floats(table: Table, column: pl.Series, precisely: bool = False) -> Floats:
    if not column.dtype.is_numeric():
        raise table.type_refusal(column, "give watts, or remove the column")
    if not precisely and is_plainly_power(table.heading(column)):
        watts = to_array(column if column.dtype == pl.Float32 else column.cast(pl.Float32), np.float32)
    else:
        watts = to_array(column if column.dtype == pl.Float64 else column.cast(pl.Float64), np.float64)
    if len(watts) and _SMALLEST_EPOCH < watts[0] < np.inf and np.all(watts > _SMALLEST_EPOCH):
        raise table.refusal_of(column, "holds times or serial numbers, not watts; remove the column")
    return watts


def _plain_numbers(table: Table, columns: list[pl.Series]) -> list[pl.Series] | None:
    """The quick way, for text that has only padding and absent readings to keep Polars from parsing it."""
    if table.points_may_group and columns:
        return None
    numbers = []
    for column in columns:
        if any("," in cell for cell in samples(column)):
            return None
        text = column.str.strip_chars()
        numbers.append(text.cast(pl.Float64, strict=False))
        if numbers[-1].null_count() > text.null_count():
            unread = text.filter(numbers[-1].is_null()).drop_nulls().unique()
            if not is_absent(unread.str.to_lowercase()).all():
                return None
        if table.sheet:
            _require_no_lost_marks(table, column)
    return numbers


def _require_no_lost_marks(table: Table, column: pl.Series) -> None:
    """Opening another country's CSV, a spreadsheet leaves 0.250 as text and takes 1.250 for 1250."""
    is_small, is_large = (column.str.contains(pattern) for pattern in (r"^0[.,]\d{3}$", r"^[1-9]\d{3,4}$"))
    if 2 * int(is_small.sum()) > column.count() and (is_small | is_large | (column == "0")).all():
        table.reject(
            is_large, column, "seems to have lost its decimal mark; give the CSV file that it came from"
        )


def _numbers_from_text(table: Table, columns: list[pl.Series]) -> list[pl.Series]:
    # Watts repeat, so each distinct spelling is worked out once.
    spellings = pl.concat([column.unique().alias("") for column in columns]).unique().drop_nulls()
    text = spellings.str.normalize("NFKC").str.strip_chars().str.to_lowercase().str.strip_prefix("'")
    text = text.str.replace("\N{MINUS SIGN}", "-").str.replace_all("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    with_point, with_comma = _parsed(text, ".", ","), _parsed(text, ",", ".")
    point_votes = (with_point.is_not_null() & with_comma.is_null()).sum()
    comma_votes = (with_comma.is_not_null() & with_point.is_null()).sum()
    numbers = with_comma if comma_votes > point_votes else with_point

    def reject(faulty: pl.Series, problem: str) -> None:
        for column in columns if faulty.any() else []:
            table.reject(column.is_in(spellings.filter(faulty).implode()), column, problem)

    is_doubtful = text.str.contains(",") | table.points_may_group
    has_number_cells = table.sheet is not None and not table.points_may_group
    if has_number_cells:  # They come with a point, whatever the text cells have.
        for column in columns:
            _require_no_lost_marks(table, column)
        if comma_votes:
            numbers = with_comma.zip_with(text.str.contains(","), with_point)
        is_doubtful = text.str.contains(r"\." if comma_votes else ",")
    reject(numbers.is_null() & ~is_absent(text), "is not a number; correct it, or leave the cell empty")
    if not point_votes and (has_number_cells or not comma_votes):
        reject(
            text.str.contains(_EITHER_MARK) & is_doubtful,
            "could have a decimal mark or a thousands separator; write it as 2800 or 2.8, say",
        )
    return [column.replace_strict(spellings, numbers, default=None) for column in columns]


def _parsed(text: pl.Series, decimal_mark: str, grouping_mark: str) -> pl.Series:
    """Null wherever the text is no number under this convention."""
    grouping = f"[{grouping_mark} ']"
    # One kind of grouping in a number, or 5 120,000 would be five million.
    groups = "|".join(rf"([{mark}]\d{{3}})+" for mark in (grouping_mark, " ", "'"))
    whole = rf"(\d*|[1-9]\d{{0,2}}({groups}))"
    fits = text.str.contains(rf"^[-+]?({whole}([{decimal_mark}]\d*)?(e[-+]?\d+)?|inf|infinity)$")
    plain = text.str.replace_all(grouping, "").str.replace(decimal_mark, ".", literal=True)
    return plain.cast(pl.Float64, strict=False).set(~fits, None)
