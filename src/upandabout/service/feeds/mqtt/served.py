"""What a connection needs to know of its feeds, from the store."""

import datetime as dt
import secrets
from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from upandabout.service.feeds.mqtt.config import MqttFeed
from upandabout.service.store.homes import Feed, Home


class Served(NamedTuple):
    id: int
    home_id: int
    config: MqttFeed
    zone: dt.tzinfo
    memory: dict[str, Any]
    """`client`: the name by which the broker keeps our session. `devices`: each one's, by channel."""


def enrolled(session: Session, feed_ids: Collection[int], client: str | None) -> list[Served]:
    """Each is given the same client name: the one in use, or one that they remember, or a new one."""
    wanted = select(Feed, Home.settings).join(Home).where(Feed.id.in_(feed_ids)).order_by(Feed.id)
    rows = session.execute(wanted).all()
    remembered = (feed.memory["client"] for feed, _ in rows if "client" in feed.memory)
    client = client or next(remembered, f"upandabout{secrets.token_hex(6)}")
    for feed, _ in rows:
        feed.memory = feed.memory | {"client": client}
    return [
        Served(feed.id, feed.home_id, MqttFeed.model_validate(feed.config), settings.zone, feed.memory)
        for feed, settings in rows
    ]
