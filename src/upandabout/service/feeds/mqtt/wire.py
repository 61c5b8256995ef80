"""A paho client that reads and writes its socket in bulk.

Left alone, paho makes five system calls for a message and its acknowledgement. After each it must win
the interpreter back from the judging thread, which can take 5 ms.
"""

import io
import selectors
import ssl
import time
from contextlib import suppress
from typing import Any

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion

_CHUNK = 256 * 1024
_NOT_NOW = BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError
_LAST_WORDS_S = 1


class Wire(Client):
    def __init__(self, name: str) -> None:
        super().__init__(
            CallbackAPIVersion.VERSION2, name, protocol=MQTTProtocolVersion.MQTTv5, manual_ack=True
        )
        self._incoming, self._outgoing = io.BytesIO(), bytearray()
        self._selector = selectors.DefaultSelector()
        self.on_socket_open = self._watch
        self.on_socket_close = self._send_last_words

    def exchange(self, wait_s: float) -> bool:
        """Sends what is due, and handles what has come. Says whether anything had. Raises OSError on loss."""
        line: Any = self.socket()
        if line is None:
            raise ConnectionError
        with suppress(*_NOT_NOW):
            while self._outgoing:
                del self._outgoing[: line.send(self._outgoing[:_CHUNK])]
        chunk = b""
        if self._selector.select(wait_s):
            with suppress(*_NOT_NOW):
                if not (chunk := line.recv(_CHUNK)):
                    raise ConnectionError
        self._incoming = io.BytesIO(chunk)
        while self._incoming.tell() < len(chunk) and self.socket():
            self.loop_read()
        self.loop_misc()
        return bool(chunk)

    def release(self) -> None:
        self._sock_close()
        self._selector.close()

    def _sock_recv(self, bufsize: int) -> bytes:
        if part := self._incoming.read(bufsize):
            return part
        raise BlockingIOError

    def _sock_send(self, buf: bytes | bytearray) -> int:
        self._outgoing += buf
        return len(buf)

    def _watch(self, _: Client, __: object, line: Any) -> None:
        self._selector.register(line, selectors.EVENT_READ)

    def _send_last_words(self, _: Client, __: object, line: Any) -> None:
        """To close before the broker does would reset the connection, and it might never read them."""
        limit = time.monotonic() + _LAST_WORDS_S
        with suppress(OSError):
            line.settimeout(_LAST_WORDS_S)
            line.sendall(self._outgoing)
            while self._outgoing and time.monotonic() < limit and line.recv(_CHUNK):
                pass
