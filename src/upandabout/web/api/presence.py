"""When the resident is away, and when somebody else is there."""

from typing import Annotated, Any

from pydantic import Field

from upandabout.model.settings import Visit
from upandabout.service import visits
from upandabout.service.home_settings import away_period
from upandabout.service.incidents import away
from upandabout.web.calls import Call, PathId
from upandabout.web.roles import CARERS, READERS, api_router
from upandabout.web.shapes import Answer, Done, Sent, laid_out_as

router = api_router("presence")
_DateOrTime = Annotated[str, Field(min_length=1, max_length=40, examples=["2027-08-01", "2027-08-01T18:00"])]


class NewAway(Sent):
    """On the home's clock, unless an offset is given. A bare date means that whole day."""

    start: _DateOrTime | None = Field(default=None, description="Without one, it is now.")
    end: _DateOrTime


class NewVisits(Sent):
    visits: list[Annotated[dict[str, Any], laid_out_as(Visit)]]


class Visits(Answer):
    visits: list[Visit]


@router.put("/away", summary="Say that the resident is away", openapi_extra=CARERS)
def set_away(home_id: PathId, call: Call, new: NewAway) -> Done:
    with call.changing(home_id) as (session, home):
        now = call.now
        period = away_period(home.settings, now, new.start, new.end)
        return Done(message=away.set_away(session, now, home, call.actor, period))


@router.delete("/away", summary="Say that the resident is back", openapi_extra=CARERS)
def end_away(home_id: PathId, call: Call) -> Done:
    with call.changing(home_id) as (session, home):
        return Done(message=away.end_away(session, call.now, home, call.actor))


@router.get("/visits", summary="Read the carers' visits", openapi_extra=READERS)
def read_visits(home_id: PathId, call: Call) -> Visits:
    with call.looking_at(home_id) as (_, home):
        return Visits(visits=list(home.settings.visits))


@router.put("/visits", summary="Replace the carers' visits", openapi_extra=CARERS)
def set_visits(home_id: PathId, call: Call, new: NewVisits) -> Visits:
    """What is switched on during a visit is not taken for a sign of the resident."""
    with call.changing(home_id) as (session, home):
        visits.set_visits(session, call.now, home, call.actor, new.visits)
        return Visits(visits=list(home.settings.visits))
