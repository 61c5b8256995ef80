"""What a contact is asked, in words for someone who is worried and in a hurry."""

from upandabout.model.clock import MINUTE
from upandabout.model.phrases import capitalised, spoken_duration, spoken_moment, the_name
from upandabout.model.readings import is_mains
from upandabout.report.alert_kinds import title_of
from upandabout.service.incidents.urgency import is_urgent
from upandabout.service.judging.outlook import SWITCHED_OFF
from upandabout.service.status import IN_DOUBT, spoken_date_and_time
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Contact, Incident, Words

_WORTH_UPDATING = 10 * MINUTE


def titled(home: Home, subject: str, *paragraphs: str) -> Words:
    return Words(f"{home.name}: {subject}", "\n\n".join(filter(None, paragraphs)))


def appliance_of(incident: Incident, home: Home) -> str | None:
    """None where it shows only in the meter, which is not itself the thing left on."""
    return incident.channel if incident.channel and not is_mains(incident.channel, home.settings) else None


def subject_of(incident: Incident, home: Home) -> str:
    if incident.kind == "test":
        return "Test message"
    return title_of(incident.kind, incident.channel, appliance_of(incident, home))


def incident_title(incident: Incident, home: Home) -> str:
    """Such as "Mum: No sign of life"."""
    return titled(home, subject_of(incident, home)).title


def _reason(incident: Incident, home: Home) -> str:
    """The alert's own words speak of when it was raised, so what has changed since is added."""
    outlook = home.outlook
    if outlook and incident.kind == "left_on":
        channel = outlook.channel(incident.channel)
        if channel and channel.unseen_because:
            return f"{incident.message} Its readings have since stopped, so it may still be on."
        if outlook.until > incident.raised_at + _WORTH_UPDATING:
            longer = spoken_duration(outlook.until - incident.raised_at)
            return f"{incident.message} It has now been on for {longer} more."
    if incident.kind != "cannot_see" or incident.channel:
        return incident.message
    raised = spoken_date_and_time(incident.raised_at, incident.opened_at, home.settings.zone)
    if outlook and outlook.in_sight and home.failing_since is None:
        return f"{capitalised(IN_DOUBT)}. This alert was raised at {raised}, and said: {incident.message}"
    return f"{incident.message} This alert was raised at {raised}."


def _likely_cause(home: Home) -> str:
    channels = home.outlook.channels if home.outlook else ()
    if home.failing_since or (home.outlook and home.outlook.in_sight):
        return "The"
    if any(own.unseen_because in (None, SWITCHED_OFF) for own in channels):
        return "Some readings still arrive, so it may be only a plug, but the"
    return "It may be only a power cut or the broadband, but the"


def _what_to_do(incident: Incident, home: Home) -> str:
    if incident.kind == "no_activity":
        return "Please ring now. If there is no answer, go round or ask someone nearby to."
    if incident.kind == "left_on":
        return "Please ring, or go round, and have it switched off if it is not in use."
    if is_urgent(incident):
        return f"{_likely_cause(home)} monitor cannot tell whether all is well. Please ring to check."
    if incident.kind == "cannot_see":
        return (
            "Please check soon that it is plugged in and switched on. "
            "Without it, an alert that nobody is about can come hours later than usual."
        )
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
        what_next = "You are the last contact on the list."
    if contact.is_resident:
        return _asking_resident(incident, home, what_next)
    return titled(
        home,
        subject_of(incident, home) + (" (still open)" if is_repeat else ""),
        _reason(incident, home),
        _history(incident, contact),
        _what_to_do(incident, home),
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
