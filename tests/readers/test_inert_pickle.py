import collections
import datetime as dt
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from upandabout.readers.formats.inert_pickle import NotAPickleError, Opaque, plain_data

PLAIN = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text() | st.integers(-9, 999), inner),
    max_leaves=12,
)


@settings(max_examples=30, deadline=None)
@given(PLAIN, st.integers(0, pickle.HIGHEST_PROTOCOL))
def test_plain_data_comes_back_as_pickle_gives_it(value, protocol):
    assert plain_data(pickle.dumps([value, value], protocol)) == [value, value]


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_objects_are_opaque_and_the_rest_survives(protocol):
    value = {"date": dt.date(2015, 1, 5), "meters": collections.OrderedDict({1: ("power", "active")})}
    found = plain_data(pickle.dumps(value, protocol))
    assert isinstance(found.pop("date"), Opaque)
    assert found == {"meters": {1: ["power", "active"]}}


def test_python_2():
    found = plain_data(
        b"(dp1\nS'date'\np2\ncdatetime\ndate\np3\n(S'\\x07\\xdf\\x01\\x05'\ntRp4\nsS'site_meter'\np5\nI01\n"
        b"sS'name'\nVcaf\xe9\np6\nsL3L\nS\"it's\"\ns."
    )
    assert isinstance(found.pop("date"), Opaque)
    assert found == {"site_meter": True, "name": "café", 3: "it's"}


def test_a_key_of_nested_tuples_is_never_hashed():
    doubled = b"})" + b"2\x86" * 200 + b"K\x01s."
    assert plain_data(doubled) == {}


@pytest.mark.parametrize(
    "pickled", [b"", b"(lp0\n", b".", b"g7\n.", b"\xff", b"\x8e" + b"\xff" * 7 + b"\x7f."]
)
def test_what_is_no_pickle_is_told_so(pickled):
    with pytest.raises(NotAPickleError):
        plain_data(pickled)
