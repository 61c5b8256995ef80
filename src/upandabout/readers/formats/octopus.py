"""Octopus Energy's download: half hours with a start and an end. Its gas file has the same header."""

from dataclasses import replace

import numpy as np
import polars as pl

from upandabout.model.arrays import Floats
from upandabout.model.settings import Settings
from upandabout.readers.names import Heading
from upandabout.readers.parts import Feed, Part
from upandabout.readers.refusals import GasError, refusal
from upandabout.readers.tables.gas import CURE
from upandabout.readers.tables.layouts import read_layout
from upandabout.readers.tables.table import Table, TableFormat, as_text, bare

_USE, _COST, _STANDING_CHARGE = "consumptionkwh", "estimatedcostinctaxp", "standingchargeinctaxp"
_DEAREST_GAS_PENCE = 12
"""For a kWh. Electricity is cheaper at night on some tariffs, but never all day."""
_LEAST_PRICED_KWH = 0.05
_DAY_ROWS = 48
_MOST_ZEROS = 0.3


def _fits(header: set[str]) -> bool:
    return header - {_COST, _STANDING_CHARGE, ""} == {_USE, "start", "end"}


def _read(table: Table, settings: Settings, part: Part) -> None:
    columns = {bare(column.name): column for column in table.columns}
    use, cost = columns.get(_USE), columns.get(_COST)
    if use is not None and cost is not None and len(use) >= _DAY_ROWS and _is_priced_as_gas(use, cost):
        raise refusal(
            table.source,
            f"never costs {_DEAREST_GAS_PENCE}p a kWh, so it is gas; {CURE}, "
            "or remove the cost column if it is electricity",
            GasError,
        )
    read_layout(table, settings, part)
    part.feeds = [replace(feed.load(), is_surely_per_interval=True) for feed in part.feeds]
    for feed in part.feeds:
        if (
            isinstance(feed, Feed)
            and len(feed.values) >= _DAY_ROWS
            and np.mean(feed.values == 0) > _MOST_ZEROS
        ):
            part.log.notes.append(
                "Many half hours are exactly zero. Unless the home has solar panels or a battery, "
                "check that this is not the file of its gas or its export, which has the same header."
            )


def _pence_a_kwh(use: pl.Series, cost: pl.Series) -> Floats:
    kwh, pence = (as_text(column).cast(pl.Float64, strict=False).to_numpy() for column in (use, cost))
    priced = (kwh >= _LEAST_PRICED_KWH) & (pence > 0)
    return np.asarray(pence[priced] / kwh[priced])


def _is_priced_as_gas(use: pl.Series, cost: pl.Series) -> bool:
    # The first day nearly always clears it.
    if np.any(_pence_a_kwh(use.head(_DAY_ROWS), cost.head(_DAY_ROWS)) >= _DEAREST_GAS_PENCE):
        return False
    prices = _pence_a_kwh(use, cost)
    return len(prices) > 0 and prices.max() < _DEAREST_GAS_PENCE


FORMAT = TableFormat("Octopus", _fits, {_STANDING_CHARGE: Heading("standing charge", "unread")}, read=_read)
PRICED_FORMAT = replace(
    FORMAT, fits=lambda header: _fits(header) and _COST in header, timezone="Europe/London"
)
"""Pence show that the home is in Britain. The short header could be anyone's."""
