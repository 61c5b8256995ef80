"""What is said when an alert has gone. Its going is not always good news."""

from collections.abc import Sequence

from upandabout.model.phrases import capitalised, spoken_moment, the_name
from upandabout.report.alert_kinds import KIND_TITLES
from upandabout.service.incidents.urgency import is_about_the_resident, is_urgent
from upandabout.service.incidents.wording import appliance_of, subject_of, titled
from upandabout.service.status import Status, last_sign_sentence, spoken_when, status_of
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Closure, Incident, Words

_NOT_CLEAR = "This is not an all-clear."


def all_clear(
    incident: Incident, home: Home, now: int, closure: Closure, others: Sequence[Incident]
) -> Words:
    """`others` are the home's incidents that stay open."""
    status = status_of(home, now)
    worrying = [other for other in others if is_urgent(other)]
    if is_about_the_resident(incident):
        subject, news = _of_the_resident(incident, home, now, closure, status, worrying)
    else:
        subject, news = _of_a_thing(incident, home, closure)
    raised = spoken_moment(incident.raised_at, home.settings.zone)
    return titled(
        home,
        subject,
        news,
        " ".join(
            f"Still open: {name}." for other in worrying if (name := subject_of(other, home)) != subject
        ),
        f'This follows the alert "{subject_of(incident, home)}" of {raised}.',
    )


def _of_the_resident(
    incident: Incident, home: Home, now: int, closure: Closure, status: Status, worrying: Sequence[Incident]
) -> tuple[str, str]:
    if status.situation == "no_activity" or status.situation == "cannot_see":
        return KIND_TITLES[status.situation], f"{_NOT_CLEAR} {status.summary}"
    if incident.hurried_at is not None:
        news = f"{_NOT_CLEAR} The resident wrote, and may need help. {last_sign_sentence(home, now)}"
        return "Please still check", news
    if incident.kind == "cannot_see":
        news = f"The monitor can see the home again. {last_sign_sentence(home, now)}"
        if (status.last_sign_at or 0) < incident.raised_at:
            news += " Nobody has been seen since the alert, so this does not show that all is well."
        if status.deadline:
            news += f" Next sign expected by {spoken_when(status.deadline, now, home.settings.zone)}."
        return "The home can be seen again", news
    if closure == "withdrawn":
        return "Alert withdrawn", f"On what the monitor now knows, it was raised too soon. {status.summary}"
    is_clear = status.situation == "up_and_about" and not worrying
    return "All clear" if is_clear else "There has been a sign of life", status.summary


def _of_a_thing(incident: Incident, home: Home, closure: Closure) -> tuple[str, str]:
    if incident.channel is None:
        if closure == "withdrawn":
            return "Notice withdrawn", "On what the monitor now knows, there was no such change."
        return (
            "A change is no longer flagged",
            "The routine has gone back, or the new one is now taken as usual.",
        )
    channel = home.outlook.channel(incident.channel) if home.outlook else None
    name = the_name(incident.channel)
    if incident.kind == "cannot_see":
        if channel and not channel.unseen_because:
            return f"{capitalised(name)} can be seen again", f"Readings from {name} are arriving again."
        return f"No longer waiting for {name}", f"There are still no readings from {name}."
    thing = name if appliance_of(incident, home) else "what was left on"
    if channel and channel.role == "ignored":
        return f"No longer watching {name}", f"{_NOT_CLEAR} It is now set to be ignored."
    if closure == "withdrawn":
        return "Alert withdrawn", "On what the monitor now knows, it was not on for too long."
    return f"{capitalised(thing)} is off now", "It has stopped drawing power."
