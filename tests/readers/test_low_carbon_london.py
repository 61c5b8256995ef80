from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from readers.reader_samples import at, power

from upandabout.model.settings import Settings
from upandabout.readers.finding import find_homes
from upandabout.readers.sources import read_found, read_frame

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
    assert power(recording) == {"mains": [(at("2013-03-31T00:30Z"), 128), (at("2013-03-31T01:00Z"), 374)]}
    assert recording.readings.power["mains"].interval_s == 1800
    assert "read as UTC" in recording.notes[0]


@pytest.mark.parametrize(
    ("header", "first"),
    [
        ("LCLid,tstp,energy(kWh/hh)", "06:30Z"),
        ("home,tstp,energy(kWh/hh)", "06:30Z"),
        ("LCLid,local time,energy(kWh/hh)", "05:30Z"),
        ("home,DateTime,kwh", "06:00Z"),
    ],
)
def test_only_the_header_makes_stamps_utc(read, write, header, first):
    rows = "".join(f"MAC009901,7/15/2013 {clock},0.1\n" for clock in ("7:00", "7:30", "8:00"))
    recording = read(write(f"{header}\n{rows}", "MAC009901.csv"))
    assert power(recording)["mains"][0] == (at(f"2013-07-15T{first}"), 200)


def homes_in(path):
    return {home.name: power(read_found(home, Settings(home.timezone))) for home in find_homes(path)}


def test_homes_are_kept_apart_and_one_may_span_two_files(write):
    header = AS_PUBLISHED.splitlines()[0]
    rows = [
        f"MAC00990{home},Std,2013-07-15 {hour:02}:{minute}:00.0000000, 0.{home} "
        for home in (1, 2, 3)
        for hour in (7, 8)
        for minute in ("00", "30")
    ]
    write("\r\n".join([header, *rows[:6]]), "lcl/LCL-June2015v2_0.csv")
    folder = write("\r\n".join([header, *rows[6:]]), "lcl/LCL-June2015v2_1.csv").parent
    start = at("2013-07-15T06:30Z")
    assert homes_in(folder) == {
        f"MAC00990{home}": {"mains": [(start + 1800 * n, 200 * home) for n in range(4)]} for home in (1, 2, 3)
    }


def test_kaggles_blocks_read_as_its_long_layout(write):
    use = {
        (home, day): [(home + day + n % 7) / 100 for n in range(48)] for home in (1, 2) for day in (30, 31)
    }
    blocks = ["LCLid,day," + ",".join(f"hh_{n}" for n in range(48))]
    long = ["LCLid,tstp,energy(kWh/hh)"]
    for (home, day), values in use.items():
        blocks.append(f"MAC{home},2013-03-{day}," + ",".join(map(str, values)))
        long += [f"MAC{home},2013-03-{day} {n // 2}:{n % 2 * 3}0,{kwh}" for n, kwh in enumerate(values)]
    homes = homes_in(write("\n".join(blocks), "block_0.csv"))
    assert homes == homes_in(write("\n".join(long), "block_1.csv"))
    assert homes["MAC2"]["mains"][1] == (at("2013-03-30T00:00Z"), 660)


@pytest.mark.parametrize("path", REAL_HOMES, ids=[path.stem for path in REAL_HOMES])
def test_a_real_home_reads_as_in_pandas(read, path):
    rows = pd.read_csv(path)
    times = pd.to_datetime(rows.tstp, format="mixed", utc=True)
    watts = (pd.to_numeric(rows.iloc[:, 2], errors="coerce").groupby(times).first() * 2000).round(1).dropna()
    starts = watts.index.as_unit("s").asi8 - 1800
    expected = {"mains": list(zip(starts.tolist(), watts.tolist(), strict=True))}
    frames = rows, rows.assign(tstp=times.dt.tz_localize(None)).set_index("tstp"), pl.scan_csv(path)
    for recording in read(path), *(read_frame(frame, "ann", Settings("Europe/London")) for frame in frames):
        assert power(recording) == expected
        assert recording.readings.power["mains"].interval_s == 1800
