"""NILMTK's HDF5, written with pandas and PyTables as NILMTK does."""

import warnings
from pathlib import Path

import pandas as pd
import polars as pl

ACTIVE = ("power", "active")
_TYPES = {"washing_machine": "washing machine"}


def meter_frame(times: pd.DatetimeIndex, columns: dict[tuple[str, str], object]) -> pd.DataFrame:
    frame = pd.DataFrame(columns, index=times, dtype="float32")
    frame.columns = pd.MultiIndex.from_tuples(list(columns), names=["physical_quantity", "type"])
    return frame


def write_store(
    path: Path, frames: dict[str, pd.DataFrame], metadata: dict[str, object], complib: str = "blosc"
) -> Path:
    """Both tables are by the key of a node: /building1/elec/meter1, say."""
    with warnings.catch_warnings(), pd.HDFStore(path, "w", complevel=9, complib=complib) as store:
        warnings.filterwarnings("ignore", "serializing objects with pickle")
        for key, frame in frames.items():
            store.put(key, frame, format="table", index=False, track_times=False)
        for key, value in metadata.items():
            store.get_node(key)._v_attrs.metadata = value
    return path


def write_nilmtk(watts: pl.DataFrame, folder: Path) -> Path:
    times = pd.to_datetime(watts["time"].dt.epoch("ns").to_numpy(), utc=True).tz_convert("Europe/London")
    meters = dict(enumerate(["mains", *(name for name in watts.columns if name not in ("time", "mains"))], 1))
    frames = {
        f"/building1/elec/meter{number}": meter_frame(times, {ACTIVE: watts[name].to_numpy()})
        for number, name in meters.items()
    }
    building = {
        "instance": 1,
        "elec_meters": {
            number: {"device_model": "clamp", "site_meter": True}
            if name == "mains"
            else {"device_model": "plug", "submeter_of": 1}
            for number, name in meters.items()
        },
        "appliances": [
            {"type": _TYPES.get(name, name), "instance": 1, "meters": [number]}
            for number, name in meters.items()
            if name != "mains"
        ],
    }
    root = {"name": "simulated", "timezone": "Europe/London", "meter_devices": {"clamp": {}, "plug": {}}}
    return write_store(folder / "simulated.h5", frames, {"/": root, "/building1": building})
