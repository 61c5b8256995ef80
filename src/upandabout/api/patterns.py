"""Activity patterns and outliers in one home."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from upandabout.api.arguments import AnyPath, checked_settings, home_in
from upandabout.api.frames import on_clock
from upandabout.homes import assess_read_home, read_home
from upandabout.model.errors import InputError
from upandabout.model.readings import Recording
from upandabout.patterns.analysis import Analysis, analyse
from upandabout.patterns.classifiers.scores import Scores
from upandabout.patterns.options import THRESHOLD, Options
from upandabout.patterns.slots import SLOTS

_NAMES = pl.List(pl.String)
_SPAN = dict.fromkeys(("start", "end"), pl.Int64)


@dataclass(frozen=True, repr=False)
class Patterns:
    """One home's. Times in its frames are on the home's clock."""

    analysis: Analysis
    recording: Recording

    def __repr__(self) -> str:
        return (
            f"<Patterns {self.recording.home}: {len(self.patterns)} patterns, {len(self.outliers)} outliers>"
        )

    @property
    def notes(self) -> tuple[str, ...]:
        return *self.analysis.assessment.notes, *self.analysis.doubts, *self.analysis.notes

    @cached_property
    def cannot(self) -> dict[str, tuple[str, ...]]:
        """By slot: what could not be done, and why."""
        both = zip(self.analysis.slots, self.analysis.classifiers, strict=True)
        return {found.slot.name: found.cannot + comparison.cannot for found, comparison in both}

    def minutes(self, slot: str) -> pl.DataFrame:
        """That slot's on/off table. A row's number is its id, and null is a plug that could not be seen."""
        names = [each.name for each in SLOTS]
        if slot not in names:
            raise InputError(f"there is no slot {slot!r}; give one of {', '.join(names)}")
        table = self.analysis.table[self.analysis.table.slots == names.index(slot)]
        times, runs = table.each_minute()
        columns = (
            pl.Series("time (appliance)" if name == "time" else name, on)
            .scatter(np.flatnonzero(~seen), None)
            .gather(runs)
            for name, on, seen in zip(table.appliances, table.on.T, table.seen.T, strict=True)
        )
        return self._on_clock(pl.DataFrame([pl.Series("time", times), *columns]), "time")

    @cached_property
    def patterns(self) -> pl.DataFrame:
        schema = {"appliances": _NAMES, "support": pl.Float64, "activity": pl.String}
        return self._by_slot((found.patterns for found in self.analysis.slots), schema)

    @cached_property
    def classifiers(self) -> pl.DataFrame:
        rows = [
            (slot.name, name, test, *scores)
            for slot, comparison in zip(SLOTS, self.analysis.classifiers, strict=True)
            for test, by_name in (("later", comparison.later), ("unseen", comparison.unseen))
            for name, scores in by_name.items()
        ]
        texts = dict.fromkeys(("slot", "classifier", "test"), pl.String)
        return pl.DataFrame(rows, texts | dict.fromkeys(Scores._fields, pl.Float64), orient="row")

    @cached_property
    def scores(self) -> pl.DataFrame:
        """Before the filter: a row for each run of alike minutes."""
        columns = ("start", "end", "id", "cluster", "score")
        frames = (
            pl.DataFrame(dict(zip(columns, found.scored, strict=True))).select(
                pl.lit(found.slot.name).alias("slot"), "id", "start", "end", "cluster", "score"
            )
            for found in self.analysis.slots
        )
        return self._on_clock(pl.concat(frames), *_SPAN)

    @cached_property
    def outliers(self) -> pl.DataFrame:
        """The oddest first."""
        scored = {"id": pl.Int64, **_SPAN, "cluster": pl.Int64, "score": pl.Float64}
        schema = {**scored, "appliances": _NAMES, "activity": pl.String, "reason": pl.String}
        frame = self._by_slot((found.outliers for found in self.analysis.slots), schema)
        return self._on_clock(frame, *_SPAN).sort("score", descending=True, maintain_order=True)

    @cached_property
    def missing(self) -> pl.DataFrame:
        schema = {**_SPAN, "activities": _NAMES, "days": pl.Int64, "reason": pl.String}
        frame = self._by_slot((found.missing for found in self.analysis.slots), schema)
        return self._on_clock(frame, *_SPAN).sort("start")

    def extended(self, source: object, *, home: str | None = None, **settings: object) -> "Patterns":
        """With later readings, which may come with or without the earlier ones.

        Only the new days are mined, and they are scored by the model as it was fitted. `settings` can add
        what has changed since, such as `away`.
        """
        before, source = self.analysis.assessment, home_in(source, home)
        chosen = vars(before.settings) | checked_settings(before.settings.timezone, settings)
        later, known = read_home(source, None, chosen | {"method": "default"})
        if later.end <= before.end:
            raise InputError("these readings end no later than those before; give some from after them")
        readings = self.recording.readings.joined(later.readings)
        if mixed := readings.power.keys() & readings.switch_ons:
            raise InputError(f"{min(mixed)!r} comes both as watts and as switch-ons; give it as before")
        recording = replace(self.recording, readings=readings, end=later.end, notes=later.notes)
        return Patterns(self.analysis.extended(assess_read_home(source, recording, known)), recording)

    def _by_slot(self, found: Iterable[Iterable[object]], schema: dict[str, Any]) -> pl.DataFrame:
        rows = [(slot.name, record) for slot, records in zip(SLOTS, found, strict=True) for record in records]
        columns = {name: [getattr(record, name) for _, record in rows] for name in schema}
        return pl.DataFrame({"slot": [slot for slot, _ in rows], **columns}, {"slot": pl.String, **schema})

    def _on_clock(self, frame: pl.DataFrame, *columns: str) -> pl.DataFrame:
        return frame.with_columns(on_clock(self.analysis.assessment.settings.timezone, *columns))


def find_patterns(
    source: object,
    timezone: str | dt.tzinfo | None = None,
    *,
    as_published: bool = False,
    support: float | None = None,
    threshold: float = THRESHOLD,
    train_until: dt.date | str | None = None,
    home: str | None = None,
    config: AnyPath | None = None,
    **settings: object,
) -> Patterns:
    """Runs the chain of Grewal, Kaur and Park (2019) on one home, given as for `assess`.

    `settings` are the keys of `home.toml`, such as `activities={"kettle + toaster": "having breakfast"}`.
    """
    chosen = checked_settings(timezone, {**settings, "train_until": train_until})
    date = chosen.pop("train_until", None)
    options = Options(as_published, support, threshold, date if isinstance(date, dt.date) else None)
    source, file = home_in(source, home), Path(config).expanduser() if config else None
    recording, known = read_home(source, file, chosen | {"method": "default"})
    return Patterns(analyse(assess_read_home(source, recording, known), options), recording)
