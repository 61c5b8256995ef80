"""How things stand now, how long an alert would take in this home, and what would shorten it."""

import re
from collections.abc import Sequence

import numpy as np

from upandabout.model.arrays import Times
from upandabout.model.clock import DAY, HOUR, MINUTE
from upandabout.model.findings import Alert, Channel, Situation, Standing
from upandabout.model.phrases import spoken_name
from upandabout.model.stretch import Stretch
from upandabout.routine.diary import SHARE_DAYS, Diary
from upandabout.routine.silences import LONGEST
from upandabout.routine.watch import Watch, deadline_for, deadlines_for

_SLOT = 30 * MINUTE
_SLOW_HOURS, _FEW_SIGNS_A_DAY = 12, 3
_ENOUGH_TO_ADVISE = 7 * DAY
_HELPFUL_PLUGS = {
    "morning": (range(5, 11), ("kettle", "coffee machine", "toaster", "bedside lamp")),
    "middle of the day": (range(11, 17), ("kettle", "microwave", "radio", "television")),
    "evening": (range(17, 23), ("television", "living-room lamp", "bedside lamp", "microwave")),
}


def _hours_to_alert(watch: Watch, diary: Diary, recent: Times, stretch: Stretch) -> tuple[float, float]:
    """The mean over stops at any moment of the last weeks' ordinary life, and the longest wait of all."""
    week = stretch.start - 7 * DAY + np.arange(0, 7 * DAY, _SLOT)
    allowed = deadlines_for(week, np.full_like(week, stretch.until - 1), watch.ledger, diary, stretch) - week
    lengths = np.diff(recent)
    ordinary = (lengths < LONGEST) & (10 * diary.seen.seconds_between(recent[:-1], recent[1:]) >= 9 * lengths)
    if lengths[ordinary].sum() < DAY:
        return float(allowed.mean() / HOUR), float(allowed.max() / HOUR)
    wait = allowed[(recent[:-1][ordinary] - week[0]) // _SLOT % len(week)]
    before_alert = np.minimum(lengths[ordinary], wait)
    mean = (before_alert * (wait - before_alert / 2)).sum() / lengths[ordinary].sum()
    return float(mean / HOUR), float(allowed.max() / HOUR)


def _advice(
    channels: Sequence[Channel],
    open_alerts: Sequence[Alert],
    diary: Diary,
    recent: Times,
    hours: float,
    stretch: Stretch,
) -> list[str]:
    if not any(channel.role in ("hand-operated", None) for channel in channels):
        meter = (
            " The whole-house meter is not used for that." if any(c.role == "mains" for c in channels) else ""
        )
        return [
            f"No plug is on an appliance that a person switches by hand, so nobody can be seen.{meter}",
            "A plug on the kettle would help most, then one on the television or a lamp.",
        ]
    month = (stretch.until - SHARE_DAYS * DAY, stretch.until)
    seen_seconds = int(diary.seen.seconds_between(*month))
    signs_a_day = len(recent) * DAY / max(seen_seconds, 1)
    if seen_seconds < _ENOUGH_TO_ADVISE or (hours <= _SLOW_HOURS and signs_a_day >= _FEW_SIGNS_A_DAY):
        return []
    by_hour = np.bincount(np.unique(stretch.clock.wall(recent) // HOUR) % 24, minlength=24)
    part = min(_HELPFUL_PLUGS, key=lambda part: by_hour[_HELPFUL_PLUGS[part][0]].sum())
    lost = [alert.channel for alert in open_alerts if alert.channel]
    have = re.sub("tv|entertainment", "television", spoken_name(" ".join(diary.tracks)))
    plug = next((plug for plug in _HELPFUL_PLUGS[part][1] if plug not in have), "lamp that is used most")
    return [
        f"These plugs give too little to go on: with about {signs_a_day:.1f} signs "
        f"of life a day, an alert would typically take {hours:.0f} hours.",
        f"Least is seen in the {part}. A plug on the {plug} would help most.",
        *(f"Get the plug on the {spoken_name(name)} reporting again." for name in lost),
    ]


def _situation_and_deadline(
    watch: Watch, diary: Diary, open_alerts: Sequence[Alert], stretch: Stretch
) -> tuple[Situation, int | None]:
    now = stretch.until - 1
    if watch.overdue:
        return "no_activity", None
    if stretch.away.contains(now):
        return "away", None
    due = deadline_for(watch.since, watch.ledger, diary, stretch)
    deadline = due if due > now else None
    if not diary.seen.contains(now) or any(alert.channel is None for alert in open_alerts):
        return "cannot_see", deadline
    return "up_and_about" if watch.since in diary.signs else "waiting", deadline


def describe_standing(
    watch: Watch,
    diary: Diary,
    open_alerts: Sequence[Alert],
    channels: Sequence[Channel],
    learning_days_left: int,
    stretch: Stretch,
) -> Standing:
    situation, deadline = _situation_and_deadline(watch, diary, open_alerts, stretch)
    recent = diary.signs[diary.signs >= stretch.until - SHARE_DAYS * DAY]
    typical, worst = _hours_to_alert(watch, diary, recent, stretch)
    last_at, last_channel = diary.last_sign(stretch.until) or (None, None)
    advice = tuple(_advice(channels, open_alerts, diary, recent, typical, stretch))
    return Standing(situation, last_at, last_channel, deadline, typical, worst, learning_days_left, advice)
