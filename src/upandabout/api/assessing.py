"""Reading and assessing one home."""

import datetime as dt
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from upandabout.api.arguments import AnyPath, checked_settings, home_in
from upandabout.api.frames import on_clock
from upandabout.homes import assess_home, read_home
from upandabout.model.errors import InputError
from upandabout.model.findings import Assessment, Standing
from upandabout.report.page_files import PageFiles
from upandabout.report.weekly import weeks_of

_MASSES = dict.fromkeys(("normal", "abnormal", "unknown"), pl.Float64)
_HOURLY = {"hourly": pl.Boolean}


@dataclass(frozen=True, repr=False)
class Result:
    """One home's assessment. Times in its frames are on the home's clock."""

    assessment: Assessment

    def __repr__(self) -> str:
        found = self.assessment
        return f"<Result {found.home}: {len(found.days)} days, {len(found.alerts)} alerts>"

    @property
    def standing(self) -> Standing:
        return self.assessment.standing

    @property
    def notes(self) -> tuple[str, ...]:
        return self.assessment.notes

    @cached_property
    def days(self) -> pl.DataFrame:
        schema = {"date": pl.Date, "status": pl.String, "belief": pl.Float64, "plausibility": pl.Float64}
        rest = {"reasons": pl.List(pl.String), "coverage": pl.Float64, "finished": pl.Boolean}
        days = self._frame(self.assessment.days, schema | rest | _HOURLY)
        if mixture := self.assessment.mixture:
            scores = {"score": mixture.by_day, "week_score": mixture.by_week}
            return days.hstack(pl.DataFrame(scores).cast(pl.Float64).fill_nan(None))
        return days

    @cached_property
    def windows(self) -> pl.DataFrame:
        rows = [(day.date, *window) for day in self.assessment.days for window in day.windows]
        traced: dict[str, Any] = {"classification": pl.String, "appliances": pl.List(pl.String)}
        return pl.DataFrame(rows, {"date": pl.Date, "start": pl.String, **_MASSES, **traced}, orient="row")

    @cached_property
    def alerts(self) -> pl.DataFrame:
        schema = {"kind": pl.String, "raised_at": pl.Int64, "cleared_at": pl.Int64, "message": pl.String}
        return self._frame(self.assessment.alerts, schema | {"channel": pl.String}, "raised_at", "cleared_at")

    @cached_property
    def changes(self) -> pl.DataFrame:
        what = {"kind": pl.String, "measure": pl.String, "since": pl.Date}
        course = {"found_at": pl.Int64, "ended_at": pl.Int64, "accepted": pl.Boolean}
        size = {"usual": pl.Float64, "now": pl.Float64, "message": pl.String}
        return self._frame(self.assessment.changes, what | course | size, "found_at", "ended_at")

    @cached_property
    def trends(self) -> pl.DataFrame:
        """A row for each measure and week."""
        rows = [
            (trend.measure, trend.title, trend.activity, trend.unit, trend.sources, *week)
            for trend in self.assessment.trends
            for week in weeks_of(trend, self.assessment)
        ]
        texts = dict.fromkeys(("measure", "title", "activity", "unit"), pl.String)
        week: dict[str, Any] = {"monday": pl.Date, "value": pl.Float64, "days": pl.Int64}
        return pl.DataFrame(rows, {**texts, "sources": pl.List(pl.String), **week}, orient="row")

    @cached_property
    def uses(self) -> pl.DataFrame:
        schema = {"channel": pl.String, "start": pl.Int64, "end": pl.Int64, "by_hand": pl.Boolean}
        rest = {"sign_of_life": pl.Boolean, "confidence": pl.Float64, "meter": pl.String}
        uses = self._frame(self.assessment.uses, schema | rest | _HOURLY, "start", "end")
        return uses.rename({"channel": "appliance"})

    @cached_property
    def gaps(self) -> pl.DataFrame:
        schema = {"channel": pl.String, "start": pl.Int64, "end": pl.Int64, "cause": pl.String}
        return self._frame(self.assessment.gaps, schema, "start", "end")

    @cached_property
    def channels(self) -> pl.DataFrame:
        texts = dict.fromkeys(("name", "role", "role_reason"), pl.String)
        schema = {**texts, "standby_watts": pl.Float64, "running_watts": pl.Float64, "first_seen": pl.Int64}
        return self._frame(self.assessment.channels, schema | {"meter": pl.String}, "first_seen")

    def write_report(self, file: AnyPath) -> None:
        """The same page as `--report`."""
        PageFiles(report=Path(file).expanduser()).write(self.assessment, int(time.time()))

    def write_summary(self, file: AnyPath) -> None:
        """The same one-page care summary as `--summary`."""
        PageFiles(summary=Path(file).expanduser()).write(self.assessment, int(time.time()))

    def _frame(self, records: tuple[object, ...], schema: dict[str, Any], *moments: str) -> pl.DataFrame:
        frame = pl.DataFrame({name: [getattr(record, name) for record in records] for name in schema}, schema)
        return frame.with_columns(on_clock(self.assessment.settings.timezone, name) for name in moments)


def read(
    source: object, timezone: str | dt.tzinfo | None = None, *, home: str | None = None, **options: object
) -> pl.DataFrame:
    """A file, folder or frame as `time, channel, watts`, or as `time, appliance` for a list of switch-ons."""
    recording, settings = read_home(home_in(source, home), None, checked_settings(timezone, options))
    power, switch_ons = recording.readings.power, recording.readings.switch_ons
    if power and switch_ons:
        raise InputError(f"{source}: holds both watts and lists of switch-ons; read its files one by one")
    frames = [
        pl.DataFrame({"time": series.times, "watts": series.watts}).select(
            "time", pl.lit(name).alias("channel"), "watts"
        )
        for name, series in power.items()
    ]
    frames += [
        pl.DataFrame({"time": times}).with_columns(appliance=pl.lit(name))
        for name, times in switch_ons.items()
    ]
    frame = pl.concat(frames)
    if power and recording.end > max(int(s.times.max(initial=0)) + s.interval_s for s in power.values()):
        # Rows that were empty to the end say that the home could not be seen: that must not be lost.
        frame = pl.concat(
            [frame, frame.tail(1).with_columns(time=recording.end, watts=None).cast(frame.schema)]
        )
    return frame.with_columns(on_clock(settings.timezone, "time"))


def assess(
    source: object,
    timezone: str | dt.tzinfo | None = None,
    *,
    home: str | None = None,
    config: AnyPath | None = None,
    **settings: object,
) -> Result:
    """Assesses one home: a file, a folder, or a Polars or pandas frame laid out as a file would be.

    `home` chooses one, where the path holds several.
    `settings` are the keys of `home.toml`, such as `method="alcala2017"`, and win over that file.
    Raises `InputError`, whose message is one line for the user.
    """
    file = Path(config).expanduser() if config else None
    return Result(assess_home(home_in(source, home), file, checked_settings(timezone, settings)))
