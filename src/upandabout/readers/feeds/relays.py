"""A plug whose relay is off reads 0 W whatever anyone does."""

import datetime as dt

from upandabout.model.clock import HOUR
from upandabout.model.phrases import spoken_count, spoken_duration, spoken_moment
from upandabout.model.spans import Spans
from upandabout.readers.feeds.held import Steps
from upandabout.readers.parts import Log
from upandabout.readers.refusals import quoted

_LONG = 3 * HOUR
_OFTEN = 3


def time_switched_off(name: str, power: Steps, switch: Steps, zone: dt.tzinfo, log: Log) -> Spans:
    """The long spells, which count as unseen; none if the relay is how the appliance is worked.

    The last row of each is where its readings end.
    """
    off, end = switch.spans(switch.values == 0), switch.times.max(initial=0)
    told = (off.ends - off.starts >= _LONG) | (off.ends == end)
    if not told.any():
        return Spans()
    spells = Spans(off.starts[told], off.ends[told])
    since, until = list(spells)[-1]
    length = "until the readings end" if until == end else f"for {spoken_duration(until - since)}"
    others = f", and for long {spoken_count(len(spells) - 1, 'time')} before" if len(spells) > 1 else ""
    note = f"The plug of {quoted(name)} was switched off at {spoken_moment(since, zone)} {length}{others}."
    drawing = power.spans(power.values > 0)
    # A switch that is off while power flows is not this plug's relay.
    if drawing.share_between(spells.starts, spells.ends).mean() > 0.5:
        return Spans()
    if len(spells) >= _OFTEN:
        log.notes.append(f"{note} As that is common here, it counts as not used.")
        return Spans()
    told_in = log.cautions if until == end else log.notes
    told_in.append(f"{note} It could show nobody then, so that counts as unseen.")
    return spells
