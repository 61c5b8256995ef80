"""One simulated home, written in each format, gives the same uses and days as far as the format can."""

import datetime as dt
import tempfile
from functools import cache
from pathlib import Path

import polars as pl
import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from readers.writers.catalogue import FORMATS, HALF_HOUR, simulated_watts

import upandabout

ZONE = "Europe/London"
DAYS = 19


@cache
def home(first_day, seed):
    """Someone falls two days before the end."""
    return simulated_watts(DAYS, first_day, 60, seed, scenario="fall", start=dt.timedelta(hours=52))


@cache
def directly(first_day, seed, means_of, least_watts):
    watts = home(first_day, seed)
    if means_of:
        held = pl.col("mains") if means_of == HALF_HOUR else pl.all()
        means = (held.mean() / least_watts).round() * least_watts
        watts = watts.group_by_dynamic("time", every=f"{means_of}s").agg(means)
    return upandabout.assess(watts, ZONE)


def uses(result):
    by_plugs = result.uses.filter("by_hand", pl.col("meter").is_null())
    return by_plugs.select("appliance", "start", "end").sort(pl.all()).rows()


def meter_signs(result):
    return [meter.signs.times.tolist() for meter in result.assessment.meters]


@pytest.mark.parametrize("name", FORMATS)
@settings(
    max_examples=2, derandomize=True, deadline=None, database=None, phases=[Phase.explicit, Phase.generate]
)
@given(first_day=st.dates(dt.date(2013, 10, 1), dt.date(2015, 6, 1)), seed=st.integers(0, 999))
@example(first_day=dt.date(2014, 10, 14), seed=1)
@example(first_day=dt.date(2015, 3, 15), seed=2)
def test_the_same_home_comes_back(name, first_day, seed):
    expected = directly(first_day, seed, FORMATS[name].means_of, FORMATS[name].least_watts)
    with tempfile.TemporaryDirectory() as folder:
        found = upandabout.assess(FORMATS[name].write(home(first_day, seed), Path(folder)), ZONE)
    assert len(expected.days) == DAYS
    assert "no_activity" in expected.alerts["kind"]
    assert uses(found) == uses(expected)
    assert found.days.select("date", "status").equals(expected.days.select("date", "status"))
    assert (
        found.alerts.select("kind", "raised_at").rows() == expected.alerts.select("kind", "raised_at").rows()
    )
    if FORMATS[name].means_of == HALF_HOUR:
        assert meter_signs(found) == meter_signs(expected)
