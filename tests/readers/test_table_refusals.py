"""What a folder needs to know of each of its tables."""

import pytest

from upandabout.model.settings import Settings
from upandabout.readers.refusals import AmbiguousDatesError, NotReadingsError
from upandabout.readers.tables.layouts import read_table
from upandabout.readers.tables.opening import file_table


def part_of(path, date_order=None):
    return read_table(file_table(path, ()), Settings("Europe/London", date_order=date_order))


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("time,kettle\n02/03/2026 07:30,5\n", AmbiguousDatesError),
        ("time,kettle\n", NotReadingsError),
        ("time,Export (kWh)\n2026-01-15 07:30,5\n", NotReadingsError),
        ("time,channel,kWh\n2026-01-15 07:30,export,5\n", NotReadingsError),
    ],
)
def test_a_refusal_has_its_kind(write, content, kind):
    with pytest.raises(kind):
        part_of(write(content))


@pytest.mark.parametrize(
    ("date", "given", "shown"),
    [
        ("13/02/2026", None, "day-first"),
        ("02/13/2026", None, "month-first"),
        ("13/02/2026", "month-first", "day-first"),
        ("02/03/2026", "day-first", None),
        ("02/02/2026", None, None),
        ("2026-02-13", None, None),
    ],
)
def test_a_part_has_only_the_order_that_its_own_dates_show(write, date, given, shown):
    assert part_of(write(f"date,time,kettle\n{date},07:30,5\n"), given).date_order == shown
