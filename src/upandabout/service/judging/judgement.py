"""One pass of the engine over a case. It touches no store."""

import math
from dataclasses import replace
from typing import NamedTuple

from upandabout.engine import Glance, advance_and_glance
from upandabout.model.arrays import Times, no_times
from upandabout.model.clock import Clock
from upandabout.model.findings import Alert, Day, Findings, by_key
from upandabout.model.readings import Readings
from upandabout.model.spans import Spans
from upandabout.routine.alerts import blaming_relays
from upandabout.service.judging.case import Case
from upandabout.service.judging.outlook import SWITCHED_OFF, ChannelOutlook, Outlook
from upandabout.service.judging.settling import settled
from upandabout.state import State, dump_state, load_state


class Judgement(NamedTuple):
    days: tuple[Day, ...]
    alerts: tuple[Alert, ...]
    """Those raised since the case's start, and those that were open then."""
    outlook: Outlook
    sure_signs: Times
    saved: tuple[int, bytes] | None
    """A midnight that was passed, and the state then."""


def judge(case: Case) -> Judgement:
    readings, switched_off = _readings_of(case)
    before = replace(load_state(case.state), settings=case.settings) if case.state else State(case.settings)
    after, findings, glance = advance_and_glance(before, readings, case.until)
    saved = _to_save(after, case)
    if glance is None:
        return Judgement((), (), Outlook(case.until, "cannot_see"), no_times(), saved)
    alerts = blaming_relays(by_key(findings.alerts), glance.channels, switched_off)
    outlook = _outlook(case, glance, findings, switched_off)
    return Judgement(by_key(findings.days), alerts, outlook, glance.sure_signs, saved)


def _readings_of(case: Case) -> tuple[Readings, dict[str, Spans]]:
    power, switch_ons, switched_off = {}, {}, {}
    for name, reports in case.reports.items():
        interval_s = case.intervals[name]
        if interval_s is None:
            switch_ons[name] = reports["at"].copy()
        elif len(reports):
            heard_until = max(case.until, int(reports["at"][-1]) + 1)
            power[name], switched_off[name] = settled(name, reports, interval_s, heard_until, case.settings)
    return Readings(power, switch_ons).known_within(case.start, case.until), switched_off


def _to_save(state: State, case: Case) -> tuple[int, bytes] | None:
    midnight = int(Clock(case.settings.zone, case.until, case.until).midnight(case.until - 1))
    if midnight <= case.start:
        return None
    # On the first day nothing has been learnt, and an earlier first reading may yet arrive.
    learnt = state.checkpoint if state.checkpoint and state.checkpoint.began < midnight else None
    return midnight, dump_state(State(case.settings, learnt, until=midnight))


def _outlook(case: Case, glance: Glance, findings: Findings, switched_off: dict[str, Spans]) -> Outlook:
    unseen: dict[str, str] = {gap.channel: gap.cause for gap in findings.gaps.values() if gap.end is None}
    unseen |= {name: SWITCHED_OFF for name, off in switched_off.items() if off.contains(case.until - 1)}
    heard = {name: int(reports["at"][-1]) for name, reports in case.reports.items() if len(reports)}
    running = {use.channel for use in findings.uses.values() if use.end is None}
    alerted = {(own.kind, own.channel) for own in findings.alerts.values() if own.cleared_at is None}
    standing = glance.standing
    typical, worst = (
        None if math.isnan(hours) else round(hours, 1)
        for hours in (standing.typical_hours_to_alert, standing.worst_hours_to_alert)
    )
    return Outlook(
        case.until,
        standing.situation,
        standing.last_sign_at,
        standing.last_sign_channel,
        standing.deadline,
        typical,
        worst,
        standing.learning_days_left,
        standing.advice,
        tuple(
            ChannelOutlook(
                own.name,
                own.role,
                own.role_reason,
                heard.get(own.name),
                unseen.get(own.name),
                own.name in running,
                ("cannot_see", own.name) in alerted,
                ("left_on", own.name) in alerted,
            )
            for own in glance.channels
            if own.meter is None
        ),
        glance.in_sight,
    )
