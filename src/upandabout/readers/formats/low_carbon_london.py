"""Low Carbon London's files, known by their header, since nothing else in them says that they are in UTC."""

from upandabout.readers.tables.table import TableFormat

# The home, the time and the energy, as the London Datastore and Kaggle head them.
_HEADERS = ({"lclid"}, {"datetime", "tstp"}, {"kwhhhperhalfhour", "energykwhhh"})


def _fits(header: set[str]) -> bool:
    """Two of the three will do, as people drop or rename a column."""
    return sum(bool(header & spellings) for spellings in _HEADERS) >= 2


FORMAT = TableFormat("Low Carbon London", _fits, clock="UTC", timezone="Europe/London")
