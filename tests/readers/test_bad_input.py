import gzip
import io
import os

import polars as pl
import pytest
from readers.reader_samples import T

from upandabout.readers import refusals

GOOD = "time,kettle\n" + "".join(f"{T + step},{step}\n" for step in range(20_000))


def parquet(frame):
    buffer = io.BytesIO()
    frame.write_parquet(buffer)
    return buffer.getvalue()


BAD = {
    "empty": ("", "is empty"),
    "blank": ("\ufeff\n \n", "is empty"),
    "header only": ("time,kettle\n", "no rows"),
    "header without line end": ("time,kettle", "no rows"),
    "no values": (f"time,kettle\n{T},\n", "no readings"),
    "no time column": ("when,kettle\n1,2\n", "line 1: no time column"),
    "no header": (f"{T},2\n", "no time column"),
    "text in numbers": (f"Plugs\ntime,tv,kettle\n\n{T},1,2\n{T},3,boil\n", "line 5, column 'kettle': 'boil'"),
    "comma of two meanings": (f'time,kettle\n{T},"2,800"\n', "thousands separator"),
    "point of two meanings": (f"time;kettle\n{T};2.800\n", "thousands separator"),
    "mixed decimal marks": (f"time;tv\n{T};2,5\n{T};3,5\n{T};4.5\n", "line 4, column 'tv': '4.5'"),
    "unquoted decimal comma": (f"time,kettle\n{T},2\n{T},2,5\n", "line 3: '5' is under no header"),
    "too many cells": (f"time,kettle\n{T},2\n{T},1,2,3,4\n", "line 3: has more cells"),
    "open quote": (f'time,kettle\n{T},2\n{T},"3\n{T},4\n', "line 3: has a quotation mark"),
    "cut at a quote": (f'time,kettle\n{T},"', "line 2: has a quotation mark"),
    "repeated column": (f"time,Kettle,kettle (W)\n{T},1,2\n", "appears twice"),
    "cut gzip": (gzip.compress(GOOD.encode())[:-500], "cut short"),
    "cut parquet": (parquet(pl.DataFrame({"time": [T], "tv": [1]}))[:-9], "cut short"),
    "parquet flags": (parquet(pl.DataFrame({"time": [T], "tv": [True]})), "Boolean"),
    "parquet lists": (parquet(pl.DataFrame({"time": [T], "tv": [[1]]})), "List"),
    "parquet text": (parquet(pl.DataFrame({"time": [T, T], "tv": ["1", "on"]})), "row 2, column 'tv'"),
    "junk": (bytes(range(256)), "not UTF-8"),
    "zeros": (bytes(100), "neither UTF-8 text nor Parquet"),
    "utf-16": (GOOD.encode("utf-16"), "not UTF-8"),
    "latin-1 far down": (f"{GOOD}{T},é\n".encode("latin-1"), "line 20002: is not UTF-8"),
    "text far down": (f"{GOOD}{T},12 cups\n", "line 20002, column 'kettle': '12 cups'"),
    "a unit in one cell": (f"{GOOD}{T},12 kW\n", "has no unit, though other cells have"),
    "power and energy": (f"time,kettle\n{T},12 W\n{T + 1},3 kWh\n", "mixes power with energy"),
    "row without a time": (f"time,kettle\n{T},1\n,7\n{T},2\n", "line 3, column 'kettle': '7.0' has no time"),
    "no minute": ("date,hour,minute,tv\n2026-01-15,7,30,1\n2026-01-15,7,,1\n", "line 3, column 'minute'"),
    "two clocks": (f"time,timestamp,tv\n{T},{T},1\n", "each a time column"),
    "unknown unit": (f"time,channel,value,unit\n{T},kettle,41,cups\n", "'cups' is not a unit"),
    "two units in a title": (f"In kW and kWh\ntime,mains\n{T},0.1\n", "both kW and kWh"),
    "on and off": (f"time,mains,tv\n{T},1,on\n{T + 1},2,off\n", "column 'tv': 'on' is not a number"),
    "plugs under an unknown header": (f"time,thing,power\n{T},tv,1\n{T + 7},iron,2\n", "name it 'channel'"),
    "homes under an unknown header": (f"time,who,tv\n{T},ann,1\n{T},bob,2\n", "name it 'channel' or 'home'"),
    "pasted in another order": (f"time,a,b\n{T},1,2\n{T},1,2\ntime,b,a\n{T},2,1\n", "unlike the first"),
    "a point far below decimal commas": ("time;tv\n" + f"{T};2,5\n{T};3,5\n" * 10 + f"{T};4.5\n", "line 22"),
    "offset in header": ("time (UTC+1),tv\n2026-01-15 07:30,1\n", "offset in the header"),
    "epoch column": (f"time,received,tv\n{T},{T},1\n", "column 'received': holds times"),
    "unknown column in long": (f"time,channel,watts,ward\n{T},tv,1,1\n{T},tv,2,2\n", "unknown meaning"),
    "switch-offs too": (f"time,appliance,state\n{T},tv,on\n{T + 1},tv,off\n", "unknown meaning"),
    "long without watts": (f"time,channel\n{T},tv\n", "no watts column"),
    "watts as appliances": (f"time,appliance\n{T},2800\n", "numbers, not names"),
    "nameless channel": (f"time,channel,watts\n{T},tv,1\n{T},,2\n", "line 3, column 'channel'"),
    "too many channels": ("time," + ",".join(f"p{n}" for n in range(251)) + f"\n{T}\n", "at most 250"),
}


@pytest.mark.parametrize(("content", "words"), BAD.values(), ids=BAD)
def test_bad_input_gets_one_line_that_names_the_cause(refused, content, words):
    assert words in refused(content)


@pytest.mark.parametrize("name", ["absent.csv", "two\nlines.csv", "x" * 300])
def test_a_path_that_cannot_be_opened(refused, tmp_path, name):
    assert "cannot be opened" in refused(tmp_path / name)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_waited_for(refused, tmp_path):
    os.mkfifo(tmp_path / "pipe.csv")
    assert "not an ordinary file" in refused(tmp_path / "pipe.csv")


@pytest.mark.parametrize(
    ("limit", "value", "content"),
    [
        ("MAX_BYTES", 200_000, GOOD),
        ("MAX_BYTES", 200_000, gzip.compress(GOOD.encode())),
        ("MAX_CELLS", 1000, GOOD),
        ("MAX_CELLS", 1000, parquet(pl.read_csv(GOOD.encode()))),
    ],
    ids=["file size", "unpacked size", "csv cells", "parquet cells"],
)
def test_input_beyond_a_limit_is_refused(refused, monkeypatch, limit, value, content):
    monkeypatch.setattr(refusals, limit, value)
    assert "holds more than" in refused(content)
