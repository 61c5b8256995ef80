"""The kinds of feed that the monitor connects to."""

from typing import Annotated

from pydantic import Field, TypeAdapter

from upandabout.service.feeds.connection import FeedConfig
from upandabout.service.feeds.home_assistant.config import HomeAssistantFeed
from upandabout.service.feeds.mqtt.config import MqttFeed
from upandabout.service.store.homes import Feed

AnyFeedConfig = Annotated[MqttFeed | HomeAssistantFeed, Field(discriminator="kind")]
_ADAPTER: TypeAdapter[FeedConfig] = TypeAdapter(AnyFeedConfig)


def config_of(feed: Feed) -> FeedConfig:
    return _ADAPTER.validate_python(feed.config)
