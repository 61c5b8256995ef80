"""The service's log: plain lines on standard error, with no secret in them."""

import logging
import re
import sys
import threading

from upandabout.service.tokens import PREFIX

_HIDDEN = "[hidden]"
_SILENCED = ("apprise", "httpcore", "httpx", "requests", "urllib3", "uvicorn.access", "websockets")
"""Even their warnings name addresses, topics and paths. The service reports those failures itself."""
_URL = re.compile(r"\b([a-z][a-z0-9+.-]{0,30})://(\S*)", re.IGNORECASE)
_NAMES_A_SERVER = re.compile(r"(https?|wss?|mqtts?|postgres\S*)", re.IGNORECASE)
"""In an Apprise URL, what stands in the host's place is often the secret."""
_SERVER = re.compile(r"(?:[^/?#]*@)?([\w.-]+|\[[0-9a-fA-F:]+\])(:\d+)?([/?#][^@]*|[\"'),.;:]*)")
_SECRET = re.compile(
    rf"{PREFIX}\w+"
    r"|(?<!\d)\d{5,}(:|%3A)[\w-]{20,}"  # A Telegram bot's token.
    r"|\beyJ[\w-]+\.[\w.-]+"  # A JSON Web Token, such as Home Assistant's.
    r"|(?<=Bearer )\S+|(?<=password=)\S+|(?<=url: )/\S+"
)


def _without_secrets(url: re.Match[str]) -> str:
    server = _NAMES_A_SERVER.fullmatch(url[1]) and _SERVER.fullmatch(url[2])
    if not server:
        return f"{url[1]}://{_HIDDEN}"
    host, port, rest = server.groups("")
    return f"{url[1]}://{host}{port}{f'/{_HIDDEN}' if rest[1:] and rest[0] in '/?#' else rest}"


def _safe_line(text: str) -> str:
    redacted = _SECRET.sub(_HIDDEN, _URL.sub(_without_secrets, text))
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in redacted)


class RedactingFormatter(logging.Formatter):
    """Only a record's first line starts at the margin, so no text can pass for a record."""

    def format(self, record: logging.LogRecord) -> str:
        moment = self.formatTime(record, "%Y-%m-%dT%H:%M:%S%z")
        trace = self.formatException(record.exc_info).splitlines() if record.exc_info else []
        first = f"{moment} {record.levelname} {record.getMessage()}"
        return "\n    ".join(map(_safe_line, [first, *trace]))


class _Handler(logging.StreamHandler):  # type: ignore[type-arg]
    def handleError(self, record: logging.LogRecord) -> None:
        """The usual report of a record that cannot be written prints its arguments raw."""
        if not isinstance(sys.exception(), OSError | ValueError):
            self.stream.write(f"a log record from {record.name} could not be written\n")


def start_logging() -> None:
    handler = _Handler(sys.stderr)
    handler.setFormatter(RedactingFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("upandabout").setLevel(logging.INFO)
    for name in _SILENCED:
        library = logging.getLogger(name)
        library.handlers, library.propagate = [logging.NullHandler()], False
    log = logging.getLogger(__name__)
    sys.excepthook = lambda _, error, __: log.critical("the service failed", exc_info=error)
    threading.excepthook = lambda failure: log.error("a thread failed", exc_info=failure.exc_value)
