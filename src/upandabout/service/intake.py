"""The one door for reports. What it accepts is safe once the caller's transaction commits."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import func, insert, select
from sqlalchemy.orm import Session

from upandabout.model.clock import DAY, MINUTE
from upandabout.model.errors import InputError
from upandabout.model.phrases import spoken_step
from upandabout.readers.names import channel_name
from upandabout.service.judging.settling import REACHES_BACK
from upandabout.service.reports import Reports
from upandabout.service.store.homes import Arrival, Channel, Home, SavedState

MOST_CHANNELS, LONGEST_NAME = 200, 100
CLOCK_SLACK = 5 * MINUTE
"""How far ahead a device's clock may be."""
OLDEST = 20 * 366 * DAY


class Batch(NamedTuple):
    home_id: int
    channel: str
    reports: Reports
    interval_s: int | None = 0
    """As `Channel.interval_s`. Watts at an instant suit a channel of means too, and are averaged."""


class Receipt(NamedTuple):
    accepted: int = 0
    too_old: int = 0
    in_the_future: int = 0
    refusal: str | None = None
    """Why none of the batch was taken."""


def checked_channel_name(text: str) -> str:
    name = channel_name(text)
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"a channel's name needs 1 to {LONGEST_NAME} characters")
    return name


def accept(session: Session, now: int, batches: Sequence[Batch]) -> list[Receipt]:
    """A receipt for each batch, so that one home's fault does not hold up the others'."""
    admitted = admit(session, now, batches)
    rows = [
        {"home_id": batch.home_id, "channel": batch.channel, "reports": batch.reports.tobytes()}
        for batch, receipt in admitted
        if receipt.accepted
    ]
    if rows:
        session.connection().execute(insert(Arrival), rows)
    return [receipt for _, receipt in admitted]


def admit(session: Session, now: int, batches: Sequence[Batch]) -> list[tuple[Batch, Receipt]]:
    """What may be kept of each batch. New channels are added."""
    home_ids = {batch.home_id for batch in batches}
    earliest, channels = _earliest_by_home(session, now, home_ids), _channels_by_home(session, home_ids)
    admitted = []
    for batch in batches:
        try:
            if batch.home_id not in earliest:
                raise InputError("there is no such home")
            batch = batch._replace(channel=checked_channel_name(batch.channel))
            _require_fit(batch, known := channels[batch.home_id])
        except InputError as error:
            admitted.append((batch, Receipt(refusal=str(error))))
            continue
        too_old = batch.reports["at"] < earliest[batch.home_id]
        ahead = batch.reports["at"] > now + CLOCK_SLACK
        kept = batch.reports[~(too_old | ahead)]
        if known.get(batch.channel) and batch.interval_s == 0:
            kept["spot_watts"], kept["watts"] = kept["watts"], math.nan
        if len(kept) and batch.channel not in known:
            known[batch.channel] = batch.interval_s
            session.add(Channel(home_id=batch.home_id, name=batch.channel, interval_s=batch.interval_s))
        admitted.append(
            (batch._replace(reports=kept), Receipt(len(kept), int(too_old.sum()), int(ahead.sum())))
        )
    return admitted


def _earliest_by_home(session: Session, now: int, home_ids: set[int]) -> dict[int, int]:
    """Once readings have expired, the oldest saved state is as far as a home can be rewound."""
    oldest_state = select(func.min(SavedState.at)).where(SavedState.home_id == Home.id).scalar_subquery()
    rows = session.execute(select(Home.id, Home.expired_before, oldest_state).where(Home.id.in_(home_ids)))
    return {
        home_id: now - OLDEST if expired is None else (saved or expired) + REACHES_BACK
        for home_id, expired, saved in rows
    }


def _channels_by_home(session: Session, home_ids: set[int]) -> dict[int, dict[str, int | None]]:
    channels: dict[int, dict[str, int | None]] = {home_id: {} for home_id in home_ids}
    rows = select(Channel.home_id, Channel.name, Channel.interval_s).where(Channel.home_id.in_(home_ids))
    for home_id, name, interval_s in session.execute(rows):
        channels[home_id][name] = interval_s
    return channels


def _require_fit(batch: Batch, known: dict[str, int | None]) -> None:
    if batch.channel not in known:
        if len(known) >= MOST_CHANNELS:
            raise InputError(
                f"a home has at most {MOST_CHANNELS} channels, and {batch.channel!r} is one more"
            )
    elif (stored := known[batch.channel]) != batch.interval_s and not (stored and batch.interval_s == 0):
        raise InputError(
            f"{batch.channel!r} holds {_form(stored)}, and these are {_form(batch.interval_s)}; "
            "give them another channel's name"
        )


def _form(interval_s: int | None) -> str:
    if interval_s is None:
        return "switch-ons"
    return f"means of {spoken_step(interval_s)}" if interval_s else "watts at an instant"
