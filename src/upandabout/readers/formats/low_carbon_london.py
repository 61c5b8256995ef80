"""Low Carbon London's files, known by their header, since nothing else in them says that they are in UTC."""

from upandabout.model.clock import MINUTE
from upandabout.readers.names import UNNAMED_ENERGY, Heading
from upandabout.readers.tables.day_rows import DAY_VALUES
from upandabout.readers.tables.table import TableFormat

# The home, the time and the energy, as the London Datastore and Kaggle head them.
_HEADERS = ({"lclid"}, {"datetime", "tstp"}, {"kwhhhperhalfhour", "energykwhhh"})
_BLOCKS = {"lclid", "day", "hh0", "hh47"}
_HEADINGS = {
    DAY_VALUES: Heading(UNNAMED_ENERGY, "energy", 1e3, 30 * MINUTE),
    **{name: Heading(name, "unread") for name in ("stdortou", "acorn", "acorngrouped")},
}


def _fits(header: set[str]) -> bool:
    """Two of the three will do, as people drop or rename a column."""
    return sum(bool(header & spellings) for spellings in _HEADERS) >= 2 or header >= _BLOCKS


FORMAT = TableFormat(
    "Low Carbon London", _fits, _HEADINGS, clock="UTC", stamps_mark="end", timezone="Europe/London"
)
