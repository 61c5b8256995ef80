"""A table to feeds: wide, long, a list of switch-ons, or a row for each day."""

import numpy as np
import polars as pl

from upandabout.model.arrays import Floats, Ints, Times
from upandabout.model.phrases import spoken_count
from upandabout.model.readings import MAINS
from upandabout.model.settings import Settings
from upandabout.readers import energy_names
from upandabout.readers.feeds.grid import regular_interval
from upandabout.readers.feeds.series import in_order
from upandabout.readers.names import UNNAMED_ENERGY, VALUE_NAMES, Heading, channel_heading, channel_name
from upandabout.readers.parts import Part
from upandabout.readers.refusals import NotReadingsError, quoted, refusal, require_channels_within_limit
from upandabout.readers.tables.columns import Columns, differs_from_first, sort_columns
from upandabout.readers.tables.day_rows import day_slots, one_row_each
from upandabout.readers.tables.gas import CURE, GasError, require_no_gas_in_titles
from upandabout.readers.tables.numbers import read_quantities
from upandabout.readers.tables.remarks import estimated_rows, rows_not_used, unit_in_words
from upandabout.readers.tables.table import Table, as_text, rows_by_code
from upandabout.readers.tables.table_feeds import Channel, add_feeds, with_unit_of
from upandabout.readers.tables.tidying import tidied
from upandabout.readers.tables.time_columns import time_columns
from upandabout.readers.tables.timing import Timing, read_timing
from upandabout.readers.tables.titles import with_unit_of_titles

_ONLY_OUTGOING = "is energy made or sent out, not used; give the import"
_WHOLE_HOUSE_WATTS = {"import", "consumption", "verbrauch", "verbruik", "consommation", "consumo", "bezug"}


def read_table(table: Table, settings: Settings) -> Part:
    """By its format's own reader, if that has one."""
    part = Part(table.source, table.format.name, clock="")
    claimed: set[str] = set()
    for sheet in table.sheets:
        before = len(part.feeds)
        (sheet.format.read or read_layout)(rows_with_data(sheet, part), settings, part)
        if sheet.sheet and sheet.sheet.is_named_for_something:
            own = {feed.name for feed in part.feeds[before:]}
            if own & claimed:
                raise refusal(
                    sheet.source,
                    f"gives {quoted(min(own & claimed))} as another sheet does, and may be another home's; "
                    "name the sheets by month, or Home 1 and Home 2",
                )
            claimed |= own
    if table.sheet and table.sheet.passed_over:
        for name, reason in table.sheet.passed_over:
            part.log.leave_out(f"sheet {name}", reason)
        names = ", ".join(f"{quoted(name)} ({reason})" for name, reason in table.sheet.passed_over)
        part.log.notes.append(f"Sheets not read: {names}.")
    return part


def rows_with_data(table: Table, part: Part) -> Table:
    table = tidied(table)
    part.log.set_aside += table.tidying.set_aside if table.tidying else []
    return table


def read_layout(table: Table, settings: Settings, part: Part) -> None:
    timing = None
    if slots := day_slots([column.name for column in table.columns]):
        table, timing = one_row_each(table, slots, settings, part)
    table = with_unit_of_titles(table, part.log)
    found = None if timing else time_columns(table)
    columns = sort_columns(table, found.others if found else table.columns)
    if (kept := _rows_used(table, columns, part)) is not None:
        table = table.taken(kept)
        timing = timing and timing.taken(kept)
        found = found and time_columns(table)
        columns = sort_columns(table, found.others if found else table.columns)
    _add_identity(table, columns, part)
    labels, label_of_row = ([], None) if columns.label is None else channel_labels(table, columns.label)
    timing = timing or read_timing(table, found or time_columns(table), settings, part, label_of_row)
    if label_of_row is None:
        channels = _wide(table, columns, timing, part)
    else:
        channels = _labelled(
            table, columns, timing, dict(zip(labels, rows_by_code(label_of_row), strict=True)), part
        )
    add_feeds(table, channels, columns.unit, timing, settings, part)
    for name, reason in columns.set_aside.items():
        part.log.leave_out(name, reason)
    if unexpected := [name for name in columns.set_aside if name not in columns.expected]:
        part.log.notes.append(f"Not read, as not electricity used: {', '.join(unexpected)}.")


