"""What each alert is about, and what it is called."""

from upandabout.model.findings import Alert, AlertKind, Assessment
from upandabout.model.phrases import capitalised, spoken_name, the_name

LASTING: tuple[AlertKind, ...] = ("night_activity", "routine_change")
"""Not urgent: raised at a midnight, about the weeks before, and open for weeks more."""
KIND_TITLES: dict[AlertKind, str] = {
    "no_activity": "No sign of life",
    "left_on": "Left on",
    "night_activity": "Up at night",
    "routine_change": "A change in routine",
    "cannot_see": "Cannot see the home",
}


def open_alerts(assessment: Assessment, *kinds: AlertKind) -> list[Alert]:
    return [alert for alert in assessment.alerts if alert.cleared_at is None and alert.kind in kinds]


def lost_device(alert: Alert) -> str | None:
    """The one plug or meter that is missed while the rest of the home is seen."""
    return alert.channel if alert.kind == "cannot_see" else None


def open_for_the_home(assessment: Assessment) -> list[Alert]:
    """A silence, a home that cannot be seen, or something left on."""
    alerts = open_alerts(assessment, "no_activity", "cannot_see", "left_on")
    return [alert for alert in alerts if not lost_device(alert)]


def appliance_left_on(alert: Alert, assessment: Assessment) -> str | None:
    """None where it shows only in a whole-house meter, which is not itself the thing left on."""
    meters = {channel.name for channel in assessment.channels if channel.role == "mains"}
    return None if alert.channel in meters else alert.channel


def alert_title(alert: Alert, assessment: Assessment) -> str:
    return title_of(alert.kind, alert.channel, appliance_left_on(alert, assessment))


def title_of(kind: AlertKind, channel: str | None, appliance: str | None) -> str:
    """`appliance` is the channel, unless that is a whole-house meter."""
    if kind == "cannot_see" and channel:
        return f"Cannot see {the_name(channel)}"
    if kind == "left_on":
        return f"{capitalised(spoken_name(appliance or 'something'))} left on"
    return KIND_TITLES[kind]
