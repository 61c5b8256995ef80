import datetime as dt
import gzip
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from readers.writers.home_assistant import SCHEMA

import upandabout

START = int(dt.datetime(2026, 1, 5, tzinfo=dt.UTC).timestamp())
KETTLE = "sensor.kettle_power"
HOUR = 3600


class Database:
    """Times are hours from the start."""

    def __init__(self, path):
        self.path, self._keys = path, {}
        self.run(SCHEMA)

    def run(self, script):
        with closing(sqlite3.connect(self.path)) as connection:
            connection.executescript(f"PRAGMA synchronous = OFF; {script}")

    def states(self, entity, unit, *rows):
        key, attributes = self._key(entity), self._key(json.dumps({"unit_of_measurement": unit}))
        values = ", ".join(
            f"({key}, {attributes}, {START + at * HOUR + 0.2}, '{state}')" for at, state in rows
        )
        self.run(
            f"""INSERT OR IGNORE INTO states_meta VALUES ({key}, '{entity}');
            INSERT OR IGNORE INTO state_attributes VALUES ({attributes}, 0, '{list(self._keys)[attributes]}');
            INSERT INTO states (metadata_id, attributes_id, last_updated_ts, state) VALUES {values}"""
        )

    def statistics(self, entity, unit, rows, table="statistics"):
        """Each row is its start, when it was written, and the mean, min, max and state."""
        key = self._key(entity)
        values = ", ".join(
            str((key, round(START + at * HOUR), START + written * HOUR, *rest)).replace("None", "NULL")
            for at, written, *rest in rows
        )
        self.run(
            f"""INSERT OR IGNORE INTO statistics_meta VALUES ({key}, '{entity}', '{unit}');
            INSERT INTO {table} (metadata_id, start_ts, created_ts, mean, min, max, state) VALUES {values}"""
        )

    def ran(self, start, end=None, crashed=False):
        stamps = [
            f"datetime({START + at * HOUR}, 'unixepoch')" if at is not None else "NULL" for at in (start, end)
        ]
        self.run(f"INSERT INTO recorder_runs VALUES (NULL, {stamps[0]}, {stamps[1]}, {crashed})")

    def _key(self, name):
        return self._keys.setdefault(name, len(self._keys))

    def assessed(self):
        return upandabout.assess(self.path, "UTC").assessment

    def uses(self):
        return [((use.start - START) / HOUR, use.end - use.start) for use in self.assessed().uses]

    def unseen(self):
        found = self.assessed()
        return [
            (round((gap.start - START) / HOUR), round(((gap.end or found.end) - START) / HOUR))
            for gap in found.gaps
        ]


@pytest.fixture
def database(tmp_path):
    folder = tmp_path / "ann's 100% #1?"
    folder.mkdir()
    database = Database(folder / "home-assistant_v2.db")
    database.states(KETTLE, "W", (0, 0), (7, 2800), (7.05, 0))
    return database


@pytest.fixture
def running(database):
    """Another process has it open, with a second boil still in its log."""
    script = f"""
import sqlite3, sys
connection = sqlite3.connect(sys.argv[1])
connection.executescript('''INSERT INTO states (metadata_id, attributes_id, last_updated_ts, state)
    VALUES (0, 1, {START + 9 * HOUR}, '2800'), (0, 1, {START + 9 * HOUR + 180}, '0')''')
print(flush=True)
sys.stdin.read()"""
    with subprocess.Popen([sys.executable, "-c", script, database.path], stdin=-1, stdout=-1) as process:
        process.stdout.readline()
        yield database