def _add_identity(table: Table, columns: Columns, part: Part) -> None:
    for name, value in columns.identity.items():
        if part.identity.setdefault(name, value) != value:
            raise refusal(
                table.source, f"differs from another sheet in {quoted(name)}; give each its own file"
            )


def _rows_used(table: Table, columns: Columns, part: Part) -> Ints | None:
    """None if all are of electricity used."""
    for column in columns.words if columns.label is None else []:
        unwanted = rows_not_used(column)
        if unwanted.all():
            raise refusal(
                table.place_of(column), f"says {quoted(column[0])}, not electricity used; {CURE}", GasError
            )
        if unwanted.any():
            part.log.leave_out("", "gas, or energy made or sent out", int(unwanted.sum()))
            return np.flatnonzero(~unwanted)
    return None


def _values(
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


def _wide(table: Table, columns: Columns, timing: Timing, part: Part) -> list[Channel]:
    readings = _only_what_is_used(table, columns)
    require_channels_within_limit(table.source, len(readings))
    _require_energy_to_be_named(table, readings)
    _require_words_harmless(table, columns, readings, timing)
    if all(heading.name in VALUE_NAMES for heading, _ in readings):
        require_no_gas_in_titles(table)
    channels = []
    for (heading, values), (_, column) in zip(_values(table, columns, readings, part), readings, strict=True):
        is_lone_value = len(readings) == 1 and heading.name in VALUE_NAMES
        if is_lone_value and table.sheet and table.sheet.is_named_for_something:
            is_meters = channel_heading(f"{table.sheet.name} energy").name == UNNAMED_ENERGY
            heading = heading._replace(name=MAINS if is_meters else channel_name(table.sheet.name))
        # Alone and unnamed, energy or a meter's means are the whole house's.
        elif (
            heading.name == UNNAMED_ENERGY
            or (len(readings) == 1 and heading.name in _WHOLE_HOUSE_WATTS)
            or (
                is_lone_value
                and (heading.meaning == "energy" or columns.unit is not None or _is_regular(timing))
            )
        ):
            heading = heading._replace(name=MAINS)
        channels.append(Channel(heading, table.place_of(column), slice(None), values))
    return channels


def _is_regular(timing: Timing) -> bool:
    return timing.seconds is not None or bool(regular_interval(_distinct(timing.times)))


def _distinct(times: Times) -> Times:
    times = in_order(times)
    return times[np.diff(times, prepend=times[0] - 1) > 0]


def _only_what_is_used(table: Table, columns: Columns) -> list[tuple[Heading, pl.Series]]:
    used = [(heading, column) for heading, column in columns.readings if not heading.is_outgoing]
    has_total = any(
        heading.name in (UNNAMED_ENERGY, MAINS) and not heading.tariff and heading.meaning == "energy"
        for heading, _ in used
    )
    for heading, column in columns.readings:
        if heading.is_outgoing and not used:
            raise refusal(table.place_of(column), _ONLY_OUTGOING, NotReadingsError)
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
        if shares_times or (is_unnamed and not _is_regular(timing)):
            table.reject(
                differs,
                column,
                "is in a column of unknown meaning; name it 'channel' or 'home', or remove it",
            )


def _labelled(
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
    ((unit, values),) = _values(table, columns, [value], part)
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
        one._replace(heading=one.heading._replace(name=MAINS))
        if one.heading.name == UNNAMED_ENERGY and (is_meters or one.heading.tariff)
        else one
        for one in channels
    ]


def channel_labels(table: Table, column: pl.Series) -> tuple[list[str], Ints]:
    """The channel names in alphabetical order, and each row's place among them."""
    text = column.cast(pl.String)
    text = text.fill_null("") if text.has_nulls() else text
    # Most names show in a few rows, and looking each row up among known ones is quicker than finding them.
    spellings = text.gather(np.arange(0, len(text), len(text) // 1009 + 1)).append(text.head(300)).unique()
    codes = text.cast(pl.Enum(sorted(spellings, key=channel_name)), strict=False)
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
