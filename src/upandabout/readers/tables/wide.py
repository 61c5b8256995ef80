"""Tables with a column for each channel."""

import polars as pl

from upandabout.model.readings import MAINS
from upandabout.model.settings import Settings
from upandabout.readers import energy_names
from upandabout.readers.names import UNNAMED_ENERGY, VALUE_NAMES, Heading, channel_name
from upandabout.readers.parts import Part
from upandabout.readers.refusals import NotReadingsError, quoted, refusal, require_channels_within_limit
from upandabout.readers.tables.columns import Columns, differs_from_first
from upandabout.readers.tables.gas import require_no_gas_in_titles
from upandabout.readers.tables.lone_columns import are_one_channel, as_one_channel
from upandabout.readers.tables.remarks import estimated_rows
from upandabout.readers.tables.table import Table
from upandabout.readers.tables.table_feeds import Channel
from upandabout.readers.tables.timing import Timing
from upandabout.readers.tables.values import values_of


def wide_channels(
    table: Table, columns: Columns, timing: Timing, settings: Settings, part: Part
) -> list[Channel]:
    readings = _only_what_is_used(table, columns)
    require_channels_within_limit(table.source, len(readings))
    is_one_channel = are_one_channel([heading for heading, _ in readings])
    if not is_one_channel:
        _require_energy_to_be_named(table, readings)
    _require_words_harmless(table, columns, readings, timing)
    if all(heading.name in VALUE_NAMES for heading, _ in readings):
        require_no_gas_in_titles(table)
    values = values_of(table, columns, readings, part)
    channels = [
        Channel(heading, table.place_of(column), slice(None), own)
        for (heading, own), (_, column) in zip(values, readings, strict=True)
    ]
    if is_one_channel:
        return as_one_channel(table, channels, columns, timing, settings, part.log)
    return [one.named(MAINS) if one.heading.name == UNNAMED_ENERGY else one for one in channels]


def _only_what_is_used(table: Table, columns: Columns) -> list[tuple[Heading, pl.Series]]:
    used = [(heading, column) for heading, column in columns.readings if not heading.is_outgoing]
    has_total = any(
        heading.name in (UNNAMED_ENERGY, MAINS) and not heading.tariff and heading.meaning == "energy"
        for heading, _ in used
    )
    for heading, column in columns.readings:
        if heading.is_outgoing and not used:
            raise refusal(
                table.place_of(column),
                "is energy made or sent out, not used; give the import",
                NotReadingsError,
            )
        if heading.is_outgoing:
            columns.set_aside[channel_name(column.name)] = "energy made or sent out"
        elif heading.tariff and has_total:
            columns.set_aside[channel_name(column.name)] = "one rate of the total"
            columns.expected.add(channel_name(column.name))
    used = [(heading, column) for heading, column in used if not (heading.tariff and has_total)]
    totals = [pair for pair in used if pair[0].name == UNNAMED_ENERGY]
    if {heading.is_register for heading, _ in totals} == {False, True}:
        for _, column in (pair for pair in totals if pair[0].is_register):
            columns.set_aside[channel_name(column.name)] = "the running total of what is read"
            columns.expected.add(channel_name(column.name))
        used = [pair for pair in used if not (pair[0].name == UNNAMED_ENERGY and pair[0].is_register)]
    if not used:
        for column in columns.words:
            table.reject(column.is_not_null(), column, "is not a number, and no column has watts; add one")
        raise refusal(
            table.source, "has no column of watts; add one for each channel, as time,kettle,toaster"
        )
    return used


def _require_energy_to_be_named(table: Table, readings: list[tuple[Heading, pl.Series]]) -> None:
    """Alone, it is the whole house's. Beside other readings, it may as well be a plug's."""
    for heading, column in readings:
        is_meters = heading.tariff or energy_names.IMPORT.search(channel_name(column.name))
        if heading.name == UNNAMED_ENERGY and len(readings) > 1 and not is_meters:
            other = next(other for _, other in readings if other is not column)
            raise table.refusal_of(
                column,
                f"names no appliance, and stands beside {quoted(other.name)}; "
                "name it 'mains (kWh)' if it is what the whole house used, and remove any other total",
            )


def _require_words_harmless(
    table: Table, columns: Columns, readings: list[tuple[Heading, pl.Series]], timing: Timing
) -> None:
    """They might tell plugs or homes apart, whose rows would be merged."""
    for column in columns.words:
        differs = differs_from_first(column)
        if not differs.any() or estimated_rows([column]) is not None:
            continue
        pairs = pl.DataFrame({"time": timing.times, "words": column})
        shares_times = pairs.n_unique() > 1.1 * pairs["time"].n_unique()
        is_unnamed = any(heading.name in VALUE_NAMES for heading, _ in readings)
        if shares_times or (is_unnamed and not timing.is_regular):
            table.reject(
                differs,
                column,
                "is in a column of unknown meaning; name it 'channel' or 'home', or remove it",
            )
