"""From a known contact's message to the deed, and to what the bot says back."""

import datetime as dt
from collections.abc import Sequence

from sqlalchemy.orm import Session

from upandabout.model.errors import InputError
from upandabout.model.phrases import spoken_day
from upandabout.model.settings import Away
from upandabout.service.incidents.actions import open_incidents
from upandabout.service.incidents.away import end_away, set_away
from upandabout.service.incidents.urgency import is_urgent
from upandabout.service.messages.answering import tagged_home, with_home_tag
from upandabout.service.messages.telegram.answers import Occasion, answer, standing
from upandabout.service.messages.telegram.bot import Written
from upandabout.service.messages.telegram.commands import Command, tidied, understood
from upandabout.service.messages.telegram.dates import end_of_absence
from upandabout.service.messages.telegram.resident import NO_EMERGENCY_LINE, hear
from upandabout.service.messages.telegram.resident_words import meaning_of
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Contact

_MOST_LISTED = 10
_HELP = """This is an automatic monitor; no person reads this chat. In an emergency, ring for help.

You can write:
OK - I have seen the alert and will look into it
well, helped, false alarm, gone out or equipment fault - close the alert
well: at the shops - close it with a note (free of doubts such as "not" or "but")
status - how things stand
away until 12 March, away until Friday, away 3 days - the home will be empty
back - end away mode"""
_TO_RESIDENT = (
    "I am an automatic monitor. If you write to me, I pass it on. "
    f'Before a trip, write "away until Friday" or "away 3 days".\n\n{NO_EMERGENCY_LINE}'
)


def respond(
    session: Session, now: int, contacts: Sequence[Contact], written: Written, bot_id: int
) -> list[str]:
    """`contacts` are the writer's, in each of their homes. Commit nothing after an `InputError`."""
    contact_in = {contact.home_id: contact for contact in contacts}
    homes = {home_id: session.get_one(Home, home_id) for home_id in contact_in}
    text = written.text or written.sticker.emoji
    command = understood(text, {own.id: own.name for own in homes.values()})
    quoted = written.reply_to_message
    if quoted is None or quoted.sender.id != bot_id:
        occasion = Occasion(written.date, written.date)
    else:
        occasion = Occasion(written.date, quoted.date, quoted.text)
    meant = [homes[home_id] for home_id in (command and command.homes) or homes]
    if (replied_to := tagged_home(occasion.quoted)) is not None:
        meant = [home for home in meant if home.id == replied_to]

    # Someone may live in one home and care for another. What is no carer's command is about their own.
    own_homes = [home for home in meant if contact_in[home.id].is_resident]
    is_personal = command is None or command.verb == "help" or command.is_about_the_writer
    if own_homes and (len(meant) == 1 or is_personal):
        home = own_homes[0]
        reply = _to_resident(session, now, home, contact_in[home.id], written, command, occasion)
        return [with_home_tag(reply, home.id) if len(homes) > 1 else reply]

    if written.forward_origin is not None:
        raise InputError("a forwarded message does not count. Please write it yourself.")
    if command is None:
        return [f"I did not understand that, so nothing has changed and nobody has been told. {_HELP}"]
    if command.verb == "help":
        return [_HELP]
    if command.verb == "status" and 1 <= len(meant) <= _MOST_LISTED:
        return [with_home_tag(standing(session, now, home), home.id) for home in meant]
    if len(meant) != 1:
        raise InputError(_which_home(list(homes.values())))
    (home,) = meant
    return [with_home_tag(_do(session, now, home, contact_in[home.id], command, occasion), home.id)]


def _to_resident(
    session: Session,
    now: int,
    home: Home,
    resident: Contact,
    written: Written,
    command: Command | None,
    occasion: Occasion,
) -> str:
    text = written.text or written.sticker.emoji
    if written.forward_origin is not None:
        return hear(session, now, home, resident, text and f"(forwarded) {text}", None, occasion)
    if command and not any(map(is_urgent, open_incidents(session, home.id))):
        if tidied(text).lower() in ("start", "commands", "status"):
            return _TO_RESIDENT
        if command.verb == "back":
            end_away(session, now, home, resident.name, contact=resident)
            return "Thank you. Welcome home."
        if command.verb == "away":
            return _do(session, now, home, resident, command, occasion)
    return hear(session, now, home, resident, text, meaning_of(text), occasion)


def _which_home(homes: Sequence[Home]) -> str:
    listed = "\n".join(f"home {home.id}: {home.name}" for home in homes[:_MOST_LISTED])
    return (
        "which home do you mean? Reply to one of its messages, or start with its name or number, "
        f'as in "home {homes[0].id} OK".\n{listed}\nPlease write again.'
    )


def _do(
    session: Session, now: int, home: Home, contact: Contact, command: Command, occasion: Occasion
) -> str:
    if command.is_about_the_writer and not contact.is_resident:
        # A daughter's "I'm away until Friday" must not stop the watch over her mother.
        raise InputError(f'that seems to be about you. If it is about {home.name}, leave out "I am".')
    if command.verb == "back":
        return f"{home.name}: {end_away(session, now, home, contact.name, contact=contact)}"
    if command.verb != "away":
        return answer(session, now, home, contact, command, occasion)
    zone = home.settings.zone
    end = end_of_absence(command.rest, dt.datetime.fromtimestamp(occasion.written_at, zone))
    when = f"{end:%H:%M} on" if isinstance(end, dt.datetime) else "the end of"
    start = dt.datetime.fromtimestamp(now, zone)
    if end < (start if isinstance(end, dt.datetime) else start.date()):
        raise InputError(f"{when} {spoken_day(end)} {end.year} has already passed.")
    done = set_away(session, now, home, contact.name, Away(start, end), contact=contact)
    return f'Away until {when} {spoken_day(end)} {end.year}.\n{done}\nWrite "back" to end it sooner.'
