"""Tables that name a channel in each row: long ones, and lists of switch-ons."""

import numpy as np
import polars as pl

from upandabout.model.arrays import Ints
from upandabout.model.readings import MAINS
from upandabout.readers import energy_names
from upandabout.readers.names import UNNAMED_ENERGY, VALUE_NAMES, Heading, channel_heading, channel_name
from upandabout.readers.parts import Part
from upandabout.readers.refusals import NotReadingsError, quoted, refusal, require_channels_within_limit
from upandabout.readers.tables.columns import Columns, differs_from_first
from upandabout.readers.tables.gas import CURE
from upandabout.readers.tables.remarks import estimated_rows
from upandabout.readers.tables.table import Table, as_text, worked_out
from upandabout.readers.tables.table_feeds import Channel, with_unit_of
from upandabout.readers.tables.timing import Timing
from upandabout.readers.tables.values import values_of


def labelled_channels(
    table: Table, columns: Columns, timing: Timing, rows: dict[str, Ints], part: Part
) -> list[Channel]:
    label = columns.label
    value = next((pair for pair in columns.readings if pair[0].name in VALUE_NAMES), None)
    unknown = [column for _, column in columns.readings if value is None or column is not value[1]]
    for column in unknown + [column for column in columns.words if estimated_rows([column]) is None]:
        _require_one_meaning(table, column, rows, has_values=value is not None)
        columns.set_aside[channel_name(column.name)] = "of no known meaning"
    if value is not None:
        return _long(table, columns, value, rows, part)
    if label is None or channel_name(label.name).startswith(("channel", "device", "kana", "canal")):
        raise refusal(table.source, "has no watts column; use time,channel,watts or time,appliance")
    if pl.Series(list(rows)).cast(pl.Float64, strict=False).null_count() == 0:
        raise table.refusal_at(0, label, "holds numbers, not names; if they are watts, name it 'kettle', say")
    for name, own in rows.items():
        part.switch_ons[name] = np.concatenate([part.switch_ons.get(name, own[:0]), timing.times[own]])
    return []


def _require_one_meaning(table: Table, column: pl.Series, rows: dict[str, Ints], has_values: bool) -> None:
    """It might tell homes apart, or switch-ons from switch-offs. Words that follow the channel cannot."""
    differs = differs_from_first(column)
    if not differs.any() or (
        not column.dtype.is_numeric()
        and all(column.gather(own).n_unique() == 1 for own in rows.values())
        and has_values
    ):
        return
    table.reject(
        differs, column, "is in a column of unknown meaning; keep only time,channel,watts or time,appliance"
    )


def _long(
    table: Table, columns: Columns, value: tuple[Heading, pl.Series], rows: dict[str, Ints], part: Part
) -> list[Channel]:
    ((unit, values),) = values_of(table, columns, [value], part)
    channels = []
    for label, own in rows.items():
        heading = channel_heading(label)
        if unit.meaning == "energy" and heading.is_reading and heading.scale is None:
            as_energy = channel_heading(f"{label} energy")
            if as_energy.name == UNNAMED_ENERGY or as_energy.is_outgoing or not as_energy.is_reading:
                heading = as_energy
        if heading.is_outgoing or not heading.is_reading:
            columns.set_aside[label] = "not electricity used"
            continue
        channels.append(
            Channel(
                with_unit_of(heading, unit), f"{table.source}, channel {quoted(label)}", own, values.take(own)
            )
        )
    if not channels:
        raise refusal(table.source, f"has no channel of electricity used; {CURE}", NotReadingsError)
    unnamed = [one for one in channels if one.heading.name == UNNAMED_ENERGY]
    if len(unnamed) > 1 and not all(one.heading.tariff for one in unnamed):
        raise refusal(unnamed[1].place, "is a second total of energy; keep the rows of one")
    is_meters = len(unnamed) == len(channels) or any(energy_names.IMPORT.search(label) for label in rows)
    return [
        one.named(MAINS) if one.heading.name == UNNAMED_ENERGY and (is_meters or one.heading.tariff) else one
        for one in channels
    ]


def channel_labels(table: Table, column: pl.Series) -> tuple[list[str], Ints]:
    """The channel names in alphabetical order, and each row's place among them."""
    text = column.cast(pl.String)
    text = text.fill_null("") if text.has_nulls() else text
    # Most names show in a few rows, and looking each row up among known ones is quicker than finding them.
    spellings = text.gather(np.arange(0, len(text), len(text) // 1009 + 1)).append(text.head(300)).unique()
    codes = worked_out(text, pl.first().cast(pl.Enum(sorted(spellings, key=channel_name)), strict=False))
    if codes.has_nulls():
        spellings = spellings.append(text.filter(codes.is_null()).unique())
        require_channels_within_limit(table.source, as_text(spellings).str.to_lowercase().n_unique())
        codes = text.cast(pl.Enum(sorted(spellings, key=channel_name)))
    names = sorted(map(channel_name, spellings))
    labels = sorted(set(names))
    require_channels_within_limit(table.source, len(labels))
    places: Ints = codes.to_physical().to_numpy()
    if len(labels) < len(names):
        places = np.array([labels.index(name) for name in names], np.int16).take(places)
    if "" in labels:
        table.reject(pl.Series(places == 0), column, "names no channel; add the name, or remove the row")
    return labels, places
