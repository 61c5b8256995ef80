"""When a carer is in the home, so that what they switch on is not taken for the resident."""

from collections.abc import Mapping, Sequence

from sqlalchemy.orm import Session

from upandabout.model.phrases import spoken_count
from upandabout.service.audit import audit
from upandabout.service.home_settings import settings_with
from upandabout.service.homes import change_settings
from upandabout.service.store.homes import Home


def set_visits(
    session: Session, now: int, home: Home, actor: str, visits: Sequence[Mapping[str, object]]
) -> None:
    """Each is laid out as in `home.toml`."""
    change_settings(session, home, settings_with(home.settings, {"visits": list(visits)}))
    audit(session, now, actor, "set the visits", home.id, spoken_count(len(visits), "visit"))
