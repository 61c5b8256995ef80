"""What is kept of the engine's last word on a home."""

from dataclasses import dataclass

from upandabout.model.findings import Situation
from upandabout.model.settings import Role

SWITCHED_OFF = "switched off at the plug"


@dataclass(frozen=True)
class ChannelOutlook:
    name: str
    role: Role | None
    role_reason: str
    heard_at: int | None
    """None if it has said nothing today or late yesterday."""
    unseen_because: str | None = None
    """A `GapCause`, or `SWITCHED_OFF`; None while it can be seen."""
    is_running: bool = False
    is_lost: bool = False
    """It has an open `cannot_see` alert of its own."""
    is_left_on: bool = False


@dataclass(frozen=True)
class Outlook:
    """As `Standing`, as of `until`. Show it through `service.status`, which knows when it is stale."""

    until: int
    situation: Situation
    last_sign_at: int | None = None
    last_sign_channel: str | None = None
    deadline: int | None = None
    typical_hours_to_alert: float | None = None
    worst_hours_to_alert: float | None = None
    learning_days_left: int = 0
    advice: tuple[str, ...] = ()
    channels: tuple[ChannelOutlook, ...] = ()
    in_sight: bool = False
    """Also while `cannot_see` lasts on after a gap, until somebody is seen."""

    def channel(self, name: str | None) -> ChannelOutlook | None:
        return next((own for own in self.channels if own.name == name), None)
