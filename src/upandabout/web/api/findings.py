"""Days and alerts, as `assess --json` gives them."""

import datetime as dt
from typing import Annotated

from fastapi import Query
from sqlalchemy import select

from upandabout.model import findings
from upandabout.report.json_lines import day_fields
from upandabout.service.store.homes import JudgedDay, RaisedAlert
from upandabout.web.calls import Call, PathId
from upandabout.web.roles import READERS, api_router
from upandabout.web.shapes import Answer, Moment, Page, Paging

router = api_router("findings")


class Window(Answer):
    start: str
    normal: float | None
    abnormal: float | None
    unknown: float | None
    classification: findings.WindowClass
    appliances: list[str]


class Day(Answer):
    date: dt.date
    status: findings.Status
    belief: float | None
    plausibility: float | None
    reasons: list[str]
    windows: list[Window]
    coverage: float | None
    finished: bool
    hourly: bool


class Alert(Answer):
    """Late readings can move or remove an alert. Its incident stays."""

    kind: findings.AlertKind
    raised_at: Moment
    cleared_at: Moment | None
    message: str
    channel: str | None


@router.get("/days", summary="List the judged days, newest first", openapi_extra=READERS)
def list_days(
    home_id: PathId,
    call: Call,
    paging: Paging,
    first: Annotated[dt.date, Query(alias="from", description="The first day.")] = dt.date.min,
    last: Annotated[dt.date, Query(alias="to", description="The last day.")] = dt.date.max,
) -> Page[Day]:
    days = select(JudgedDay.day).where(JudgedDay.home_id == home_id, JudgedDay.date.between(first, last))
    with call.looking_at(home_id) as (session, _):
        return paging.page(
            session, days.order_by(JudgedDay.date.desc()), lambda day: Day.model_validate(day_fields(day))
        )


@router.get("/alerts", summary="List the alerts, newest first", openapi_extra=READERS)
def list_alerts(home_id: PathId, call: Call, paging: Paging) -> Page[Alert]:
    alerts = select(RaisedAlert).where(RaisedAlert.home_id == home_id)
    with call.looking_at(home_id) as (session, home):
        return paging.page(
            session,
            alerts.order_by(RaisedAlert.raised_at.desc(), RaisedAlert.kind, RaisedAlert.channel),
            lambda alert: Alert.of(alert, home.settings.zone, channel=alert.channel or None),
        )