def contents(folder):
    return {file.name: (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.iterdir()}


def test_nothing_is_changed_or_made(database):
    before = contents(database.path.parent), database.path.parent.stat().st_mtime_ns
    assert database.uses() == [(7, 180)]
    assert (contents(database.path.parent), database.path.parent.stat().st_mtime_ns) == before


def test_rows_in_the_log_of_a_running_recorder(running):
    before = contents(running.path.parent)
    assert running.uses() == [(7, 180), (9, 180)]
    assert contents(running.path.parent) == before


@pytest.mark.parametrize(("endings", "boils"), [([""], 1), (["", "-wal"], 2), (["", "-wal", "-shm"], 2)])
def test_copies_in_a_read_only_folder(running, tmp_path, endings, boils):
    running.ran(0)
    copies = tmp_path / "copies"
    copies.mkdir()
    for ending in endings:
        shutil.copy(f"{running.path}{ending}", copies)
    for file in copies.iterdir():
        file.chmod(0o444)
    copies.chmod(0o555)
    before = contents(copies)
    assert len(upandabout.assess(copies, "UTC").uses) == boils
    assert contents(copies) == before


def test_a_bare_copy_of_a_running_recorder_gets_a_note(database):
    database.ran(0)
    assert "without its -wal file" in " ".join(database.assessed().notes)


def test_a_change_of_unit_gives_equal_boils(database, read):
    database.states(KETTLE, "kW", (24, 0), (31, 2.8), (31.05, 0))
    database.statistics(KETTLE, "W", [(-2, -1, 140, 0, 2800, None), (-1, 0, 0, 0, 0, None)])
    watts = read(database.path).readings.power["kettle"].watts
    assert watts[watts > 0] == pytest.approx(2800)
    assert database.uses() == [(-2, HOUR), (7, 180), (31, 180)]


def test_the_unit_says_what_a_sensor_is(database, read):
    for entity, unit in (("blue", "W"), ("oven_power", "VA"), ("heating_power", "%"), ("solar", "W")):
        database.states(f"sensor.{entity}", unit, (0, 0), (1, 90))
    assert list(read(database.path).readings.power) == ["blue", "kettle"]


def test_a_removed_entity_is_unseen(database):
    database.states(KETTLE, None, (10, ""))
    database.states("sun.sun", None, (20, "below_horizon"))
    assert database.unseen() == [(10, 20)]


@pytest.mark.parametrize("crashed", [False, True])
def test_downtime_is_unseen(database, crashed):
    database.states("sun.sun", None, (12, "above_horizon"))
    database.states(KETTLE, "W", (30, 0))
    database.ran(0, 30 if crashed else 12, crashed)
    database.ran(30, 40)
    assert database.unseen() == [(12, 30)]
    assert database.assessed().end == START + 40 * HOUR


def test_hours_that_were_filled_in_after_a_restart_are_unseen(database):
    rows = [(at, -10 if -20 <= at < -10 else at + 1, 0, 0, 0, None) for at in range(-48, 0)]
    database.statistics(KETTLE, "W", rows)
    assert database.unseen() == [(-20, -11)]


def test_a_plug_that_has_been_idle_since_its_last_row_was_purged_is_still_seen(database):
    toaster = "sensor.toaster_power"
    database.statistics(toaster, "W", [(at, at + 1, 0, 0, 0, None) for at in range(-5, 7)])
    steady = [(at / 12, (at + 1) / 12, 0, 0, 0, None) for at in range(95)]
    database.statistics(toaster, "W", steady, "statistics_short_term")
    assert [gap for gap in database.assessed().gaps if gap.channel == "toaster"] == []


def test_a_counter_s_hour_holds_its_value_at_the_end(database, read):
    rows = [(at, at + 1, None, None, None, 50 + 0.1 * (at >= -17)) for at in range(-24, 0)]
    database.statistics("sensor.toaster_energy", "kWh", rows)
    toaster = read(database.path).readings.power["toaster"]
    assert toaster.times[toaster.watts > 0].tolist() == [START - 17 * HOUR]
    assert toaster.watts.max() == pytest.approx(100)


def test_locked(database, refused, monkeypatch):
    monkeypatch.setattr("upandabout.readers.formats.home_assistant.database._WAIT_SECONDS", 0)
    with closing(sqlite3.connect(database.path)) as connection:
        connection.executescript("PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE")
        assert "locked" in refused(database.path)


@pytest.mark.parametrize("size", [16, 100, 5000, 30_000])
def test_cut_short(database, write, refused, size):
    assert "damaged" in refused(write(database.path.read_bytes()[:size], "cut.db"))


def test_compressed(database, write, refused):
    assert "unpack" in refused(write(gzip.compress(database.path.read_bytes()), "home.db.gz"))


def test_an_old_schema(database, refused):
    database.run("DROP TABLE states_meta")
    assert "older than 2023.4" in refused(database.path)


def test_another_program_s_database_is_passed_over(database, read, refused):
    other = database.path.with_name("zigbee.db")
    with closing(sqlite3.connect(other)) as connection:
        connection.execute("CREATE TABLE devices (name)")
    assert "not Home Assistant's" in refused(other)
    assert "zigbee.db" in " ".join(read(other.parent).notes)


ENDLESS = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT max(x)"


@pytest.mark.parametrize(
    "states_meta",
    [
        f"VIEW states_meta (metadata_id, entity_id) AS {ENDLESS}, '{KETTLE}' FROM n",
        "TABLE states_meta (metadata_id, entity_id AS (hex(zeroblob(1000000000))))",
    ],
)
def test_the_file_s_own_sql_is_never_run(database, refused, states_meta):
    database.run(f"ALTER TABLE states_meta RENAME TO x; DROP TABLE states; CREATE {states_meta}")
    database.run("CREATE TABLE states (metadata_id, state, last_updated_ts, attributes_id)")
    assert "not Home Assistant's" in refused(database.path)


def test_a_view_in_place_of_an_optional_table_is_ignored(database):
    database.run(f'DROP TABLE recorder_runs; CREATE VIEW recorder_runs (start, "end") AS {ENDLESS}, 1 FROM n')
    assert database.uses() == [(7, 180)]


def test_work_is_bounded_by_size_and_thousands_of_entities_are_not_much(database, read, refused):
    database.run(
        """WITH RECURSIVE n(x) AS (SELECT 10 UNION ALL SELECT x + 1 FROM n WHERE x < 5009)
        INSERT INTO states_meta SELECT x, 'sensor.thing_' || x FROM n;
        INSERT INTO states (metadata_id, state, last_updated_ts)
        SELECT metadata_id, 1, (SELECT max(last_updated_ts) FROM states)
        FROM states_meta WHERE metadata_id > 9"""
    )
    assert read(database.path).account.set_aside[0].what == "5,000 entities"
    database.run("DROP INDEX ix_states_metadata_id_last_updated_ts; DROP INDEX ix_states_last_updated_ts")
    assert "more work" in refused(database.path)


def test_values_of_the_wrong_type(database):
    database.run(
        f"""INSERT INTO states (metadata_id, attributes_id, last_updated_ts, state) VALUES
        (0, 'x', 'soon', x'ff'), (0, 1, NULL, 5), (0, 1, 1e300, 5), (0, 1, 60, 2800), (0, 7, {START + 60}, 0);
        INSERT INTO state_attributes VALUES (7, 0, '[[');
        INSERT INTO states_meta VALUES (8, x'ff'), (9, NULL);
        INSERT INTO recorder_runs VALUES (1, 'then', 5, 'no')"""
    )
    assert database.uses() == [(7, 180)]


@pytest.mark.parametrize("script", ["", "DROP INDEX ix_states_last_updated_ts"])
def test_downtime_that_no_run_shows(database, script):
    hours = [step / 12 for step in range(4 * 288) if not 80 * 12 < step < 90 * 12]
    database.states("sensor.hall_temperature", "°C", *((hour, 19 + hour % 2) for hour in hours))
    database.run(script)
    assert database.unseen() == [(80, 90)]
    steady = [(step / 12, (step + 1.03) / 12, 0, 0, 0, None) for step in range(80 * 12, 90 * 12)]
    database.statistics(KETTLE, "W", steady, "statistics_short_term")
    assert database.unseen() == []


def test_statistics_without_tables_of_states(database):
    hours = [(at, at + 1, *((100, 0, 3000) if at == 7 else (0, 0, 0)), None) for at in range(12)]
    database.statistics(KETTLE, "W", hours)
    database.run("DROP TABLE states; DROP TABLE states_meta; DROP TABLE state_attributes")
    assert database.uses() == [(7, HOUR)]
