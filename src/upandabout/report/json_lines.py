"""Findings as lines of JSON, for programs."""

import datetime as dt
import json
import math

from upandabout.model.findings import Alert, Assessment, Channel, Day, Standing, Use
from upandabout.model.trends import Change, Trend
from upandabout.report.weekly import weeks_of

_SCORE_PLACES = 16
"""In a busy home, a score and its threshold differ only far behind the point."""


def assessment_json(assessment: Assessment) -> str:
    zone = assessment.settings.zone
    return json.dumps(
        {
            "home": assessment.home,
            "timezone": assessment.settings.timezone,
            "method": assessment.settings.method,
            "start": json_time(assessment.start, zone),
            "end": json_time(assessment.end, zone),
            "standing": _standing(assessment.standing, zone),
            "days": _days(assessment),
            "alerts": [_alert(alert, zone) for alert in assessment.alerts],
            "changes": [_change(change, zone) for change in assessment.changes],
            "trends": [_trend(trend, assessment) for trend in assessment.trends],
            "channels": [_channel(channel, zone) for channel in assessment.channels],
            "notes": assessment.notes,
            **_thresholds(assessment),
        }
    )


def use_json(use: Use, zone: dt.tzinfo) -> str:
    return json.dumps(
        {
            "appliance": use.channel,
            "start": json_time(use.start, zone),
            "end": json_time(use.end, zone),
            "by_hand": bool(use.by_hand),
            "sign_of_life": bool(use.sign_of_life),
            "confidence": use.confidence,
            "meter": use.meter,
            "hourly": use.hourly,
        }
    )


def _standing(standing: Standing, zone: dt.tzinfo) -> dict[str, object]:
    return {
        "situation": standing.situation,
        "last_sign_at": json_time(standing.last_sign_at, zone),
        "last_sign_channel": standing.last_sign_channel,
        "deadline": json_time(standing.deadline, zone),
        "typical_hours_to_alert": json_number(standing.typical_hours_to_alert, places=2),
        "worst_hours_to_alert": json_number(standing.worst_hours_to_alert, places=2),
        "learning_days_left": int(standing.learning_days_left),
        "advice": standing.advice,
    }


def _days(assessment: Assessment) -> list[dict[str, object]]:
    days = [day_fields(day) for day in assessment.days]
    if mixture := assessment.mixture:
        for day, score, week_score in zip(days, mixture.by_day, mixture.by_week, strict=True):
            day.update(
                score=json_number(score, _SCORE_PLACES), week_score=json_number(week_score, _SCORE_PLACES)
            )
    return days


def _thresholds(assessment: Assessment) -> dict[str, object]:
    if (mixture := assessment.mixture) is None:
        return {}
    return {
        "score_threshold": json_number(mixture.day_threshold, _SCORE_PLACES),
        "week_score_threshold": json_number(mixture.week_threshold, _SCORE_PLACES),
    }


def day_fields(day: Day) -> dict[str, object]:
    return {
        "date": day.date.isoformat(),
        "status": day.status,
        "belief": json_number(day.belief),
        "plausibility": json_number(day.plausibility),
        "reasons": day.reasons,
        "windows": [
            {
                "start": window.start,
                "normal": json_number(window.normal),
                "abnormal": json_number(window.abnormal),
                "unknown": json_number(window.unknown),
                "classification": window.classification,
                "appliances": window.appliances,
            }
            for window in day.windows
        ],
        "coverage": json_number(day.coverage),
        "finished": bool(day.finished),
        "hourly": day.hourly,
    }


def _alert(alert: Alert, zone: dt.tzinfo) -> dict[str, object]:
    return {
        "kind": alert.kind,
        "raised_at": json_time(alert.raised_at, zone),
        "cleared_at": json_time(alert.cleared_at, zone),
        "message": alert.message,
        "channel": alert.channel,
    }


def _change(change: Change, zone: dt.tzinfo) -> dict[str, object]:
    return {
        "kind": change.kind,
        "measure": change.measure,
        "since": change.since.isoformat(),
        "found_at": json_time(change.found_at, zone),
        "ended_at": json_time(change.ended_at, zone),
        "accepted": bool(change.accepted),
        "usual": json_number(change.usual, places=3),
        "now": json_number(change.now, places=3),
        "message": change.message,
    }


def _trend(trend: Trend, assessment: Assessment) -> dict[str, object]:
    return {
        "measure": trend.measure,
        "title": trend.title,
        "activity": trend.activity,
        "unit": trend.unit,
        "sources": trend.sources,
        "weeks": [
            {"monday": week.monday.isoformat(), "value": json_number(week.value, places=3), "days": week.days}
            for week in weeks_of(trend, assessment)
        ],
    }


def _channel(channel: Channel, zone: dt.tzinfo) -> dict[str, object]:
    return {
        "name": channel.name,
        "role": channel.role,
        "role_reason": channel.role_reason,
        "standby_watts": json_number(channel.standby_watts, places=1),
        "running_watts": json_number(channel.running_watts, places=1),
        "first_seen": json_time(channel.first_seen, zone),
        "meter": channel.meter,
    }


def json_time(moment: int | None, zone: dt.tzinfo) -> str | None:
    return None if moment is None else dt.datetime.fromtimestamp(moment, zone).isoformat()


def json_number(value: float | None, places: int = 6) -> float | None:
    # JSON has no NaN or infinity, and strict parsers refuse Python's spelling of them.
    return round(float(value), places) if value is not None and math.isfinite(value) else None
