"""Octopus."""

from upandabout.readers.tables.table import TableFormat

FORMAT = TableFormat("Octopus", lambda header: False)
