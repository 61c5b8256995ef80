"""Columns of numbers, however they are spelt, to floats."""

import numpy as np
import polars as pl

from upandabout.model.arrays import Floats
from upandabout.model.readings import names_whole_house
from upandabout.readers.names import VALUE_NAMES, Heading
from upandabout.readers.tables.table import Table, is_text, to_array

_ABSENT = ["", "nan", "null", "none", "na", "n/a", "#n/a", "<na>", "unavailable", "unknown"]
_EITHER_MARK = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_SMALLEST_EPOCH = 6e8


def read_numbers(table: Table, columns: list[pl.Series]) -> list[Floats]:
    """With NaN where a reading is absent. The columns share one decimal mark."""
    texts = [column.cast(pl.String) for column in columns if is_text(column)]
    from_text = iter((_plain_numbers(table, texts) or _numbers_from_text(table, texts)) if texts else [])
    return [_as_floats(table, next(from_text) if is_text(column) else column) for column in columns]


def is_plainly_power(heading: Heading) -> bool:
    """Anything else may be a register, whose last digits float32 would lose."""
    if heading.meaning != "watts":
        return False
    return heading.scale is not None or not (heading.name in VALUE_NAMES or names_whole_house(heading.name))


def _as_floats(table: Table, column: pl.Series) -> Floats:
    if not column.dtype.is_numeric():
        raise table.type_refusal(column, "give watts, or remove the column")
    if is_plainly_power(table.heading(column)):
        watts = to_array(column.cast(pl.Float32), np.float32)
    else:
        watts = to_array(column.cast(pl.Float64), np.float64)
    if _SMALLEST_EPOCH < watts[0] < np.inf and np.all(watts > _SMALLEST_EPOCH):
        raise table.refusal_of(column, "holds times or serial numbers, not watts; remove the column")
    return watts


def _plain_numbers(table: Table, columns: list[pl.Series]) -> list[pl.Series] | None:
    """The quick way, for text that has only padding and absent readings to keep Polars from parsing it."""
    if table.points_may_group:
        return None
    numbers = []
    for column in columns:
        text = column.str.strip_chars()
        numbers.append(text.cast(pl.Float64, strict=False))
        if not text.filter(numbers[-1].is_null()).unique().str.to_lowercase().is_in(_ABSENT).all():
            return None
    return numbers


def _numbers_from_text(table: Table, columns: list[pl.Series]) -> list[pl.Series]:
    # Watts repeat, so each distinct spelling is worked out once.
    spellings = pl.concat([column.unique().alias("") for column in columns]).unique().drop_nulls()
    text = spellings.str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    text = text.str.replace("\N{MINUS SIGN}", "-")
    with_point, with_comma = _parsed(text, ".", ","), _parsed(text, ",", ".")
    point_votes = (with_point.is_not_null() & with_comma.is_null()).sum()
    comma_votes = (with_comma.is_not_null() & with_point.is_null()).sum()
    numbers = with_comma if comma_votes > point_votes else with_point

    def reject(faulty: pl.Series, problem: str) -> None:
        for column in columns if faulty.any() else []:
            table.reject(column.is_in(spellings.filter(faulty).implode()), column, problem)

    reject(numbers.is_null() & ~text.is_in(_ABSENT), "is not a number; correct it, or leave the cell empty")
    if not point_votes and not comma_votes:
        reject(
            text.str.contains(_EITHER_MARK) & (text.str.contains(",") | table.points_may_group),
            "could have a decimal mark or a thousands separator; write it as 2800 or 2.8, say",
        )
    return [column.replace_strict(spellings, numbers, default=None) for column in columns]


def _parsed(text: pl.Series, decimal_mark: str, grouping_mark: str) -> pl.Series:
    """Null wherever the text is no number under this convention."""
    grouping = f"[{grouping_mark} ']"
    whole = rf"(\d*|[1-9]\d{{0,2}}({grouping}\d{{3}})+)"
    fits = text.str.contains(rf"^[-+]?({whole}([{decimal_mark}]\d*)?(e[-+]?\d+)?|inf|infinity)$")
    plain = text.str.replace_all(grouping, "").str.replace(decimal_mark, ".", literal=True)
    return plain.cast(pl.Float64, strict=False).set(~fits, None)
