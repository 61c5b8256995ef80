"""What can be set for the whole service, and for the care of one home."""

import datetime as dt
import re

from pydantic import BaseModel, ConfigDict, Field, HttpUrl, field_validator

LATE_DAYS = 14
"""A reading this late can always revise its day."""


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class ServiceOptions(Options):
    """Only an administrator sets these. `heartbeat_url` and `telegram_token` are secrets."""

    model_config = ConfigDict(hide_input_in_errors=True)

    keep_readings_days: int = Field(default=90, gt=LATE_DAYS, le=3660)
    public_url: str | None = None
    """Where contacts can reach this server. Without it, messages carry no link."""
    heartbeat_url: str | None = Field(default=None, repr=False)
    heartbeat_seconds: float = Field(default=60, ge=1, le=3600)
    telegram_token: str | None = Field(default=None, repr=False)
    telegram_api: str = "https://api.telegram.org"

    @field_validator("heartbeat_url")
    @classmethod
    def _url_to_request(cls, url: str | None) -> str | None:
        return None if url is None else str(_web_address(url))

    @field_validator("public_url", "telegram_api")
    @classmethod
    def _url_to_add_to(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parsed = _web_address(url)
        if parsed.username or parsed.password or parsed.query is not None or parsed.fragment is not None:
            raise ValueError("must have no user name, password, ? or #")
        return str(parsed).rstrip("/")

    @field_validator("telegram_token")
    @classmethod
    def _bot_token(cls, token: str | None) -> str | None:
        if token is not None and not re.fullmatch(r"[0-9]{1,20}:[A-Za-z0-9_-]{1,100}", token):
            raise ValueError("must be as BotFather gave it: digits, a colon, then letters and digits")
        return token

    def shown(self) -> dict[str, object]:
        """With no secret. What stands in for one is refused if it is sent back."""
        return self.model_dump() | {
            "heartbeat_url": self.heartbeat_url and f"(set, at {HttpUrl(self.heartbeat_url).host})",
            "telegram_token": self.telegram_token and "(set)",
        }


def _web_address(url: str) -> HttpUrl:
    try:
        if url.isprintable() and " " not in url.strip():
            return HttpUrl(url)
    except ValueError:
        pass
    raise ValueError("must be a web address that starts with http:// or https://")


class Care(Options):
    """How one home's incidents are pursued."""

    wait_minutes: float = Field(default=15, ge=0.05, le=24 * 60)
    """Between the steps of the chain."""
    repeat_minutes: float = Field(default=60, ge=0.05, le=24 * 60)
    """After the last step of an unanswered chain, before it starts again."""
    return_minutes: float = Field(default=90, ge=0.05, le=24 * 60)
    """After which an acknowledged incident comes back."""
    ask_resident_first: bool = False
    morning_message_at: dt.time | None = None
    """On the home's clock. None sends no "up and about"."""
    readings_delay_hours: float = Field(default=0, ge=0, le=7 * 24)
    """How late a supplier delivers. So long, the home is judged only as far as its readings go."""

    @field_validator("morning_message_at", mode="before")
    @classmethod
    def _with_two_digit_hour(cls, time: object) -> object:
        return re.sub(r"^(\d):", r"0\1:", time.strip()) if isinstance(time, str) else time

    @field_validator("morning_message_at")
    @classmethod
    def _on_the_homes_clock(cls, time: dt.time | None) -> dt.time | None:
        if time and time.tzinfo:
            raise ValueError("give a time on the home's clock, such as 09:00, with no time zone")
        return time
