"""What a Green Button reading type's codes mean, and its blocks' readings as numbers."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np
import polars as pl

from upandabout.model.arrays import Flags, Floats, Ints, Times
from upandabout.model.clock import HOUR
from upandabout.readers.formats.green_button_xml import Document, Resource
from upandabout.readers.refusals import quoted, refusal

Flow = Literal["import", "net", "export"]

_WATT_HOURS, _JOULES, _WATTS = 72, 31, 38
_ELECTRICITY = {None, 0, 1, 2, 26}
_FLOWS: dict[int | None, Flow] = {None: "import", 0: "import", 1: "import", 4: "net", 19: "export"}
_RUNNING_TOTALS, _PER_INTERVAL = {1, 2, 3, 9}, 4
_EXTREMES = {8, 9, 16, 17, 23, 24, 25}
_NOT_MEASURED = {7, 8, 9, 10, 12, 15}
"""Edited by hand, estimated in two ways, questionable, forecast, and adjusted for the weather."""
_PARTLY_MEASURED = 13
_LARGEST_POWER_OF_TEN = 12


@dataclass(frozen=True)
class Meaning:
    flow: Flow | None
    """None if it is not electricity in watts or watt-hours."""
    scale: float | None
    is_power: bool
    says_register: bool
    says_per_interval: bool
    share: tuple[int, ...]
    """Its tariff's time band, tier and critical peak; all 0 unless it is only a share of what was used."""


@dataclass(frozen=True)
class Rows:
    starts: Times
    durations: Ints
    values: Floats
    is_estimated: Flags

    def where(self, wanted: Flags | Ints) -> "Rows":
        return Rows(
            self.starts[wanted], self.durations[wanted], self.values[wanted], self.is_estimated[wanted]
        )

    def in_order(self) -> "Rows":
        return self.where(np.argsort(self.starts, kind="stable"))

    def only_rise(self) -> bool:
        """Utilities also call energy per interval cumulative, so the values have to bear it out."""
        values = self.in_order().values
        changes = np.diff(values[np.isfinite(values)])
        return bool(np.sum(changes > 0) > 3 * np.sum(changes < 0))

    def as_register(self) -> "Rows":
        """A total stands at the end of its period, and speaks for the time up to the next."""
        rows = replace(self, starts=self.starts + self.durations).in_order()
        steps = np.diff(np.unique(rows.starts)).astype(float)
        return replace(rows, durations=np.full(len(rows.starts), int(np.median(steps)) if len(steps) else 0))

    def kilowatt_hours(self, meaning: Meaning, is_register: bool) -> float:
        rows = self.where(np.isfinite(self.values))
        rows = rows.where(np.unique(np.stack([rows.starts, rows.durations]), axis=1, return_index=True)[1])
        amounts = np.diff(rows.values).clip(0) if is_register else np.abs(rows.values)
        with np.errstate(over="ignore"):
            amounts = amounts * rows.durations / HOUR if meaning.is_power else amounts
            return float(amounts.sum()) * (meaning.scale or 1) / 1000


def code_of(file: Path, resource: Resource | None, name: str) -> int | None:
    text = resource.fields.get(name, "") if resource else ""
    if not text:
        return None
    if len(text) > 12 or not text.lstrip("+-").isdecimal() or text[1:2] in ("+", "-"):
        raise refusal(file, f"its {name} is {quoted(text)}, not a whole number; download it again")
    return int(text)


def meaning_of(file: Path, reading_type: Resource | None) -> Meaning:
    def code(name: str) -> int | None:
        return code_of(file, reading_type, name)

    unit, power_of_ten = code("uom") or None, code("powerOfTenMultiplier") or 0
    if abs(power_of_ten) > _LARGEST_POWER_OF_TEN:
        raise refusal(
            file, f"its powerOfTenMultiplier is {power_of_ten}, which no unit has; download it again"
        )
    is_usable = code("commodity") in _ELECTRICITY and unit in (None, _WATT_HOURS, _JOULES, _WATTS)
    is_usable &= code("dataQualifier") not in _EXTREMES or unit != _WATTS
    return Meaning(
        _FLOWS.get(code("flowDirection")) if is_usable else None,
        10.0**power_of_ten / (HOUR if unit == _JOULES else 1) if unit or power_of_ten else None,
        unit == _WATTS,
        code("accumulationBehaviour") in _RUNNING_TOTALS and unit != _WATTS,
        code("accumulationBehaviour") == _PER_INTERVAL,
        tuple(code(name) or 0 for name in ("tou", "consumptionTier", "cpp")),
    )


class Numbers:
    """All of a document's readings, converted at once."""

    def __init__(self, document: Document) -> None:
        self._file, readings = document.file, document.readings
        self._starts = self._parsed("start", readings.starts)
        self._durations = self._parsed("duration", readings.durations)
        self._values = self._parsed("value", readings.values)
        self._has_quality, self._is_estimated = np.zeros((2, len(self._values)), bool)
        doubtful = set(map(str, {*_NOT_MEASURED, _PARTLY_MEASURED}))
        self._has_quality[list(readings.qualities)] = True
        self._is_estimated[list(readings.qualities)] = [
            not doubtful.isdisjoint(map(str.strip, codes)) for codes in readings.qualities.values()
        ]

    def rows(self, blocks: list[tuple[Resource, Resource | None]]) -> Rows:
        """Each block comes with its reading type, which has the defaults."""
        sizes = [len(block.rows) for block, _ in blocks]

        def for_each_row(name: str, of_type: bool) -> Floats:
            codes = [code_of(self._file, pair[of_type], name) for pair in blocks]
            return np.repeat(np.array(codes, float), sizes)

        within = np.arange(sum(sizes)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        rows = np.repeat([block.rows.start for block, _ in blocks], sizes) + within
        starts, durations = self._starts[rows], self._durations[rows]
        if np.isnan(starts + durations).any():
            durations = np.where(np.isnan(durations), for_each_row("intervalLength", True), durations)
            starts = np.where(np.isnan(starts), for_each_row("start", False) + within * durations, starts)
        if not np.all((np.abs(starts) < 2**40) & ~(np.abs(durations) > 2**31)):
            raise refusal(self._file, "has a reading with no start in seconds since 1970; download it again")
        by_default = np.isin(for_each_row("defaultQuality", True), list(_NOT_MEASURED))
        is_estimated = np.where(self._has_quality[rows], self._is_estimated[rows], by_default)
        durations = np.nan_to_num(durations).clip(0)
        return Rows(starts.astype(np.int64), durations.astype(np.int64), self._values[rows], is_estimated)

    def _parsed(self, name: str, texts: list[str | None]) -> Floats:
        text = pl.Series(texts, dtype=pl.String).str.strip_chars()
        numbers = text.cast(pl.Float64, strict=False)
        if len(faulty := text.filter((numbers.is_null() | numbers.is_infinite()) & (text != ""))):
            raise refusal(self._file, f"has a reading whose {name} is {quoted(faulty[0])}; make it a number")
        return numbers.to_numpy()
