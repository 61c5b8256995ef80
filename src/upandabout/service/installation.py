"""The service's own options, as stored."""

from sqlalchemy.orm import Session

from upandabout.service.options import ServiceOptions
from upandabout.service.store.access import Installation


def service_options(session: Session) -> ServiceOptions:
    row = session.get(Installation, 1)
    return row.options if row else ServiceOptions()


def installation(session: Session) -> Installation:
    """The one row, to change."""
    row = session.get(Installation, 1)
    if row is None:
        session.add(row := Installation(id=1, options=ServiceOptions(), telegram_offset=0))
    return row
