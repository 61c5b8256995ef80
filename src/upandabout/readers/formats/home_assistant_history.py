"""Home Assistant history."""

from upandabout.readers.tables.table import TableFormat

FORMAT = TableFormat("Home Assistant history", lambda header: False)
