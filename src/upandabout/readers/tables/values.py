"""The values of columns of readings, as the words beside them qualify them."""

import numpy as np
import polars as pl

from upandabout.model.arrays import Floats
from upandabout.model.phrases import spoken_count
from upandabout.readers.names import Heading
from upandabout.readers.parts import Part
from upandabout.readers.tables.columns import Columns
from upandabout.readers.tables.numbers import read_quantities
from upandabout.readers.tables.remarks import estimated_rows, unit_in_words
from upandabout.readers.tables.table import Table
from upandabout.readers.tables.table_feeds import with_unit_of


def values_of(
    table: Table, columns: Columns, readings: list[tuple[Heading, pl.Series]], part: Part
) -> list[tuple[Heading, Floats]]:
    quantities = read_quantities(table, readings)
    if unit := next(filter(None, map(unit_in_words, columns.words)), None):
        quantities = [(with_unit_of(heading, unit), values) for heading, values in quantities]
    if (estimated := estimated_rows(columns.words + columns.remarks)) is None:
        return quantities
    rows = int(estimated.sum())
    part.log.leave_out("", "marked as estimated", rows)
    part.log.notes.append(f"Set aside {spoken_count(rows, 'row')} marked as estimated: they count as unseen.")
    return [(heading, np.where(estimated, np.nan, values)) for heading, values in quantities]
