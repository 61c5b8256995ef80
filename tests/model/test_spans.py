import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from upandabout.model.spans import Spans

pairs = st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), max_size=6)


def seconds(intervals):
    return {second for start, end in intervals for second in range(start, end)}


@settings(derandomize=True, max_examples=200, deadline=None)
@given(pairs, pairs, st.integers(0, 20), st.integers(20, 45))
def test_spans_behave_as_sets_of_seconds(first, second, start, end):
    one, other, window = Spans.of_pairs(first), Spans.of_pairs(second), set(range(start, end))
    assert seconds(one | other) == seconds(first) | seconds(second)
    assert seconds(one - other) == seconds(first) - seconds(second)
    assert seconds((~one).within(start, end)) == window - seconds(first)
    assert one.seconds_between(start, end) == len(seconds(first) & window)
    assert set(np.flatnonzero(one.contains(np.arange(45)))) == seconds(first)
    assert (one.starts[1:] > one.ends[:-1]).all()
