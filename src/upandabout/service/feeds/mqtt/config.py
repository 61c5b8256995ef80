"""What an administrator gives to follow a broker."""

import ssl
from collections import Counter
from collections.abc import Hashable
from typing import Literal, NamedTuple, Self
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, field_validator, model_validator

from upandabout.service.context import Context
from upandabout.service.feeds.connection import Connection, FeedConfig
from upandabout.service.feeds.mqtt.channels import MqttChannel, Topic
from upandabout.service.intake import MOST_CHANNELS

_PORTS = {"mqtt": 1883, "mqtts": 8883}


class Broker(NamedTuple):
    host: str
    port: int
    is_tls: bool
    user: str | None
    password: str | None
    ca: str | None

    def __repr__(self) -> str:
        return f"Broker({self.host}:{self.port})"


class MqttFeed(FeedConfig):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    kind: Literal["mqtt"] = "mqtt"
    url: str = Field(max_length=300, examples=["mqtt://127.0.0.1:1883"])
    user: str | None = Field(default=None, min_length=1, max_length=1000, pattern=r"^\P{Cc}*$")
    password: str | None = Field(default=None, max_length=4000, repr=False)
    ca: str | None = Field(default=None, min_length=1, max_length=100_000, repr=False)
    """The PEM text of the certificate to trust, in place of the system's."""
    channels: tuple[MqttChannel, ...] = Field(default=(), max_length=MOST_CHANNELS)
    discovery: bool = False
    """Publish the home's status to Home Assistant. Whoever can read the broker learns when it is empty."""
    discovery_prefix: Topic = "homeassistant"

    @field_validator("url")
    @classmethod
    def _names_a_broker(cls, url: str) -> str:
        if "@" in url:
            raise ValueError("give the user and the password in their own fields, and not in the URL")
        try:
            parts = urlsplit(url := url.strip().removesuffix("/"))
            is_bare = url.partition("://")[2] == parts.netloc and url.isprintable() and " " not in url
            if (
                is_bare
                and parts.scheme in _PORTS
                and parts.port != 0
                and (parts.hostname or "").encode("idna")
            ):
                return url
        except ValueError:
            pass
        raise ValueError("write it as mqtt://HOST:PORT, or mqtts://HOST:PORT for TLS; the port is optional")

    @field_validator("ca")
    @classmethod
    def _is_a_certificate(cls, ca: str | None) -> str | None:
        try:
            if ca:
                ssl.create_default_context(cadata=ca)
        except (ssl.SSLError, TypeError, ValueError):
            raise ValueError("give the certificate's own text, from -----BEGIN CERTIFICATE----- on") from None
        return ca

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not self.channels and not self.discovery:
            raise ValueError("the feed would do nothing; give it channels, or set discovery to true")
        if self.password is not None and self.user is None:
            raise ValueError("a password needs a user")
        if self.ca and not self.broker().is_tls:
            raise ValueError("ca is for TLS; start the URL with mqtts://")
        for name, count in Counter(channel.channel for channel in self.channels).items():
            if count > 1:
                raise ValueError(f"the channel {name!r} is given {count} times; each needs a name of its own")
        return self

    def broker(self) -> Broker:
        parts = urlsplit(self.url)
        port = parts.port or _PORTS[parts.scheme]
        return Broker(parts.hostname or "", port, parts.scheme == "mqtts", self.user, self.password, self.ca)

    def shown(self) -> dict[str, object]:
        plain = self.model_dump(mode="json", exclude={"password", "ca"}, exclude_none=True)
        return plain | {"has_password": self.password is not None, "has_ca": self.ca is not None}

    def link(self) -> Hashable:
        return self.broker()

    def connection(self, context: Context) -> Connection:
        from upandabout.service.feeds.mqtt.connection import MqttConnection

        return MqttConnection(context, self.broker())
