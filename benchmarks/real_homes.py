"""The public homes in ../shared, with model-labelled levels from which each plug counts as in use."""

from pathlib import Path
from typing import NamedTuple

import polars as pl

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "data" / "homes"


class RealHome(NamedTuple):
    name: str
    timezone: str
    in_use_from: dict[str, int]

    def watts(self) -> pl.DataFrame:
        return pl.read_csv(FOLDER / f"{self.name}.csv.gz", try_parse_dates=True, infer_schema_length=None)


_KITCHEN = {"kettle": 1000, "microwave": 300}
_MACHINES = {"washing_machine": 50, "dishwasher": 50}
HOMES = [
    RealHome("refit-2", "Europe/London", _KITCHEN | _MACHINES),
    RealHome("ukdale-2", "Europe/London", _KITCHEN | _MACHINES),
    RealHome(
        "eco-4",
        "Europe/Zurich",
        {"kitchen_appliances": 200, "microwave": 300, "entertainment": 30, "lamp": 15},
    ),
    RealHome(
        "eco-6", "Europe/Zurich", {"kettle": 1000, "coffee_machine": 200, "entertainment": 50, "lamp": 15}
    ),
    RealHome("ukdale-1", "Europe/London", _KITCHEN | _MACHINES | {"toaster": 300, "tv": 50}),
]
