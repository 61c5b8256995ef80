"""What is set up in such a way that an alert might reach nobody. Each is whole sentences."""

from collections.abc import Iterator

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from upandabout.model.phrases import spoken_count
from upandabout.service.contacts import chain_of
from upandabout.service.context import Context
from upandabout.service.feeds.registry import feeds_of
from upandabout.service.installation import service_options
from upandabout.service.messages.failing import latest_failures
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Contact
from upandabout.service.store.messages import Message

_LONG_VISIT_MINUTES = 14 * 60
_MOST_LISTED = 10


def home_cautions(context: Context, session: Session, home: Home) -> list[str]:
    chain, cautions = chain_of(session, home.id), []
    if not context.health.is_sound():
        cautions.append("The monitor has a fault, so an alert might not be sent.")
    if not chain:
        cautions.append("This home has no contacts, so an alert would reach nobody.")
    elif all(contact.is_resident for contact in chain):
        cautions.append("The only contact is the resident, so an alert would reach nobody who could help.")
    if service_options(session).telegram_token is None:
        cautions += [
            f"{contact.name} has only Telegram, and the service has no bot, so they cannot be reached."
            for contact in chain
            if not contact.addresses
        ]
    cautions += _on_failures(session, home, chain)
    cautions += _on_settings(home)
    states = {feed.id: context.feed_states.get(feed.id) for feed in feeds_of(session, home.id)}
    return cautions + [
        f"Feed {feed} is not connected." for feed, state in states.items() if state and not state.connected
    ]


def _on_failures(session: Session, home: Home, chain: list[Contact]) -> Iterator[str]:
    failures = session.scalars(latest_failures().where(Message.home_id == home.id))
    by_contact = {message.contact_id: message for message in failures}
    for contact in chain:
        if message := by_contact.get(contact.id):
            how = (
                "reached only some of their addresses"
                if message.delivery == "sent"
                else "did not get through"
            )
            yield f"The latest message to {contact.name} {how} ({message.problem})."


def _on_settings(home: Home) -> Iterator[str]:
    if heard := {channel.name for channel in (home.outlook.channels if home.outlook else ())}:
        for name in sorted(home.settings.channels.keys() - heard):
            yield f"The settings name the channel {name!r}, which has sent no readings; check its spelling."
    for visit in home.settings.visits:
        if visit.minutes > _LONG_VISIT_MINUTES:
            hours = f"{visit.start:%H:%M} to {visit.end:%H:%M}"
            yield f"A visit runs from {hours}, and nothing in that time counts as a sign of life."


def service_cautions(context: Context, session: Session) -> list[str]:
    options, cautions = service_options(session), []
    if options.heartbeat_url is None:
        cautions.append("No heartbeat_url is set, so a power or broadband cut here would go unnoticed.")
    if options.public_url is None and options.telegram_token is None:
        cautions.append("Neither public_url nor telegram_token is set, so contacts cannot answer a message.")
    has_helper = exists().where(Contact.home_id == Home.id, ~Contact.is_resident)
    with_failures = latest_failures().with_only_columns(Message.home_id)
    for condition, what in (
        (~has_helper, "with no contacts to call on"),
        (Home.id.in_(with_failures), "with a contact whose latest message failed"),
        (Home.failing_since.is_not(None), "that the monitor fails to judge"),
    ):
        if homes := session.scalars(select(Home.id).where(condition).order_by(Home.id)).all():
            numbers = ", ".join(map(str, homes[:_MOST_LISTED])) + (", ..." if homes[_MOST_LISTED:] else "")
            cautions.append(f"{spoken_count(len(homes), 'home')} {what}: {numbers}.")
    if down := sum(not state.connected for state in list(context.feed_states.values())):
        cautions.append(f"{spoken_count(down, 'feed')} not connected.")
    return cautions
