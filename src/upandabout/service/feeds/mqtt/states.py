"""How each feed of a connection stands."""

from collections.abc import Sequence

from upandabout.service.context import FeedState
from upandabout.service.feeds.mqtt.keeping import Keeper
from upandabout.service.feeds.mqtt.link import Link
from upandabout.service.feeds.mqtt.routing import Source
from upandabout.service.feeds.mqtt.served import Served

_MOST_SENTENCES = 3


def state_of(feed: Served, sources: Sequence[Source], link: Link, keeper: Keeper, now: int) -> FeedState:
    """While the link is up and the store is well."""
    problems = [problem for source in sources if (problem := _problem(source, link, keeper, now))]
    if feed.config.discovery and link.refused_announcements:
        problems.append(f"The broker does not let this user publish to {min(link.refused_announcements)}.")
    is_subscribing = bool(link.awaited) and any(not link.awaited.isdisjoint(own.topics) for own in sources)
    return FeedState(True, " ".join(problems[:_MOST_SENTENCES]) or None, is_subscribing)


def _problem(source: Source, link: Link, keeper: Keeper, now: int) -> str | None:
    channel = source.device.config.channel
    if refusal := keeper.refusals.get((source.feed.home_id, channel)):
        return f"{channel}: its readings were refused: {refusal}."
    # A preset asks for more topics than any one device uses.
    is_unheard = link.unreadable and source.awaited_since is not None
    if is_unheard and (refused := [topic for topic in source.topics if topic in link.unreadable]):
        return f"{channel}: the broker refused the subscription to {refused[0]}."
    return source.problem(now)
