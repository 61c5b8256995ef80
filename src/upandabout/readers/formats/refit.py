"""REFIT."""

from upandabout.readers.tables.table import TableFormat

FORMAT = TableFormat("REFIT", lambda header: False)
