"""Entities' states, from the short form in which the WebSocket API sends them."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field, TypeAdapter

from upandabout.readers.formats.home_assistant.entities import UNITS, Kind

GONE = ""
"""A removed entity's state in the history. Whatever value it has next may have been restored."""
NO_VALUES = ("unavailable", "unknown", GONE)
_RELAY = {"on": 1.0, "off": 0.0}
_Moment = Annotated[float, Field(gt=0, lt=2**33)]


class Row(NamedTuple):
    at: float
    entity_id: str
    state: str
    unit: str | None = None
    is_new: bool = True
    """False if only its attributes changed."""

    def value(self, kind: Kind) -> float | None:
        """In watts or watt-hours, or 1 for a relay that is on."""
        if kind == "switch":
            return _RELAY.get(self.state)
        measures, scale = UNITS.get(self.unit or "", ("other", 0))
        try:
            value = float(self.state) * scale
        except ValueError:
            return None
        return value if measures == kind and math.isfinite(value) else None


class _Recorded(BaseModel):
    s: str | None
    a: dict[str, Any] = {}
    lu: _Moment
    lc: _Moment | None = None


class _Fields(BaseModel):
    s: str | None = None
    a: dict[str, Any] = {}
    lu: _Moment | None = None
    lc: _Moment | None = None


class _Change(BaseModel):
    added: _Fields = Field(_Fields(), alias="+")
    removed: dict[str, list[str]] = Field({}, alias="-")


class _Event(BaseModel):
    a: dict[str, _Fields] = {}
    c: dict[str, _Change] = {}
    r: list[str] = []


_HISTORY = TypeAdapter(dict[str, list[_Recorded]])


def _unit(attributes: Mapping[str, Any]) -> str | None:
    unit = attributes.get("unit_of_measurement")
    return unit if isinstance(unit, str) else None


def recorded_rows(result: object) -> list[Row]:
    """From an answer to `history/history_during_period`, in order of time."""
    rows = [
        Row(row.lu, entity_id, row.s or GONE, _unit(row.a), row.lc is None)
        for entity_id, own in _HISTORY.validate_python(result).items()
        for row in own
    ]
    return sorted(rows, key=lambda row: row.at)


def live_rows(event: object, standing: Mapping[str, Row], now: float) -> list[Row]:
    """From an event of `subscribe_entities`, which gives only what differs from the `standing` rows."""
    parts = _Event.model_validate(event)
    rows = [Row(now, entity_id, GONE) for entity_id in parts.r]
    rows += [_updated(Row(now, entity_id, GONE), fields, now) for entity_id, fields in parts.a.items()]
    for entity_id, change in parts.c.items():
        if before := standing.get(entity_id):
            keeps_unit = "unit_of_measurement" not in change.removed.get("a", ())
            rows.append(_updated(before if keeps_unit else before._replace(unit=None), change.added, now))
    return rows


def _updated(before: Row, fields: _Fields, now: float) -> Row:
    # It stands in for an entity whose integration is not loaded.
    state = GONE if fields.a.get("restored") else before.state if fields.s is None else fields.s
    at = fields.lu or fields.lc or now
    return Row(at, before.entity_id, state, _unit(fields.a) or before.unit, fields.lu is None)
