"""Marks what rests on hourly statistics, and takes back the minutes that were made up to learn from them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from upandabout.model.clock import DAY, HOUR, Clock, day_number, local_date
from upandabout.model.findings import Alert, Assessment, Day, Use
from upandabout.model.spans import Spans

_ROUGH_TIMES = "Only hourly statistics were kept of that time, so its minutes are not exact."


def marked_hourly(assessment: Assessment, hourly: Mapping[str, Spans]) -> Assessment:
    """`hourly` is by channel."""
    if not hourly:
        return assessment
    heeded = {one.name for one in assessment.channels if one.role not in ("automatic", "ignored")}
    anywhere = Spans.union(spans for name, spans in hourly.items() if name in heeded)
    uses = _in_whole_hours(assessment.uses, hourly, assessment.end)
    standing, channel = assessment.standing, assessment.standing.last_sign_channel
    is_plug = all(meter.name != channel for meter in assessment.meters)
    if (
        is_plug
        and standing.last_sign_at
        and hourly.get(channel or "", Spans()).contains(standing.last_sign_at)
    ):
        standing = replace(standing, last_sign_at=standing.last_sign_at // HOUR * HOUR)
    return replace(
        assessment,
        days=_marked_days(assessment, anywhere, uses),
        alerts=tuple(_qualified(alert, anywhere) for alert in assessment.alerts),
        uses=uses,
        standing=standing,
        hourly=dict(hourly),
    )


def _in_whole_hours(uses: Sequence[Use], hourly: Mapping[str, Spans], last: int) -> tuple[Use, ...]:
    """Those that then overlap become one."""
    found: list[Use] = []
    latest: dict[str, int] = {}
    for use in uses:
        spans = None if use.meter else hourly.get(use.channel)
        if spans is None or not spans.contains(use.start):
            found.append(use)
            continue
        end = use.end
        if end and spans.contains(end - 1):
            end = min(-(-end // HOUR) * HOUR, last)
        use = use._replace(start=use.start // HOUR * HOUR, end=end, hourly=True)
        before = found[latest[use.channel]] if use.channel in latest else None
        if before and (before.end or last) > use.start:
            is_sign, by_hand = before.sign_of_life or use.sign_of_life, before.by_hand or use.by_hand
            found[latest[use.channel]] = before._replace(end=end, by_hand=by_hand, sign_of_life=is_sign)
        else:
            latest[use.channel] = len(found)
            found.append(use)
    return tuple(sorted(found, key=lambda use: (use.start, use.channel)))


def _marked_days(assessment: Assessment, hourly: Spans, uses: Sequence[Use]) -> tuple[Day, ...]:
    """Those that are mostly hourly, or have such a use."""
    zone = assessment.settings.zone
    numbers = np.array([day_number(day.date) for day in assessment.days], np.int64)
    clock = Clock(zone, assessment.start, assessment.end)
    starts, ends = (
        clock.utc(days * DAY).clip(assessment.start, assessment.end) for days in (numbers, numbers + 1)
    )
    used = {local_date(use.start, zone) for use in uses if use.hourly and use.by_hand}
    return tuple(
        replace(day, hourly=True) if share > 0.5 or day.date in used else day
        for day, share in zip(assessment.days, hourly.share_between(starts, ends), strict=True)
    )


def _qualified(alert: Alert, hourly: Spans) -> Alert:
    if alert.kind == "routine_change" or not hourly.contains(alert.raised_at):
        return alert
    return replace(alert, message=f"{alert.message} {_ROUGH_TIMES}")
