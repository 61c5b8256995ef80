"""The two calls of Telegram's Bot API that replies need."""

from typing import Any

import httpx
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from upandabout.service.tokens import digest_of

_TIMEOUT_S, _UPDATES_AT_ONCE, _LONGEST_TEXT, _LONGEST_WAIT_S = 10, 50, 2000, 3600
_WRONG_TOKEN = "Telegram does not accept the bot's token"
_REFUSALS = {
    401: (_WRONG_TOKEN, 60),
    404: (_WRONG_TOKEN, 60),
    409: ("another program reads this bot's messages, or it has a webhook; give the monitor its own bot", 10),
    429: ("Telegram asks for fewer requests", 10),
}


class TelegramError(Exception):
    """In our own words: Telegram's, and httpx's, may hold the token."""

    def __init__(self, problem: str, wait_s: float = 5, status: int | None = None) -> None:
        super().__init__(problem)
        self.wait_s, self.status = wait_s, status


class _Party(BaseModel):
    id: int = Field(ge=-(2**62), le=2**62)
    type: str = ""


class _Sticker(BaseModel):
    emoji: str = ""


class Written(BaseModel):
    date: int = Field(ge=0, le=2**33)
    chat: _Party
    sender: _Party = Field(alias="from")
    text: str = ""
    sticker: _Sticker = _Sticker()
    forward_origin: object = None
    reply_to_message: "Written | None" = None


class Update(BaseModel):
    update_id: int = Field(ge=0, le=2**62)
    message: Any = None

    def own_words(self) -> Written | None:
        """A new message in the sender's private chat. An edit comes under another name."""
        try:
            written = Written.model_validate(self.message)
        except ValidationError:
            return None
        return written if written.chat.type == "private" and written.chat.id == written.sender.id else None


class _Parameters(BaseModel):
    retry_after: int = 0


class _Answer(BaseModel):
    ok: bool = False
    result: Any = None
    parameters: _Parameters = _Parameters()


_UPDATES = TypeAdapter(list[Update])


class Bot:
    def __init__(self, api: str, token: str) -> None:
        self.id = int(token.partition(":")[0])
        self.identity = digest_of(f"{api} {self.id}")
        """Updates are numbered by bot and by server. A new token for the same bot changes neither."""
        self._client = httpx.Client(base_url=f"{api}/bot{token}/")

    def updates(self, offset: int, wait_s: int) -> list[Update]:
        """Telegram forgets those before `offset`."""
        asked = {
            "offset": offset,
            "timeout": wait_s,
            "limit": _UPDATES_AT_ONCE,
            "allowed_updates": ["message"],
        }
        try:
            return _UPDATES.validate_python(self._call("getUpdates", asked, wait_s))
        except ValidationError:
            raise TelegramError("Telegram's answer cannot be understood") from None

    def say(self, chat_id: int, text: str) -> None:
        """As plain text. The end is kept, as it names the home."""
        if len(text) > _LONGEST_TEXT:
            text = f"{text[: _LONGEST_TEXT - 100]} ... {text[-90:]}"
        self._call(
            "sendMessage", {"chat_id": chat_id, "text": text, "link_preview_options": {"is_disabled": True}}
        )

    def close(self) -> None:
        self._client.close()

    def _call(self, method: str, arguments: dict[str, Any], wait_s: int = 0) -> Any:
        try:
            response = self._client.post(
                method, json=arguments, timeout=httpx.Timeout(_TIMEOUT_S, read=_TIMEOUT_S + wait_s)
            )
        except httpx.HTTPError as error:
            raise TelegramError(f"Telegram cannot be reached ({type(error).__name__})") from None
        try:
            answer = _Answer.model_validate_json(response.content)
        except ValidationError:
            answer = _Answer()
        if answer.ok:
            return answer.result
        status = response.status_code
        problem, wait = _REFUSALS.get(status, (f"Telegram refused a request (status {status})", 5))
        raise TelegramError(problem, min(max(answer.parameters.retry_after, wait), _LONGEST_WAIT_S), status)
