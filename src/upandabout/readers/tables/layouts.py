"""A table to feeds: wide, long, a list of switch-ons, or a row for each day."""

import numpy as np

from upandabout.model.arrays import Ints
from upandabout.model.readings import MAINS
from upandabout.model.settings import Settings
from upandabout.readers.names import VALUE_NAMES
from upandabout.readers.parts import Part
from upandabout.readers.refusals import GasError, quoted, refusal
from upandabout.readers.tables.columns import Columns, sort_columns
from upandabout.readers.tables.day_rows import day_slots, one_row_each
from upandabout.readers.tables.gas import CURE
from upandabout.readers.tables.labelled import channel_labels, labelled_channels
from upandabout.readers.tables.lone_columns import note_unsaid_watts
from upandabout.readers.tables.relays import without_time_off
from upandabout.readers.tables.remarks import rows_not_used
from upandabout.readers.tables.table import Table, rows_by_code
from upandabout.readers.tables.table_feeds import add_feeds
from upandabout.readers.tables.tidying import tidied
from upandabout.readers.tables.time_columns import time_columns
from upandabout.readers.tables.timing import read_timing
from upandabout.readers.tables.titles import with_unit_of_titles
from upandabout.readers.tables.wide import wide_channels


def read_table(table: Table, settings: Settings) -> Part:
    """By its format's own reader, if that has one."""
    part = Part(table.source, table.format.name, clock="")
    claimed: set[str] = set()
    for sheet in table.sheets:
        before = len(part.feeds)
        (sheet.format.read or read_layout)(rows_with_data(sheet, part), settings, part)
        if sheet.sheet and sheet.sheet.is_named_for_something:
            own = {MAINS if feed.name in VALUE_NAMES else feed.name for feed in part.feeds[before:]}
            if own & claimed:
                raise refusal(
                    sheet.source,
                    f"gives {quoted(min(own & claimed))} as another sheet does, and may be another home's; "
                    "name the sheets by month, by appliance, or Home 1 and Home 2",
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
        channels = wide_channels(table, columns, timing, settings, part)
    else:
        channels = labelled_channels(
            table, columns, timing, dict(zip(labels, rows_by_code(label_of_row), strict=True)), part
        )
    channels = without_time_off(channels, columns, timing, settings, part)
    add_feeds(table, channels, columns.unit, timing, settings, part)
    note_unsaid_watts(channels, columns, settings, part)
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
