"""Which of a table's first rows is its header."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from upandabout.readers.names import VALUE_NAMES, column_heading
from upandabout.readers.refusals import refusal
from upandabout.readers.tables.day_rows import day_slots
from upandabout.readers.tables.time_text import has_clock
from upandabout.readers.tables.titles import is_unit, unit_in

MOST_TITLE_LINES = 50
DATA = re.compile(r"\d+[-/.]\d+[-/.]\d{2,}|\d:\d\d|\d{9}")
_NUMBER = re.compile(r"[-+]?[\d.,]+")
_MOST_SUMMARY_ROWS = 1


def find_header(rows: Iterable[Sequence[str]]) -> tuple[int, list[str]] | None:
    """Its place and its cells, among rows of trimmed cells. A summary above it may have its own."""
    seen: list[Sequence[str]] = []
    found, data_rows = None, 0
    for place, cells in enumerate(rows):
        seen.append(cells)
        has_data = any(map(DATA.search, cells))
        # Not a title such as "Date,2026-01-15".
        may_be_header = (not has_data or day_slots(cells) is not None) and _names_time_and_more(cells)
        if may_be_header and (found is None or _is_another(cells, seen[found])):
            found, data_rows = place, 0
        elif found is not None and has_data and (data_rows := data_rows + 1) > _MOST_SUMMARY_ROWS:
            break
    if found is None:
        return _above_times(seen)
    return found, _with_names_above(seen[found], seen[found - 1] if found else ())


def require_cells_apart(place: str, rows: Iterable[Sequence[str]]) -> None:
    """Opening a CSV file with another country's separator, a spreadsheet does not split its lines."""
    lines = [cells[0] for cells in rows if cells and not any(cells[1:])]
    if any(find_header(line.split(separator) for line in lines) for separator in ",;"):
        raise refusal(place, "a spreadsheet has put each whole line in one cell; give the original download")


def _with_names_above(cells: Sequence[str], above: Sequence[str]) -> list[str]:
    """A header may take two rows, with "Kettle" above "W" and nothing above "Time"."""
    headings = [column_heading(cell) for cell in cells]
    if len(above) != len(cells) or any(
        name and one.meaning == "time" for name, one in zip(above, headings, strict=True)
    ):
        return list(cells)
    # A lone "Usage (kWh)" is a whole header, whatever group it is under.
    are_several = sum(one.is_reading for one in headings) > 1
    return [
        f"{name} ({unit_in(cell)})"
        if name and one.name in VALUE_NAMES and is_unit(cell) and (are_several or cell in ("W", "kW"))
        else cell
        for name, cell, one in zip(above, cells, headings, strict=True)
    ]


def _names_time_and_more(cells: Sequence[str]) -> bool:
    return sum(map(bool, cells)) > 1 and any(column_heading(cell).meaning == "time" for cell in cells)


def _is_another(cells: Sequence[str], header: Sequence[str]) -> bool:
    """Rather than the same again, a row of units, or a reading."""
    names = [cell for cell in cells if cell and column_heading(cell).meaning != "time"]
    is_reading = any(map(_NUMBER.fullmatch, names)) and day_slots(cells) is None
    are_units = len(cells) == len(header) and all(map(is_unit, names)) and all(header)
    return sorted(cells) != sorted(header) and bool(names) and not is_reading and not are_units


def _above_times(rows: Sequence[Sequence[str]]) -> tuple[int, list[str]] | None:
    """A first column of dates and times needs no name that we know. pandas gives it none."""
    for place, (cells, below) in enumerate(pairwise(rows)):
        if any(map(DATA.search, cells)):
            continue
        first = next((column for column, cell in enumerate(below) if cell), None)
        if first is not None and any(cells[first + 1 :]) and has_clock(below[first]):
            name = f"time ({cells[first].strip('()')})" if re.fullmatch(r"[\w ]+", cells[first]) else "time"
            name = "time (UTC)" if "utc" in cells[first].lower() else name
            return place, [*cells[:first], name, *cells[first + 1 :]]
    return None
