import datetime as dt
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from upandabout.model.clock import Clock, date_of, weekday

START = int(dt.datetime(2026, 1, 1, tzinfo=dt.UTC).timestamp())
TIMES = START + np.arange(0, 365 * 86_400, 1800)


@pytest.mark.parametrize(
    "name", ["Europe/London", "America/Santiago", "America/Havana", "Australia/Lord_Howe", "Asia/Kathmandu"]
)
def test_the_clock_agrees_with_zoneinfo(name):
    zone = ZoneInfo(name)
    clock = Clock(zone, START, int(TIMES[-1]))
    local = [dt.datetime.fromtimestamp(time, zone) for time in TIMES.tolist()]
    assert clock.wall(TIMES).tolist() == [moment.replace(tzinfo=dt.UTC).timestamp() for moment in local]
    assert clock.utc(clock.wall(TIMES)).tolist() == [moment.replace(fold=0).timestamp() for moment in local]
    assert [date_of(day) for day in clock.day(clock.midnight(TIMES))] == [moment.date() for moment in local]
    assert (clock.day(clock.midnight(TIMES) - 1) == clock.day(TIMES) - 1).all()
    assert weekday(clock.day(TIMES)).tolist() == [moment.weekday() for moment in local]
