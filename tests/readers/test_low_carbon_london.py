from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from readers.reader_samples import at, power

from upandabout.model.settings import Settings
from upandabout.readers.sources import read_frame

REAL_HOMES = sorted((Path(__file__).parents[3] / "shared/data/london").glob("*.csv"))
AS_PUBLISHED = (
    "LCLid,stdorToU,DateTime,KWH/hh (per half hour) \r\n"
    "MAC009901,Std,2013-03-31 01:00:00.0000000, 0.064 \r\n"
    "MAC009901,Std,2013-03-31 01:00:00.0000000, 0.064 \r\n"
    "MAC009901,Std,2013-03-31 01:11:12.0000000,Null\r\n"
    "MAC009901,Std,2013-03-31 01:30:00.0000000, 0.187 \r\n"
)


def test_the_published_layout_through_the_hour_that_london_skips(read):
    recording = read(AS_PUBLISHED)
    assert power(recording) == {"mains": [(at("2013-03-31T01:00Z"), 128), (at("2013-03-31T01:30Z"), 374)]}
    assert recording.readings.power["mains"].interval_s == 1800
    assert "read as UTC" in recording.notes[0]


@pytest.mark.parametrize(
    ("header", "first"),
    [
        ("LCLid,tstp,energy(kWh/hh)", "07:00Z"),
        ("home,tstp,energy(kWh/hh)", "07:00Z"),
        ("LCLid,local time,energy(kWh/hh)", "06:00Z"),
        ("home,DateTime,kwh", "06:00Z"),
    ],
)
def test_only_the_header_makes_stamps_utc(read, write, header, first):
    rows = "".join(f"MAC009901,7/15/2013 {clock},0.1\n" for clock in ("7:00", "7:30", "8:00"))
    recording = read(write(f"{header}\n{rows}", "MAC009901.csv"))
    assert power(recording)["mains"][0] == (at(f"2013-07-15T{first}"), 200)


def test_several_homes_are_refused(refused):
    assert "second home" in refused(AS_PUBLISHED + "MAC009902,Std,2013-03-31 02:00:00.0000000, 0.1 \r\n")


@pytest.mark.parametrize("path", REAL_HOMES, ids=[path.stem for path in REAL_HOMES])
def test_a_real_home_reads_as_in_pandas(read, path):
    rows = pd.read_csv(path)
    times = pd.to_datetime(rows.tstp, format="mixed", utc=True)
    watts = (pd.to_numeric(rows.iloc[:, 2], errors="coerce").groupby(times).first() * 2000).round(1).dropna()
    expected = {"mains": list(zip(watts.index.as_unit("s").asi8.tolist(), watts.tolist(), strict=True))}
    frames = rows, rows.assign(tstp=times.dt.tz_localize(None)).set_index("tstp"), pl.scan_csv(path)
    for recording in read(path), *(read_frame(frame, "ann", Settings("Europe/London")) for frame in frames):
        assert power(recording) == expected
        assert recording.readings.power["mains"].interval_s == 1800
