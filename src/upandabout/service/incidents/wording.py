"""What a contact is asked, in words for someone who is worried and in a hurry."""

from upandabout.model.phrases import capitalised, spoken_duration, spoken_moment, spoken_name, the_name
from upandabout.model.readings import is_mains
from upandabout.report.alert_kinds import KIND_TITLES
from upandabout.service.incidents.urgency import is_urgent
from upandabout.service.status import spoken_date_and_time
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Contact, Incident, Words


def titled(home: Home, subject: str, *paragraphs: str) -> Words:
    return Words(f"{home.name}: {subject}", "\n\n".join(filter(None, paragraphs)))


def appliance_of(incident: Incident, home: Home) -> str | None:
    """None where it shows only in the meter, which is not itself the thing left on."""
    return incident.channel if incident.channel and not is_mains(incident.channel, home.settings) else None


def subject_of(incident: Incident, home: Home) -> str:
    if incident.kind == "test":
        return "Test message"
    if incident.kind == "left_on":
        return f"{capitalised(spoken_name(appliance_of(incident, home) or 'something'))} left on"
    if incident.kind == "cannot_see" and incident.channel:
        return f"Cannot see {the_name(incident.channel)}"
    return KIND_TITLES[incident.kind]


def incident_title(incident: Incident, home: Home) -> str:
    """Such as "Mum: No sign of life"."""
    return titled(home, subject_of(incident, home)).title


def _what_to_do(incident: Incident) -> str:
    if incident.kind == "no_activity":
        return "Please ring now. If there is no answer, go round or ask someone nearby to."
    if incident.kind == "left_on":
        return "Please ring, or go round, and have it switched off if it is not in use."
    if is_urgent(incident):
        return (
            "It may be only a power cut or the broadband, but the monitor cannot tell whether all is well. "
            "Please ring to check."
        )
    if incident.kind == "cannot_see":
        return "This is not urgent. When you can, check that it is plugged in and switched on."
    return "This is not urgent. It may be worth asking about when you next talk."


def _history(incident: Incident, contact: Contact) -> str:
    if incident.acknowledged_by is None:
        return ""
    if contact.id == incident.acknowledged_by_contact:
        return "You said that you would look into this. If you have, please record what you found."
    return f"{incident.acknowledged_by} answered earlier, but no outcome has been recorded."


def asking(
    incident: Incident, home: Home, contact: Contact, following: Contact | None, wait: int, is_repeat: bool
) -> Words:
    """`following` is who will be asked after `wait`, if anybody."""
    within = spoken_duration(max(wait, 60))
    if following:
        what_next = f"If you do not answer within {within}, {following.name} will be asked."
    elif contact.is_resident:
        what_next = ""
    else:
        what_next = "There is nobody to ask after you."
    if contact.is_resident:
        return _asking_resident(incident, home, what_next)
    # The reason for any other kind has its own time in it.
    is_undated = incident.kind == "cannot_see" and incident.channel is None
    raised = spoken_date_and_time(incident.raised_at, incident.opened_at, home.settings.zone)
    return titled(
        home,
        subject_of(incident, home) + (" (still open)" if is_repeat else ""),
        incident.message + (f" This alert was raised at {raised}." if is_undated else ""),
        _history(incident, contact),
        _what_to_do(incident),
        what_next,
    )


def _asking_resident(incident: Incident, home: Home, what_next: str) -> Words:
    if incident.kind == "left_on":
        appliance = appliance_of(incident, home)
        what = the_name(appliance) if appliance else "something"
        title, body = (
            f"Is {what} still on?",
            f"{incident.message} If you are not using it, please switch it off.",
        )
    elif incident.kind == "no_activity":
        title = "Are you all right?"
        body = "It has been quieter than usual at home. If all is well, please answer this message."
    else:
        title = "Are you all right?"
        body = (
            "The monitor cannot see your home just now. The power or the broadband may be off. "
            "If all is well, please answer this message."
        )
    return Words(title, f"{body}\n\n{what_next}".strip())


def testing(home: Home, actor: str, now: int) -> Words:
    return titled(
        home,
        "Test message",
        f"This is only a test, sent by {actor} at {spoken_moment(now, home.settings.zone)}. "
        "It says nothing about how anyone is.",
        "A real alert would reach you in the same way. Please answer, to show that this one did.",
    )
