"""A message as it arrived, and the values in it. None is a thing that was not said."""

import datetime as dt
import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

Origin = Literal["live", "backlog", "retained"]
"""`backlog`: the broker kept it for us, or sends it again, so that its arrival says nothing of its age."""
Steps = tuple[str | int, ...]

_STEP = re.compile(r"""\.(?P<key>[^.\[\]]+)|\[(?P<place>\d{1,6})]|\[["'](?P<quoted>[^"']*)["']]""")
_NOT_SAID = (None, "", "unavailable", "unknown", "None", "null")
_SWITCH = {"on": True, "true": True, "1": True, "online": True}
_SWITCH |= {"off": False, "false": False, "0": False, "offline": False, "overpower": False}
_MOMENT = TypeAdapter(dt.datetime)


class PayloadError(Exception):
    """Its message ends a sentence, and quotes nothing of the payload, which may hold anything."""


@dataclass
class Message:
    topic: str
    payload: bytes
    at: int
    origin: Origin = "live"

    @property
    def text(self) -> str:
        return self.payload.decode(errors="replace").strip()

    @cached_property
    def json(self) -> Any:
        """The parser refuses more than 200 levels of nesting."""
        try:
            return from_json(self.payload)
        except ValueError:
            raise PayloadError("it is not JSON, or is nested too deeply") from None

    @property
    def fields(self) -> dict[str, Any]:
        if not isinstance(self.json, dict):
            raise PayloadError("it is not a JSON object")
        return self.json

    @property
    def says_online(self) -> bool:
        """As a word, or as `{"state": word}`."""
        return switch(self.fields.get("state") if self.text.startswith("{") else self.text) is True


def steps_of(path: str) -> Steps:
    rest = path.removeprefix("$")
    rest = rest if rest.startswith((".", "[")) else f".{rest}"
    if _STEP.sub("", rest):
        raise ValueError('write a path as ENERGY.Power, meters[0].power or data["1.7.0"]')
    return tuple(
        int(step["place"]) if step["place"] else step["key"] or step["quoted"]
        for step in _STEP.finditer(rest)
    )


def dig(value: Any, *steps: str | int) -> Any:
    for step in steps:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def number(value: Any, scale: float = 1) -> float | None:
    if value in _NOT_SAID:
        return None
    try:
        scaled = float(value) * scale
    except (TypeError, ValueError, OverflowError):
        raise PayloadError("a reading in it is not a number") from None
    if isinstance(value, bool):
        raise PayloadError("a reading in it is not a number")
    return scaled if math.isfinite(scaled) else None


def switch(value: Any) -> bool | None:
    return _SWITCH.get(str(value).lower())


def stamp(value: Any) -> dt.datetime | None:
    """From ISO 8601, with or without an offset, or from seconds or milliseconds since 1970."""
    if value in _NOT_SAID:
        return None
    try:
        return _MOMENT.validate_python(value)
    except ValidationError:
        raise PayloadError("its time is neither ISO 8601 nor seconds since 1970") from None
