import numpy as np
import polars as pl
import pytest
from simulated import ZONE, assess, home

import upandabout
from upandabout.model.readings import Series
from upandabout.model.settings import Settings
from upandabout.sensing.thinning import thinned
from upandabout.study.simulate import whole_house


@pytest.mark.parametrize("seed", range(3))
def test_a_thinned_file_gives_what_all_its_rows_do(tmp_path, seed):
    """A frame is never thinned. Each plug has gaps of about the time that a reading holds, and garbage."""
    random, plugs = np.random.default_rng(seed), home(18, step_s=10, seed=seed).watts
    columns = {name: plugs[name].to_numpy().round(-1) for name in plugs.columns[1:]}
    for watts in columns.values():
        for start in random.integers(0, len(watts), 60):
            watts[start : start + random.integers(1, 200)] = random.choice([np.nan, 65526])
    frame = whole_house(plugs).with_columns(pl.DataFrame(columns))
    frame.write_parquet(file := tmp_path / "home.parquet")
    found, expected = upandabout.assess(file, ZONE).assessment, assess(frame).assessment
    kettle = Series(frame["time"].dt.epoch("s").to_numpy(), np.nan_to_num(columns["kettle"]))
    assert thinned("kettle", kettle, Settings(ZONE.key)).rows < kettle.rows / 5
    for findings in ("days", "alerts", "uses", "gaps", "channels", "standing"):
        assert getattr(found, findings) == getattr(expected, findings)
