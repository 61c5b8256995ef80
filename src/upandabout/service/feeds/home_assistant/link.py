"""One signed-in socket to a Home Assistant."""

import json
import logging
import socket
import ssl
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Event
from typing import Any

from pydantic import BaseModel, ValidationError
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus, InvalidURI
from websockets.frames import CloseCode
from websockets.sync.client import ClientConnection, connect

from upandabout.model.clock import HOUR
from upandabout.service.feeds.home_assistant.config import HomeAssistantFeed

LARGEST_MESSAGE = 8 * 1024**2
PATIENCE_S = 30.0
_OPENING_S, _LOOK_UP_S, _MOST_WAITING = 10, 10.0, 50_000
_SILENT = logging.Logger(__name__, logging.CRITICAL)
"""Outside the tree of loggers, since at its lowest level the library logs each frame, and so the token."""
_STRANGER = "What answers at that URL does not speak as Home Assistant does; check the URL and its port."
_REDIRECT = "That URL redirects, and the token is never sent on; give the address that it leads to."
_LOST = "The connection to Home Assistant was lost."


class LinkError(Exception):
    """Its message is a sentence for the administrator, with no secret in it."""

    rest_s = 0


class WrongTokenError(LinkError):
    rest_s = HOUR
    """Home Assistant may be set to ban an address after a few failed logins."""


class TooLargeError(LinkError):
    pass


class Message(BaseModel):
    type: str
    id: int | None = None
    success: bool = True
    result: Any = None
    event: Any = None


class Link:
    def __init__(self, websocket: ClientConnection, clock: Callable[[], float], stopping: Event) -> None:
        self._websocket, self._clock, self._stopping = websocket, clock, stopping
        self._last_id = 0
        self.subscription = 0
        self.events: deque[tuple[float, object]] = deque()
        """The subscription's, each with the time at which it came."""

    def sign_in(self, token: str) -> None:
        if self.reply(None).type != "auth_required":
            raise LinkError(_STRANGER)
        self._websocket.send(json.dumps({"type": "auth", "access_token": token}))
        if self.reply(None).type != "auth_ok":
            raise WrongTokenError(
                "Home Assistant refused the token. Make a long-lived access token on the Security tab of "
                "its profile page, and add the feed again."
            )

    def send(self, command: str, **fields: object) -> int:
        self._last_id += 1
        self._websocket.send(json.dumps({"id": self._last_id, "type": command, **fields}))
        return self._last_id

    def ask(self, command: str, **fields: object) -> Any:
        return self.reply(self.send(command, **fields)).result

    def reply(self, command_id: int | None) -> Message:
        """The next message about that command."""
        limit = time.monotonic() + PATIENCE_S
        while time.monotonic() < limit:
            if (message := self.listen()) and message.id == command_id:
                if not message.success:
                    raise LinkError("Home Assistant refused a request to read; its own log may say why.")
                return message
        raise TimeoutError

    def listen(self) -> Message | None:
        """Waits a while for one message. The subscription's events are kept."""
        if self._stopping.is_set():
            raise LinkError(_LOST)
        try:
            message = Message.model_validate_json(self._websocket.recv(_LOOK_UP_S))
        except TimeoutError:
            return None
        if message.id == self.subscription and message.type == "event":
            if len(self.events) >= _MOST_WAITING:
                raise LinkError("Home Assistant sends changes faster than they can be read.")
            self.events.append((self._clock(), message.event))
        return message


@contextmanager
def opened(config: HomeAssistantFeed, clock: Callable[[], float], stopping: Event) -> Iterator[Link]:
    """Whatever goes wrong with it, then or later, is a `LinkError`."""
    with ExitStack() as stack:
        link = Link(_connected(config, stack), clock, stopping)
        try:
            link.sign_in(config.token.get_secret_value())
            yield link
        except ValidationError:
            raise LinkError(_STRANGER) from None
        except TimeoutError:
            raise LinkError("Home Assistant has stopped answering.") from None
        except ConnectionClosed as closed:
            if closed.sent and closed.sent.code == CloseCode.MESSAGE_TOO_BIG:
                raise TooLargeError(f"Home Assistant sent over {LARGEST_MESSAGE >> 20} MB at once.") from None
            raise LinkError(_LOST) from None


def _connected(config: HomeAssistantFeed, stack: ExitStack) -> ClientConnection:
    host, port = config.url.host or "", config.url.port
    uri = f"{config.url.scheme.replace('http', 'ws')}://{host}:{port}/api/websocket"
    try:
        # Given its socket, the library follows no redirect and uses no proxy.
        own = stack.enter_context(socket.create_connection((host.strip("[]"), port), _OPENING_S))
        own.settimeout(None)
        return stack.enter_context(
            connect(
                uri,
                sock=own,
                open_timeout=_OPENING_S,
                close_timeout=1,
                ping_interval=None,
                max_size=LARGEST_MESSAGE,
                max_queue=4,
                logger=_SILENT,
            )
        )
    except ssl.SSLCertVerificationError as error:
        problem = f"The certificate of {host} is not trusted ({error.verify_message})."
    except ssl.SSLError:
        problem = f"{host} does not speak https on port {port}; try http."
    except (OSError, UnicodeError, ConnectionClosed):
        problem = f"Home Assistant cannot be reached at {host}, port {port}."
    except InvalidStatus as error:
        status = error.response.status_code
        problem = f"{host} answered with HTTP status {status}, and not with Home Assistant's WebSocket API."
    except (InvalidURI, ValueError):
        problem = _REDIRECT
    except InvalidHandshake:
        problem = _STRANGER
    raise LinkError(problem)
