"""From readings, through the real engine, to what each contact reads."""

import pytest
from cared_for import Family, said, who
from simulated import at, home, still

from upandabout.service.incidents.actions import acknowledge


def quiet(start, end):
    return still(home(days=24).watts, start, end)


@pytest.mark.parametrize("store", ["sqlite", "postgresql"], indirect=True)
def test_a_silence_is_chained_acknowledged_and_cleared(context):
    family = Family(context, quiet(at(20), at(21)))
    assert family.until(at(20, "05:00")) == []
    (alarm,) = family.until(at(20, "15:00"))
    assert said([alarm]) == [("first", "No sign of life")]
    assert "on Saturday 21 March" in alarm.body
    assert "within 15 minutes, second will be asked" in alarm.body
    assert family.after(14) == []
    assert who(family.after(1)) == ["second"]
    assert "comes back at 16:45" in family.do(acknowledge, "second")
    assert said(family.settle()) == [("first", "second is looking into it")]
    assert family.after(60) == []
    assert said(family.until(at(21, "10:00"))) == [("first", "All clear"), ("second", "All clear")]
    assert [incident.closure for incident in family.incidents] == ["cleared"]
    assert family.audited == ["incident opened", *["contact asked"] * 2, "acknowledged", "incident closed"]
