"""Opens and closes a home's incidents to match its alerts."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from upandabout.model.arrays import Times
from upandabout.model.findings import Alert
from upandabout.service.store.homes import Home


def follow_alerts(
    session: Session, now: int, home: Home, open_alerts: Sequence[Alert], sure_signs: Times
) -> None:
    """Called in the transaction that stores a judgement, after `home.outlook` and its alerts."""
