"""The record of who did what. It is written in the same transaction as the deed."""

from sqlalchemy.orm import Session

from upandabout.service.store.access import AuditEntry

MONITOR = "the monitor"
"""The actor of what nobody asked for."""


def audit(
    session: Session, now: int, actor: str, action: str, home_id: int | None = None, detail: str = ""
) -> None:
    """`action` is a few fixed words, such as "acknowledged"; `detail` holds no secret."""
    session.add(AuditEntry(at=now, actor=actor, action=action, home_id=home_id, detail=detail))
