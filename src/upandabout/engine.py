"""The one engine. A file, a live feed and a fleet all go through `advance`.

Each call moves the checkpoint to the last local midnight, then replays the day so far from it without
keeping the result. So the only places at which the work is ever split are midnights.
"""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

from upandabout.model.arrays import Times
from upandabout.model.clock import DAY, Clock
from upandabout.model.errors import InputError
from upandabout.model.findings import Assessment, Channel, Findings, Meter, Signs, Standing, by_key
from upandabout.model.readings import Readings, Recording
from upandabout.model.settings import WATCHED_ROLES, Settings
from upandabout.model.stretch import Stretch
from upandabout.routine.alerts import blaming_relays, find_alerts
from upandabout.routine.changes.follow import follow_changes
from upandabout.routine.changes.trends import trends_of
from upandabout.routine.circumstances import LEARNING_DAYS
from upandabout.routine.day_grid import DayGrid
from upandabout.routine.diary import KEPT_DAYS
from upandabout.routine.hourly import marked_hourly
from upandabout.routine.left_on import find_left_on
from upandabout.routine.normality import judge_days
from upandabout.routine.outlook import describe_standing
from upandabout.routine.published import score_as_published
from upandabout.routine.usual_day import describe_usual_day
from upandabout.routine.watch import Watch, keep_watch
from upandabout.sensing.home import sense_home
from upandabout.state import Checkpoint, State


class _Step(NamedTuple):
    stretch: Stretch
    after: Checkpoint
    findings: Findings
    channels: tuple[Channel, ...]


class Glance(NamedTuple):
    """How things stand where a call to the engine ended."""

    standing: Standing
    channels: tuple[Channel, ...]
    sure_signs: Times
    """The last half year's."""
    in_sight: bool
    """Whether anything that could show a person can be seen at this moment."""


def _step(before: Checkpoint, readings: Readings, until: int, settings: Settings) -> _Step:
    clock = Clock(settings.zone, before.at - KEPT_DAYS * DAY, until)
    stretch = Stretch(settings, clock, before.began, before.at, until)
    sensed = sense_home(before.sensing, readings.known_within(before.at, until), stretch)
    diary = before.diary
    for channel in sensed.channels.values():
        diary = diary.extended(channel)
    watched = keep_watch(before.watch, diary, stretch)
    alerts = find_alerts(before.open_alerts, watched, diary, sensed.gaps, stretch)
    left_on, too_long = find_left_on(before.left_on, sensed.heated, before.open_alerts, stretch)
    alerts += too_long
    grid = DayGrid(diary, stretch, sensed.switch_ons)
    normality, days = judge_days(before.normality, grid, alerts)
    distortions = before.distortions.extended(alerts, sensed.heated.values(), stretch)
    followed = follow_changes(before.changes, grid, distortions, before.open_alerts)
    alerts += followed.alerts
    uses = [use for channel in sensed.channels.values() for use in channel.uses]
    findings = Findings.of(days, alerts, uses, sensed.gaps, followed.changes, followed.values)

    watch = replace(watched.watch, ledger=watched.watch.ledger.trimmed(until))
    open_alerts = tuple(alert for alert in by_key(findings.alerts) if alert.cleared_at is None)
    after = Checkpoint(
        before.began,
        until,
        watch,
        sensed.memory,
        diary.trimmed(until),
        normality,
        open_alerts,
        followed.memory,
        distortions.trimmed(until),
        left_on,
    )
    return _Step(stretch, after, findings, sensed.described)


