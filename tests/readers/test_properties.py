import datetime as dt
import io
from contextlib import suppress
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from readers.reader_samples import T, at, power

from upandabout.model.errors import InputError
from upandabout.model.readings import Series
from upandabout.model.settings import Settings
from upandabout.readers.feeds.series import merged_series
from upandabout.readers.sources import read_frame

quick = settings(
    max_examples=100,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
ROW = st.tuples(st.integers(T, T + 20), st.sampled_from(["kettle", "tv"]), st.integers(0, 3000))


@quick
@given(st.lists(ROW, min_size=1))
def test_rows_in_any_order_give_the_highest_reading_of_each_second(read, rows):
    highest = {(channel, time): watts for time, channel, watts in sorted(rows)}
    expected = {}
    for (channel, time), watts in highest.items():
        expected.setdefault(channel, []).append((time, watts))
    assert power(read("time,channel,watts\n" + "".join(f"{t},{c},{w}\n" for t, c, w in rows))) == expected


@quick
@given(
    st.sampled_from(
        [
            ("Europe/London", "2026-10-25T01:00Z"),
            ("Europe/Zurich", "2026-03-29T01:00Z"),
            ("America/New_York", "2026-11-01T06:00Z"),
            ("America/Santiago", "2024-04-07T03:00Z"),
            ("Australia/Lord_Howe", "2026-04-04T15:00Z"),
        ]
    ),
    st.integers(30, 1700),
    st.booleans(),
)
def test_wall_clock_stamps_survive_a_change_of_the_clocks(change, step, newest_first):
    zone = ZoneInfo(change[0])
    times = list(range(at(change[1]) - 10_000, at(change[1]) + 10_000, step))
    wall = [dt.datetime.fromtimestamp(time, zone).replace(tzinfo=None) for time in times]
    frame = pl.DataFrame({"time": wall, "tv": range(len(times))})
    recording = read_frame(frame.reverse() if newest_first else frame, "home", Settings(zone.key))
    assert power(recording) == {"tv": [(time, index) for index, time in enumerate(times)]}


def _parquet():
    buffer = io.BytesIO()
    pl.DataFrame({"time": [T, T + 1], "tv": [1.5, None]}).write_parquet(buffer)
    return buffer.getvalue()


SAMPLES = [
    b'time,kettle,tv\n2026-01-15T07:30:00Z,1.5,"2"\n15/01/2026 07:31,,3\n',
    b"time;channel;watts\n1768462200;kettle;1,5\n1768462201;tv;2\n",
    b"time,appliance\n2026-10-25 01:30,kettle\n2026-10-25 01:10,tv\n",
    _parquet(),
]


@quick
@given(
    st.sampled_from(SAMPLES),
    st.floats(0, 1),
    st.integers(0, 30),
    st.binary(max_size=3) | st.text('",;\n\r #-.9e', max_size=3).map(str.encode),
)
def test_a_damaged_file_is_read_or_refused_but_never_crashes(read, sample, place, lost, found):
    cut = int(place * len(sample))
    with suppress(InputError):
        read(sample[:cut] + found + sample[cut + lost :])


@quick
@given(st.lists(st.dictionaries(st.integers(0, 40), st.integers(0, 9)), min_size=1, max_size=5))
def test_pieces_merge_to_the_highest_value_of_each_time(pieces):
    series = [
        Series(np.array(sorted(own), int), np.array([own[t] for t in sorted(own)], float)) for own in pieces
    ]
    merged = merged_series("here", series)
    times = sorted({time for own in pieces for time in own})
    assert merged.times.tolist() == times
    assert merged.watts.tolist() == [max(own.get(time, 0) for own in pieces) for time in times]
