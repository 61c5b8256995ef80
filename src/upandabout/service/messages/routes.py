"""The ways to one contact, and one try along one of them."""

import re
import time
from dataclasses import dataclass, field, replace
from functools import lru_cache

from apprise import Apprise, NotifyFormat
from apprise.plugins.telegram import NotifyTelegram

from upandabout.model.errors import InputError
from upandabout.service.messages.addresses import SOCKET_TIMEOUT_S, UNUSABLE, plugin_for, shown_plugin
from upandabout.service.options import ServiceOptions
from upandabout.service.store.incidents import Contact
from upandabout.service.tokens import digest_of

_WHOLE_TRY_S = 2 * SOCKET_TIMEOUT_S


@dataclass(frozen=True)
class Failure:
    reason: str
    """Our own words: a server's may repeat a secret."""
    server_is_down: bool = False
    hung: bool = False


NO_ANSWER = Failure("no connection, login or answer", server_is_down=True)


@dataclass(frozen=True)
class Route:
    url: str = field(repr=False)
    telegram_api: str
    takes_replies: bool = False

    @property
    def server(self) -> str:
        """Equal for addresses that stand or fall together."""
        return _described(self.url)[0]

    @property
    def shown(self) -> str:
        return _described(self.url)[1]

    def send(self, title: str, body: str) -> Failure | None:
        try:
            plugin = plugin_for(self.url)
        except InputError as error:
            return Failure(str(error))
        if isinstance(plugin, NotifyTelegram):
            plugin.notify_url = f"{self.telegram_api}/bot"
        started = time.monotonic()
        result = Apprise(plugin, asset=plugin.asset).notify(
            body, " ".join(title.split()), body_format=NotifyFormat.TEXT, timeout=_WHOLE_TRY_S
        )
        if result:
            return None
        said = " ".join(entry.message for entry in result.logs())
        if status := re.search(r"error=([1-5]\d\d)\d{0,2}\b", said):
            return Failure(f"refused with status {status[1]}", server_is_down=status[1].startswith("5"))
        if time.monotonic() - started >= plugin.socket_connect_timeout:
            return replace(NO_ANSWER, hung=True)
        if "connection error" in said.lower():
            return NO_ANSWER
        return Failure("refused")


@lru_cache(maxsize=8192)
def _described(url: str) -> tuple[str, str]:
    try:
        plugin = plugin_for(url)
    except InputError:
        return "none", UNUSABLE
    host = "" if isinstance(plugin, NotifyTelegram) else getattr(plugin, "smtp_host", plugin.host)
    return digest_of(f"{plugin.service_name} {host} {plugin.port}")[:16], shown_plugin(plugin)


def routes_to(contact: Contact, options: ServiceOptions) -> list[Route]:
    routes = [Route(url, options.telegram_api) for url in contact.addresses]
    if contact.telegram_id is not None and options.telegram_token:
        url = f"tgram://{options.telegram_token}/{contact.telegram_id}"
        routes.append(Route(url, options.telegram_api, takes_replies=True))
    return routes
