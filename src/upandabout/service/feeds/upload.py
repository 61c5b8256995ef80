"""Past readings, from any file that `assess` reads. They are stored in short turns, so no alert waits."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sqlalchemy.orm import Session

from upandabout.model.clock import MINUTE
from upandabout.model.errors import InputError
from upandabout.model.phrases import spoken_count
from upandabout.service.archive import file_reports
from upandabout.service.audit import audit
from upandabout.service.context import Context
from upandabout.service.feeds.uploads.history import Request, Summary
from upandabout.service.feeds.uploads.notes import notes_on
from upandabout.service.feeds.uploads.reading import history_in
from upandabout.service.homes import judge_again
from upandabout.service.intake import Batch, Receipt, admit
from upandabout.service.reports import Reports, reports_from
from upandabout.service.store.homes import Home
from upandabout.service.upkeep import BETWEEN_TURNS_S

_CHOICES = ("unit", "date_order", "stamps_mark", "home")


@dataclass(frozen=True)
class Uploaded:
    channels: tuple[str, ...]
    first: int
    last: int
    accepted: int
    """Counting those that were there already. A plug's repeats of one value are thinned out first."""
    too_old: int
    notes: tuple[str, ...]


def load_history(
    context: Context, home_id: int, file: Path, actor: str, reading: Mapping[str, object]
) -> Uploaded:
    """Newest first, so that a part never looks like readings that stopped. Repeating it does no harm."""
    with context.store.read() as session:
        request = _request(_home(session, home_id), file, reading)
    with history_in(request) as (summary, slices):
        with context.store.read() as session:
            # Nothing that this adds to a reader's session is written.
            _admitted(session, now := context.now(), home_id, summary, _a_report_each(summary, now))
            notes = [*summary.notes, *notes_on(session, now, _home(session, home_id), summary)]
        accepted = too_old = ahead = 0
        for by_channel in slices:
            for receipt in _file_slice(context, home_id, summary, by_channel):
                accepted, too_old = accepted + receipt.accepted, too_old + receipt.too_old
                ahead += receipt.in_the_future
            time.sleep(BETWEEN_TURNS_S)
    with context.store.write() as session:
        judge_again(_home(session, home_id))
        detail = f"{spoken_count(accepted, 'reading')} of {spoken_count(len(summary.intervals), 'channel')}"
        audit(session, context.now(), actor, "uploaded history", home_id, detail)
    if too_old:
        notes.append(
            f"Left out {spoken_count(too_old, 'reading')} from before the days that can still be revised. "
            "To learn from them, upload the file to a new home."
        )
    if ahead:
        notes.append(
            f"Left out {spoken_count(ahead, 'reading')} from the future: check the home's time zone."
        )
    return Uploaded(
        tuple(sorted(summary.intervals)), summary.first, summary.last, accepted, too_old, tuple(notes)
    )


def _home(session: Session, home_id: int) -> Home:
    home = session.get(Home, home_id)
    if home is None or home.is_being_erased:
        raise InputError("there is no such home")
    return home


def _request(home: Home, file: Path, reading: Mapping[str, object]) -> Request:
    given: dict[str, Any] = {key: value for key, value in reading.items() if value is not None}
    if unknown := given.keys() - _CHOICES:
        raise InputError(f"{min(unknown)!r} says nothing of how to read a file; give {', '.join(_CHOICES)}")
    return Request(
        file=file.absolute(), home=given.pop("home", None), settings=replace(home.settings, **given)
    )


def _a_report_each(summary: Summary, now: int) -> dict[str, Reports]:
    return dict.fromkeys(summary.intervals, reports_from([now]))


def _admitted(
    session: Session, now: int, home_id: int, summary: Summary, by_channel: Mapping[str, Reports]
) -> list[tuple[Batch, Receipt]]:
    batches = [Batch(home_id, name, reports, summary.intervals[name]) for name, reports in by_channel.items()]
    admitted = admit(session, now, batches)
    for _, receipt in admitted:
        if receipt.refusal:
            raise InputError(f"{receipt.refusal}, or upload the file to a new home")
    return admitted


def _file_slice(
    context: Context, home_id: int, summary: Summary, by_channel: Mapping[str, Reports]
) -> list[Receipt]:
    with context.store.write() as session:
        now, home = context.now(), _home(session, home_id)
        admitted = _admitted(session, now, home_id, summary, by_channel)
        file_reports(session, now, home, {batch.channel: batch.reports for batch, _ in admitted})
        judge_again(home)
        home.due_at = now + MINUTE  # The next slice would undo a replay.
    return [receipt for _, receipt in admitted]
