"""n3rgy."""

from upandabout.readers.tables.table import TableFormat

FORMAT = TableFormat("n3rgy", lambda header: False)
