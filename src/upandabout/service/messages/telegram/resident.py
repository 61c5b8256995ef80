"""What the resident's message does. Whatever is not plainly good news goes to a person."""

from sqlalchemy.orm import Session

from upandabout.service.incidents.actions import acknowledge, open_incidents, record_outcome
from upandabout.service.incidents.hurrying import hurry_on, may_need_help
from upandabout.service.incidents.urgency import is_about_the_resident, is_urgent
from upandabout.service.messages.passing_on import carers_with_a_route, pass_on, quotation
from upandabout.service.messages.telegram.answers import Occasion, is_timely, known_incidents
from upandabout.service.messages.telegram.resident_words import Meaning
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Contact, Incident

NO_EMERGENCY_LINE = "This is not an emergency line. If you need help now, ring the emergency number."
_SWITCH_OFF = "If something is on that you are not using, please switch it off."


def hear(
    session: Session,
    now: int,
    home: Home,
    resident: Contact,
    text: str,
    meaning: Meaning | None,
    occasion: Occasion,
) -> str:
    urgent = [own for own in open_incidents(session, home.id) if is_urgent(own)]
    known = known_incidents(session, home, resident, occasion)
    asked = [own for own in known if is_timely(own, home, now, occasion)]
    if any(may_need_help(session, own, resident) for own in urgent):
        # Her "ok" to the news that somebody is being told must not call them off.
        if meaning in ("ok", "thanks", "yes"):
            return f"Thank you. {NO_EMERGENCY_LINE}"
    elif meaning == "thanks" and all(own.acknowledged_at is not None for own in urgent) and urgent:
        return "You are welcome."
    elif meaning and (not urgent or _is_good_news(meaning, [own for own in asked if is_urgent(own)])):
        return _take_answer(session, now, resident, meaning, asked, bool(urgent))

    quoted = quotation(home, resident, text, occasion.written_at, now)
    is_passed_on = pass_on(session, now, home, resident, quoted, urgent)
    for incident in urgent:
        if is_passed_on or incident.acknowledged_at is not None:
            hurry_on(session, now, home, incident, resident)
    names = [carer.name for carer in carers_with_a_route(session, home.id)]
    if not names:
        news = "I have nobody to pass your message on to. Please ring someone."
    elif not is_passed_on:
        news = "I have not passed this one on, as there have been several already. Please ring someone."
    else:
        news = f"I am passing your message on to {', '.join(names) if urgent else names[0]} now."
    advice = f" {_SWITCH_OFF}" if any(own.kind == "left_on" for own in urgent) else ""
    return f"{news}{advice}\n\n{NO_EMERGENCY_LINE}"


def _is_good_news(meaning: Meaning, asked: list[Incident]) -> bool:
    about_her = [is_about_the_resident(own) for own in asked]
    if meaning == "yes":  # Not to "Is the cooker still on?"
        return bool(asked) and all(about_her)
    if meaning == "switched_off":
        return not all(about_her)
    return meaning == "well" or (meaning == "ok" and bool(asked))


def _take_answer(
    session: Session, now: int, resident: Contact, meaning: Meaning, asked: list[Incident], is_alert: bool
) -> str:
    """Only the readings, or a carer, can close an alert about something left on."""
    replies = [
        record_outcome(session, now, incident, resident.name, "well", contact=resident)
        if meaning == "well" and is_about_the_resident(incident)
        else acknowledge(session, now, incident, resident.name, contact=resident)
        for incident in asked
        if is_urgent(incident) or incident.kind == "test"
    ]
    otherwise = "Thank you. Someone may still ring to check." if is_alert else "Thank you."
    return "\n\n".join(dict.fromkeys(replies)) or otherwise
