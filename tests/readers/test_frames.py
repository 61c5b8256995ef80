import datetime as dt
import subprocess
import sys
from zoneinfo import ZoneInfo

import pandas as pd
import polars as pl
import pytest
from readers.reader_samples import at, power, switch_ons

from upandabout.model.errors import InputError
from upandabout.model.settings import Settings
from upandabout.readers.sources import read_frame

LONDON = ZoneInfo("Europe/London")
START = at("2026-07-15T12:30Z")
EXPECTED = {"kettle": [(START, 2800), (START + 20, 0)]}
TIMES = pd.date_range("2026-07-15T12:30Z", periods=3, freq="10s")
WATTS = [2800, None, 0]

PANDAS = {
    "column": pd.DataFrame({"time": TIMES, "kettle": WATTS}),
    "index": pd.DataFrame({"kettle": WATTS}, TIMES),
    "index with another name": pd.DataFrame({"kettle": WATTS}, TIMES.rename("when")),
    "wall clock": pd.DataFrame({"kettle": WATTS}, TIMES.tz_convert(LONDON).tz_localize(None).as_unit("s")),
    "other zone": pd.DataFrame({"kettle": WATTS}, TIMES.tz_convert("Asia/Tokyo").as_unit("ns")),
    "fixed offset": pd.DataFrame({"kettle": WATTS}, TIMES.tz_convert(dt.timezone(dt.timedelta(hours=5.5)))),
    "nullable": pd.DataFrame({"time": TIMES, "kettle": pd.array(WATTS, "Int64")}, [7, 3, 5]),
    "text": pd.DataFrame({"time": TIMES.astype(str), "kettle": ["2800", None, "0"]}),
    "long": pd.DataFrame(
        {"time": TIMES, "channel": pd.Categorical(["Kettle"] * 3), "watts": WATTS}
    ).set_index(["channel", "time"]),
}


@pytest.mark.parametrize("frame", PANDAS.values(), ids=PANDAS)
def test_a_pandas_frame_and_its_parquet_file(read, tmp_path, frame):
    frame.to_parquet(tmp_path / "home[1].parquet")
    assert power(read_frame(frame, "home", Settings(LONDON.key))) == EXPECTED
    assert power(read(tmp_path / "home[1].parquet")) == EXPECTED


@pytest.mark.parametrize("watts_type", [pl.Float64, pl.UInt16, pl.String, pl.Decimal(8, 1)])
@pytest.mark.parametrize("time_type", [pl.Datetime("ns", "Asia/Tokyo"), pl.Datetime("ms", "UTC"), pl.Int64])
def test_polars_frames(time_type, watts_type):
    times = pl.from_epoch(pl.Series([START, START + 10, START + 20])).dt.replace_time_zone("UTC")
    frame = pl.DataFrame({"time": times.cast(time_type), "kettle": pl.Series(WATTS).cast(watts_type)})
    assert power(read_frame(frame, "home", Settings(LONDON.key))) == EXPECTED
    assert power(read_frame(frame.lazy(), "home", Settings(LONDON.key))) == EXPECTED


def test_a_frame_of_switch_ons():
    recording = read_frame(
        pd.DataFrame({"appliance": ["tv", "tv", "iron"]}, TIMES), "ann", Settings(LONDON.key)
    )
    assert switch_ons(recording) == {"tv": [START, START + 10], "iron": [START + 20]}
    assert recording.home == "ann"


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        ([1, 2], "is a list"),
        (pl.DataFrame(), "no time column"),
        (pd.DataFrame({"kettle": [1]}), "no time column"),
        (pd.DataFrame({"time": TIMES, "kettle": WATTS})[:0], "no rows"),
        (pd.DataFrame({"time": TIMES, "kettle": [1, "on", 2]}), "row 2, column 'kettle'"),
        (pd.DataFrame({"time": [TIMES[0], pd.NaT], "kettle": [1, 2]}), "row 2, .* has no time"),
        (pl.DataFrame({"time": [dt.date(2026, 1, 1)], "kettle": [1]}), "time of day"),
        (pl.DataFrame({"time": [START, None], "kettle": [[1], [2]]}), "List"),
        (pl.DataFrame({"date": [[1]], "time": [[1]], "kettle": [1]}), "List"),
        (pl.LazyFrame({"time": [START]}).select("kettle"), "query failed"),
    ],
)
def test_bad_frames(frame, words):
    with pytest.raises(InputError, match=f"the frame for ann.*{words}"):
        read_frame(frame, "ann", Settings(LONDON.key))


def test_slow_libraries_are_not_imported_unless_needed(write):
    path = write(f"time,tv\n{START},1\n")
    script = f"""
import pathlib, sys
from upandabout.readers import home_toml, sources
sources.read_path(pathlib.Path({str(path)!r}), home_toml.load_settings(None, {{"timezone": "UTC"}}))
print({{"pandas", "pyarrow", "pydantic"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
