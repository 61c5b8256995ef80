"""Which Home Assistant, and which of its entities."""

import re
from collections import Counter
from collections.abc import Hashable
from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    HttpUrl,
    SecretStr,
    StringConstraints,
    field_serializer,
    field_validator,
    model_validator,
)

from upandabout.model.errors import InputError
from upandabout.model.settings import Settings
from upandabout.readers.formats.home_assistant.entities import Kind, understood
from upandabout.service.context import Context
from upandabout.service.feeds.connection import Connection, FeedConfig
from upandabout.service.intake import MOST_CHANNELS, checked_channel_name

_STRICT = ConfigDict(extra="forbid", hide_input_in_errors=True)
_EntityId = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, max_length=255)]
_ENTITY_ID = re.compile(r"[a-z0-9]+(_[a-z0-9]+)*\.[a-z0-9]+(_[a-z0-9]+)*")
_TOKEN = re.compile(r"[!-~]{1,2000}")


class Entities(BaseModel):
    """One channel's."""

    model_config = _STRICT

    power: _EntityId
    energy: _EntityId | None = None
    switch: _EntityId | None = None
    name: str = Field("", max_length=1000)
    """If left out, the name that an export of the power entity gets."""

    @field_validator("power", "energy", "switch")
    @classmethod
    def _is_an_entity(cls, text: str | None) -> str | None:
        if text is not None and not _ENTITY_ID.fullmatch(text):
            raise ValueError("that is not an entity id; they look like sensor.kettle_power")
        return text

    @model_validator(mode="after")
    def _named(self) -> Self:
        entity = understood(self.power, "W", Settings("UTC"))
        if not self.name and entity.kind != "power":
            raise ValueError(
                f"{self.power} seems to be {entity.reason}; if it is power in use, give its channel a name"
            )
        try:
            self.name = checked_channel_name(self.name or entity.channel)
        except InputError as error:
            raise ValueError(str(error)) from None
        return self

    def kinds(self) -> list[tuple[str, Kind]]:
        own: dict[Kind, str | None] = {"power": self.power, "counter": self.energy, "switch": self.switch}
        return [(entity_id, kind) for kind, entity_id in own.items() if entity_id]


class HomeAssistantFeed(FeedConfig):
    model_config = _STRICT

    kind: Literal["home_assistant"] = "home_assistant"
    url: HttpUrl
    """Of any of its pages."""
    token: SecretStr
    """A long-lived access token."""
    channels: list[Entities] = Field(min_length=1, max_length=MOST_CHANNELS)

    @field_validator("url")
    @classmethod
    def _origin(cls, url: HttpUrl) -> HttpUrl:
        """Home Assistant cannot be served below a path."""
        if url.username or url.password:
            raise ValueError("leave the user and password out of the URL; the token is all that it takes")
        return HttpUrl(f"{url.scheme}://{url.host}:{url.port}")

    @field_validator("token")
    @classmethod
    def _is_a_token(cls, token: SecretStr) -> SecretStr:
        if not _TOKEN.fullmatch(text := token.get_secret_value().strip()):
            raise ValueError("that is not a token; make one in Home Assistant, on the profile's Security tab")
        return SecretStr(text)

    @field_validator("channels")
    @classmethod
    def _each_once(cls, channels: list[Entities]) -> list[Entities]:
        entity_ids = Counter(entity_id for channel in channels for entity_id, _ in channel.kinds())
        if twice := [entity_id for entity_id, count in entity_ids.items() if count > 1]:
            raise ValueError(f"{twice[0]} is given twice")
        if twice := [name for name, count in Counter(one.name for one in channels).items() if count > 1]:
            raise ValueError(f"two channels would be called {twice[0]!r}; give each a name of its own")
        return channels

    @field_serializer("token", when_used="json")
    def _stored(self, token: SecretStr) -> str:
        return token.get_secret_value()

    def shown(self) -> dict[str, object]:
        return self.model_dump(mode="json", exclude={"token"})

    def link(self) -> Hashable:
        """Each feed has a socket of its own, but all share their turns at the store."""
        return self.kind

    def connection(self, context: Context) -> Connection:
        from upandabout.service.feeds.home_assistant.connection import HomeAssistants

        return HomeAssistants(context)
