"""What can be set for the whole service, and for the care of one home."""

import datetime as dt

from pydantic import BaseModel, ConfigDict, Field

LATE_DAYS = 14
"""A reading this late can always revise its day."""


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class ServiceOptions(Options):
    """Only an administrator sets these. `heartbeat_url` and `telegram_token` are secrets."""

    keep_readings_days: int = Field(default=90, gt=LATE_DAYS, le=3660)
    public_url: str | None = None
    """Where contacts can reach this server. Without it, messages carry no link."""
    heartbeat_url: str | None = None
    heartbeat_seconds: float = Field(default=60, ge=1, le=3600)
    telegram_token: str | None = None
    telegram_api: str = "https://api.telegram.org"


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
