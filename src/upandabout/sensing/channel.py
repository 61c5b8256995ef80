"""One channel over one stretch: its role, uses and signs of life."""

from dataclasses import replace

import numpy as np

from upandabout.model.arrays import Flags, Floats, Times, no_times
from upandabout.model.clock import MINUTE
from upandabout.model.findings import Channel, Use
from upandabout.model.settings import WATCHED_ROLES, Kind
from upandabout.model.spans import FOREVER, Spans
from upandabout.model.stretch import Stretch
from upandabout.sensing.briefness import learn_briefness
from upandabout.sensing.coverage import Trace
from upandabout.sensing.kinds import MANNERS, suggested_by
from upandabout.sensing.levels import learn_levels
from upandabout.sensing.rhythm import Rhythm
from upandabout.sensing.roles import Roles, decide_roles
from upandabout.sensing.runs import find_runs
from upandabout.sensing.sensed import ChannelMemory, Sensed
from upandabout.sensing.uses import Habits, UseTable, join_runs, worth_keeping


def kind_of(name: str, stretch: Stretch) -> Kind:
    return stretch.settings.channel(name).kind or suggested_by(name)[1]


def least_use(name: str, stretch: Stretch) -> float:
    """The watts over standby that it takes to count as on; 0 if the settings give a level of their own."""
    return 0 if stretch.settings.channel(name).on_watts else MANNERS[kind_of(name, stretch)].least


def _roles(name: str, rhythm: Rhythm, standby: Floats, stretch: Stretch) -> Roles:
    chosen = stretch.settings.channel(name)
    return decide_roles(
        chosen.role, "hand-operated" if chosen.kind else suggested_by(name)[0], rhythm, standby
    )


def _standing(roles: Roles, brief: Flags, since: int, stretch: Stretch) -> tuple[Spans, Spans, Spans]:
    """When it was watched, proven and brief."""

    def spans(days: Flags) -> Spans:
        return Spans.of(stretch.midnights[:-1][days], stretch.midnights[1:][days]).within(
            since, stretch.until
        )

    return spans(roles.days_as(*WATCHED_ROLES)), spans(roles.days_as("hand-operated")), spans(brief)


def _described(name: str, roles: Roles, first_seen: int, *levels: float) -> Channel:
    standby, running = (None if np.isnan(watts) else round(float(watts), 1) for watts in levels)
    role, reason = roles.verdicts[int(roles.daily[-1])]
    return Channel(name, role, reason, standby, running, first_seen)


def sense_power(
    name: str, memory: ChannelMemory, trace: Trace, rhythm: Rhythm, frozen: Spans, stretch: Stretch
) -> Sensed:
    chosen, kind = stretch.settings.channel(name), kind_of(name, stretch)
    manner, brief_manner = MANNERS[kind], MANNERS["brief"]
    blind = trace.blind | frozen
    histograms, levels = learn_levels(memory.histograms, trace, blind, manner, chosen, stretch)
    roles = _roles(name, rhythm, levels.standby, stretch)
    memory = replace(memory, last_reading=trace.last, rhythm=rhythm.latest(), histograms=histograms)
    channel = _described(name, roles, memory.first_seen, levels.standby[-1], levels.running[-1])
    if channel.role in ("mains", "ignored"):
        return Sensed(memory, channel, [], no_times(), no_times(), Spans(), Spans(), Spans(), blind)

    detector = "threshold" if chosen.on_watts else stretch.settings.detector
    runs = find_runs(trace, levels, detector, memory.detector_state, stretch)
    run_counts, seems_brief = learn_briefness(memory.run_counts, runs.spans, levels, stretch)
    brief = seems_brief if kind == "other" else np.full(len(stretch.days), kind == "brief")
    pause = np.where(brief | roles.days_as("automatic"), brief_manner.pause, manner.pause)
    if chosen.pause_minutes is not None:
        pause[:] = chosen.pause_minutes * MINUTE
    lag = memory.interval_s or 0
    settle = np.where(brief, brief_manner.settle, manner.settle) * (not lag)
    habits = Habits(pause, settle, brief, timed_finely=not lag)
    unseen = blind | Spans.of(-FOREVER, max(memory.blind_until, memory.first_seen))
    table, signs = join_runs(memory.uses, runs, unseen, roles, habits, stretch)

    told = table[max(len(memory.uses.starts) - 1, 0) :]
    columns = (told.starts, told.ends, told.by_hand, told.telling_from < told.ends)
    uses = [
        Use(name, start - lag, None if end == stretch.until else end - lag, by_hand, is_sign)
        for start, end, by_hand, is_sign in zip(*(column.tolist() for column in columns), strict=True)
    ]
    memory = replace(
        memory,
        blind_until=int(unseen.ends[-1]),
        detector_state=runs.state,
        run_counts=run_counts,
        uses=worth_keeping(table, stretch.until),
    )
    return Sensed(
        memory,
        channel,
        uses,
        table.starts,
        signs,
        *_standing(roles, brief, memory.first_seen, stretch),
        unseen,
    )


def sense_switch_ons(
    name: str, memory: ChannelMemory, times: Times, rhythm: Rhythm, stretch: Stretch
) -> Sensed:
    """A list cannot show a gap, so it counts as seen throughout, and each entry is a use."""
    roles = _roles(name, rhythm, np.zeros(len(stretch.days)), stretch)
    day = stretch.day_index(times)
    known = np.concatenate([[-FOREVER], memory.uses.ends, times])
    is_sign = roles.trusts(day, np.diff(known)[len(memory.uses.ends) :]) & ~stretch.visits.contains(times)
    by_hand = roles.days_as(*WATCHED_ROLES)[day]
    rows = zip(times.tolist(), by_hand.tolist(), is_sign.tolist(), strict=True)
    last = UseTable(times, times, by_hand, times)[-1:] if len(times) else memory.uses
    return Sensed(
        replace(memory, rhythm=rhythm.latest(), uses=last),
        _described(name, roles, memory.first_seen, np.nan, np.nan),
        [Use(name, time, time, hand, sign) for time, hand, sign in rows],
        times,
        times[is_sign],
        *_standing(roles, np.ones(len(stretch.days), bool), memory.first_seen, stretch),
        Spans(),
    )
