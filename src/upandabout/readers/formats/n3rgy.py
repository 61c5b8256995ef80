"""n3rgy's download of a British smart meter: half hours in UTC, each stamped at its end."""

from dataclasses import replace

import numpy as np

from upandabout.model.clock import MINUTE
from upandabout.model.phrases import spoken_count
from upandabout.model.settings import Settings
from upandabout.readers.names import UNNAMED_ENERGY, Heading
from upandabout.readers.parts import Feed, Part
from upandabout.readers.tables.layouts import read_layout
from upandabout.readers.tables.table import Table, TableFormat

_MOST_KWH = 50
"""In half an hour, four times what a main fuse lets through. Error codes are in the thousands or more."""


def _read(table: Table, settings: Settings, part: Part) -> None:
    read_layout(table, settings, part)
    for place, feed in enumerate(part.feeds):
        if isinstance(feed, Feed) and (codes := int(np.count_nonzero(feed.values > _MOST_KWH))):
            part.feeds[place] = replace(feed, values=np.where(feed.values > _MOST_KWH, np.nan, feed.values))
            part.log.notes.append(
                f"Took {spoken_count(codes, 'error code')} from the meter for missing readings."
            )


FORMAT = TableFormat(
    "n3rgy",
    lambda header: {"timestamputc", "energyconsumptionkwh"} <= header,
    {"energyconsumptionkwh": Heading(UNNAMED_ENERGY, "energy", 1e3, 30 * MINUTE)},
    clock="UTC",
    stamps_mark="end",
    timezone="Europe/London",
    read=_read,
)
