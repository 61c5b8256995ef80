"""A home as Home Assistant keeps it: a row for each change, and hourly statistics before the last days."""

import datetime as dt
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import polars as pl

SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE states_meta (metadata_id INTEGER PRIMARY KEY, entity_id VARCHAR(255));
CREATE TABLE state_attributes (attributes_id INTEGER PRIMARY KEY, hash BIGINT, shared_attrs TEXT);
CREATE TABLE states (
    state_id INTEGER PRIMARY KEY, entity_id CHAR(0), state VARCHAR(255), last_changed_ts FLOAT,
    last_updated CHAR(0), last_updated_ts FLOAT, attributes_id INTEGER, metadata_id INTEGER);
CREATE INDEX ix_states_metadata_id_last_updated_ts ON states (metadata_id, last_updated_ts);
CREATE INDEX ix_states_last_updated_ts ON states (last_updated_ts);
CREATE TABLE statistics_meta (id INTEGER PRIMARY KEY, statistic_id VARCHAR(255), unit_of_measurement TEXT);
CREATE TABLE recorder_runs (
    run_id INTEGER PRIMARY KEY, start DATETIME, "end" DATETIME, closed_incorrect BOOLEAN);
""" + "".join(
    f"""
CREATE TABLE {table} (
    id INTEGER PRIMARY KEY, created_ts FLOAT, metadata_id INTEGER, start_ts FLOAT,
    mean FLOAT, min FLOAT, max FLOAT, state FLOAT, sum FLOAT);
CREATE UNIQUE INDEX ix_{table}_statistic_id_start_ts ON {table} (metadata_id, start_ts);
CREATE INDEX ix_{table}_start_ts ON {table} (start_ts);"""
    for table in ("statistics", "statistics_short_term")
)


def _entity(channel: str) -> str:
    return f"sensor.{'smart_meter_electricity' if channel == 'mains' else channel}_power"


def _kept(watts: pl.DataFrame, channel: str, raw_days: float | None) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The hours (`time, mean, min, max`), and the changes (`time, state`). A null is `unavailable`."""
    rows = watts.select(pl.col("time").dt.cast_time_unit("ms"), value=pl.col(channel).cast(pl.Float64))
    value, first, last = pl.col("value"), rows["time"][0], rows["time"][-1]
    purged = first if raw_days is None else last + (rows["time"][1] - first) - dt.timedelta(days=raw_days)
    # The last row too: in a real home some other entity would show that Home Assistant still ran.
    changed = value.ne_missing(value.shift()) | pl.col("time").is_in([first, last])
    changes = rows.filter(changed & (pl.col("time") >= purged)).select(
        pl.col("time") + pl.duration(milliseconds=211), state=value.cast(pl.String).fill_null("unavailable")
    )
    hours = (
        rows.drop_nulls()
        .group_by_dynamic("time", every="1h")
        .agg(mean=value.mean(), min=value.min(), max=value.max())
    )
    return hours.clear() if raw_days is None else hours, changes


def write_history_csv(watts: pl.DataFrame, folder: Path, raw_days: float | None = None) -> Path:
    tables = []
    for channel in watts.columns[1:]:
        hours, changes = _kept(watts, channel, raw_days)
        mean = pl.col("mean")
        means = hours.filter(mean.ne_missing(mean.shift()) | mean.ne_missing(mean.shift(2)))
        means = means.filter(pl.col("time") < changes["time"].min()) if len(changes) else means
        rows = pl.concat([means.select("time", state=mean.cast(pl.String)), changes])
        tables.append(rows.select(entity_id=pl.lit(_entity(channel)), state="state", last_changed="time"))
    path = folder / "history.csv"
    pl.concat(tables).write_csv(path, datetime_format="%Y-%m-%dT%H:%M:%S%.3fZ")
    return path


def write_recorder(watts: pl.DataFrame, folder: Path, raw_days: float | None = None) -> Path:
    path = folder / "home-assistant_v2.db"
    seconds = pl.col("time").dt.epoch("ms") / 1000
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(SCHEMA)
        attributes = json.dumps({"unit_of_measurement": "W", "device_class": "power"})
        database.execute("INSERT INTO state_attributes VALUES (1, 0, ?)", [attributes])
        run = [f"{moment:%Y-%m-%d %H:%M:%S.%f}" for moment in watts["time"][[0, -1]]]
        database.execute("INSERT INTO recorder_runs VALUES (1, ?, ?, 0)", run)
        for key, channel in enumerate(watts.columns[1:], 1):
            hours, changes = _kept(watts, channel, raw_days)
            database.execute("INSERT INTO states_meta VALUES (?, ?)", [key, _entity(channel)])
            database.execute("INSERT INTO statistics_meta VALUES (?, ?, 'W')", [key, _entity(channel)])
            database.executemany(
                "INSERT INTO states (metadata_id, attributes_id, last_updated_ts, state) "
                f"VALUES ({key}, 1, ?, ?)",
                changes.select(seconds, "state").iter_rows(),
            )
            database.executemany(
                "INSERT INTO statistics (metadata_id, start_ts, created_ts, mean, min, max) "
                f"VALUES ({key}, ?1, ?1 + 3610, ?2, ?3, ?4)",
                hours.head(-1).select(seconds, "mean", "min", "max").iter_rows(),
            )
    return path
