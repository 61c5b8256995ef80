"""A column that says whether a plug is switched on."""

import numpy as np

from upandabout.model.arrays import Floats, Times
from upandabout.model.readings import names_whole_house
from upandabout.model.settings import Settings
from upandabout.readers.feeds.held import Steps
from upandabout.readers.feeds.relays import time_switched_off
from upandabout.readers.parts import Part
from upandabout.readers.tables.columns import Columns
from upandabout.readers.tables.remarks import OFF
from upandabout.readers.tables.table import as_text
from upandabout.readers.tables.table_feeds import Channel
from upandabout.readers.tables.timing import Timing


def without_time_off(
    channels: list[Channel], columns: Columns, timing: Timing, settings: Settings, part: Part
) -> list[Channel]:
    kept = []
    for channel in channels:
        name = channel.heading.name
        relay = columns.relays.get(name, columns.relays.get(""))
        if relay is None or channel.heading.meaning != "watts" or names_whole_house(name):
            kept.append(channel)
            continue
        times = timing.times[channel.rows]
        states = (~as_text(relay).str.to_lowercase().is_in(OFF)).cast(float).to_numpy()[channel.rows]
        power, switch = (_steps(times, values) for values in (channel.values, states))
        off = time_switched_off(name, power, switch, settings.zone, part.log)
        part.switched_off[name] = off | part.switched_off.get(name, off)
        is_unseen = off.contains(times)
        is_unseen[times.argmin()] = False  # So that a plug that is off throughout is still there to report.
        kept.append(channel._replace(values=np.where(is_unseen, np.nan, channel.values)))
    return kept


def _steps(times: Times, values: Floats) -> Steps:
    order = np.argsort(times, kind="stable")
    return Steps(np.append(times[order], times.max() + 1), np.append(values[order], np.nan))