def _close_days(state: State, readings: Readings, until: int) -> tuple[State, Findings]:
    if until < state.until:
        raise ValueError("`until` cannot go back")
    settings, checkpoint = state.settings, state.checkpoint
    readings = state.today.joined(readings)
    span = readings.span()
    if span and span[1] >= until:
        raise ValueError("every reading must have arrived before `until`")
    if checkpoint is None:
        if span is None:
            return replace(state, until=until), Findings()
        began = span[0]
        checkpoint = Checkpoint(began, int(Clock(settings.zone, began, began).midnight(began)), Watch(began))
    elif span and span[0] < max(checkpoint.at, checkpoint.began):
        raise ValueError("these readings belong to a closed day; advance from a state saved before it")

    findings = Findings()
    midnight = int(Clock(settings.zone, until, until).midnight(until - 1))
    if midnight > checkpoint.at:
        _, checkpoint, findings, _ = _step(checkpoint, readings, midnight, settings)
    # A copy, or the slices would keep the whole block alive.
    today = deepcopy(readings.known_within(midnight, until))
    return State(settings, checkpoint, today, until), findings


def advance(state: State, readings: Readings, until: int) -> tuple[State, Findings]:
    """Takes in readings that arrived before `until`, and judges everything up to it.

    The findings cover the time from the previous call's last midnight, so that a late reading revises its
    own day. Merge them with `Findings.updated`.
    """
    return _advance(state, readings, until)[:2]


def advance_and_glance(state: State, readings: Readings, until: int) -> tuple[State, Findings, Glance | None]:
    """`advance`, for a live home. There is no glance before the first reading."""
    state, findings, today = _advance(state, readings, until)
    if state.checkpoint is None or today is None:
        return state, findings, None
    diary, standing = today.after.diary, _standing(state.checkpoint, today)
    in_sight = bool(diary.seen.contains(until - 1))
    return state, findings, Glance(standing, today.channels, diary.sure_signs, in_sight)


def _advance(state: State, readings: Readings, until: int) -> tuple[State, Findings, _Step | None]:
    state, findings = _close_days(state, readings, until)
    if state.checkpoint is None:
        return state, findings, None
    today = _step(state.checkpoint, state.today, until, state.settings)
    return state, findings.updated(today.findings), today


def _showing_people(step: _Step) -> list[str]:
    plugs = [channel.name for channel in step.channels if channel.role in WATCHED_ROLES]
    return plugs + [name for name, track in step.after.diary.tracks.items() if track.whole_house]


def _standing(checkpoint: Checkpoint, today: _Step) -> Standing:
    days_left = max(LEARNING_DAYS - checkpoint.normality.covered_days, 0) if _showing_people(today) else 0
    now = today.after
    return describe_standing(now.watch, now.diary, now.open_alerts, today.channels, days_left, today.stretch)


def assess_recording(
    recording: Recording, settings: Settings, progress: Callable[[float], None] | None = None
) -> Assessment:
    """`advance` over a whole recording, with the day so far replayed only once, at the end."""
    state, findings = State(settings), Findings()
    for readings, until in recording.blocks():
        state, closed = _close_days(state, readings, until)
        findings = findings.updated(closed)
        if progress and state.checkpoint:
            progress((until - state.checkpoint.began) / (recording.end + 1 - state.checkpoint.began))
    if state.checkpoint is None:
        raise InputError("there are no readings, only empty cells; export the data again")

    last = _step(state.checkpoint, state.today, state.until, settings)
    stretch, now, today, channels = last
    if recording.end == stretch.start > now.began:
        # The readings end on the stroke of midnight: that closes a day and does not make another.
        today = replace(today, days={})
    findings = findings.updated(today)
    meters = tuple(
        Meter(name, recording.readings.power[name], Signs(track.signs, track.confidence))
        for name, track in now.diary.tracks.items()
        if track.whole_house
    )
    days, alerts, uses, gaps = findings.in_order()
    assessment = Assessment(
        recording.home,
        settings,
        now.began,
        recording.end,
        days,
        blaming_relays(alerts, channels, recording.switched_off),
        uses,
        gaps,
        channels,
        _standing(state.checkpoint, last),
        describe_usual_day(DayGrid(now.diary, stretch), _showing_people(last)),
        recording.notes,
        meters,
        trends_of(findings.measures, days, now.diary),
        by_key(findings.changes),
        cautions=recording.cautions,
    )
    if settings.method != "default":
        assessment = score_as_published(assessment, listed=recording.readings.switch_ons.keys())
    return marked_hourly(assessment, recording.hourly)
