import datetime as dt

import numpy as np
import pytest
from cared_for import Family, said, who
from monitored import seconds
from simulated import at

from upandabout.model.errors import InputError
from upandabout.model.settings import Away
from upandabout.service.incidents.away import end_away, set_away
from upandabout.service.incidents.homecoming import is_plainly_back


def periods(family):
    return list(family.home.settings.away_spans)


def test_it_closes_a_silence_which_returns_if_nobody_comes_home(context):
    family = Family(context, names=["first", "second"])
    family.alarm()
    assert "until 00:00 on Thursday 5 March" in family.do(
        set_away, "second", Away(at(0).date(), at(2).date())
    )
    closed, notice = family.settle()
    assert said([closed, notice]) == [("first", "Alert closed"), ("first", "Away mode set")]
    assert notice.body.startswith("second has set away mode until 00:00 on Thursday 5 March.")
    assert family.until(at(1)) + family.until(at(3, "08:59")) == []
    assert said(family.after(1)) == [("first", "Away mode has ended"), ("second", "Away mode has ended")]
    assert family.until(at(3, "11:59")) == []
    assert said(family.after(1)) == [("first", "No sign of life")]
    assert [incident.closure for incident in family.incidents] == ["away", None]


def test_only_something_left_on_alerts_while_away(context):
    family = Family(context, names=["first"])
    family.do(set_away, "first", Away(at(0), at(5)))
    assert family.alarm("cannot_see") == []
    assert said(family.alarm("left_on", "iron")) == [("first", "Iron left on")]


def test_a_planned_period_changes_nothing_until_it_begins(context):
    family = Family(context, names=["first"])
    assert "from 00:30 on Monday 2 March" in family.do(set_away, "first", Away(at(0, "00:30"), at(5)))
    assert who(family.alarm()) == ["first"]
    assert said(family.after(30)) == [("first", "Alert closed")]


@pytest.mark.parametrize("store", ["sqlite", "postgresql"], indirect=True)
def test_it_can_be_shortened_ended_and_cancelled(context):
    family = Family(context, names=["first", "second"])
    for period in (Away(at(0), at(9)), Away(at(20), at(25))):
        family.do(set_away, "first", period)
    family.until(at(1))
    family.do(set_away, "first", Away(at(1), at(4)))
    assert periods(family)[0] == (seconds(at(0)), seconds(at(4)))
    family.until(at(2, "12:00"))
    assert "watching for signs of life again" in family.do(end_away, "second")
    assert said(family.after(1)) == [("first", "Away mode ended")]
    assert "cancelled" in family.do(end_away, "second")
    assert periods(family) == [(seconds(at(0)), seconds(at(2, "12:00")))]
    assert "not set" in family.do(end_away, "second")


@pytest.mark.parametrize(
    "period",
    [Away(at(-5), at(-1)), Away(at(0), at(200)), Away(at(400), at(401)), Away(dt.date.min, dt.date.max)],
)
def test_a_period_that_is_over_or_absurd_is_refused(context, period):
    family = Family(context)
    with pytest.raises(InputError):
        family.do(set_away, "first", period)
    assert periods(family) == []


@pytest.mark.parametrize(
    ("hours", "is_back"),
    [
        pytest.param([7, 9, 12, 15, 18, 21], False, id="the leaving day"),
        pytest.param([82], False, id="a neighbour's kettle"),
        pytest.param([82, 82.5, 83, 83.5, 84], False, id="a cleaner"),
        pytest.param(
            [day * 24 + hour for day in range(9) for hour in (8, 8.2, 18, 18.3)], False, id="a cat's meals"
        ),
        pytest.param([80, 85, 90], True, id="three meals"),
        pytest.param([91, 94.5, 104], True, id="an evening and a breakfast"),
        pytest.param([], False, id="nobody"),
    ],
)
def test_who_is_plainly_back(hours, is_back):
    assert is_plainly_back((np.array(hours) * 3600).astype(np.int64), 0) == is_back


def test_taking_back_a_mistaken_away_mode_brings_the_alert_back(context):
    family = Family(context, names=["first"])
    family.alarm()
    family.do(set_away, "first", Away(at(0), at(9)))
    family.after(1)
    family.do(end_away, "first")
    assert ("first", "No sign of life") in said(family.after(1))
