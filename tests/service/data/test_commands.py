"""`backup`, `restore` and `token`, and the migrations under them."""

import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from kept_homes import WATTS, everything, full_home
from monitored import HandClock, live_until, new_home, rows
from simulated import at
from sqlalchemy import inspect, select, text

from upandabout.cli.main import app
from upandabout.model.errors import InputError
from upandabout.service.context import Context
from upandabout.service.store import schema, sole_use
from upandabout.service.store.access import Token
from upandabout.service.store.database import SQLITE_FILE, Store, database_url
from upandabout.service.store.homes import JudgedDay
from upandabout.service.store.incidents import Incident
from upandabout.service.store.tables import METADATA
from upandabout.service.tokens import digest_of
from upandabout.service.upkeep import backup, copying, restoring
from upandabout.service.upkeep.erasure import erase_home

both_databases = pytest.mark.parametrize("store", ["sqlite", "postgresql"], indirect=True)


def find_token(session, secret):
    return session.scalar(select(Token).filter_by(digest=digest_of(secret)))


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch):
    monkeypatch.delenv("UPANDABOUT_DATABASE", raising=False)
    monkeypatch.setattr("os.umask", lambda mask: 0)


@pytest.fixture
def run(store, tmp_path):
    """A command, on the test's store unless told of another."""

    def command(*words, data=tmp_path, on=store):
        place = [] if on.is_sqlite else ["--database", str(on.engine.url)]
        app([*map(str, words), "--data", str(data), *place], standalone_mode=False)

    return command


@pytest.fixture
def saved(run, context, tmp_path):
    new_home(context, "Wilhelmina")
    run("backup", file := tmp_path / "saved.backup")
    return file


@both_databases
@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
def test_a_restored_monitor_carries_on(run, context, tmp_path, target, request):
    home_id, token = full_home(context)
    erase_home(context, erased := new_home(context), "someone")
    run("backup", file := tmp_path / "a ?#% backup")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    (folder := tmp_path / "other").mkdir()
    url = request.getfixturevalue("postgresql").new_database() if target == "postgresql" else None
    with closing(Store(database_url(folder, url))) as other:
        run("restore", file, data=folder, on=other)
        restored, before, after = (
            Context(other, HandClock(context.now())),
            *map(everything, (context.store, other)),
        )
        assert after | {"audit": [row for row in after["audit"] if "restored a backup" not in row]} == before
        assert all(before.values())
        with other.read() as session:
            assert find_token(session, token).home_id == home_id
        (incident,) = rows(context, Incident, Incident.closed_at.is_(None))
        for each in (context, restored):
            assert live_until(each, home_id, WATTS, at(5, "23:00")).outlook.situation == "no_activity"
            assert [own.id for own in rows(each, Incident, Incident.closed_at.is_(None))] == [incident.id]
        assert [row.day for row in rows(restored, JudgedDay)] == [row.day for row in rows(context, JudgedDay)]
        assert new_home(restored) == erased + 1


@both_databases
def test_a_backup_is_one_snapshot_while_others_write(run, context, tmp_path, monkeypatch):
    new_home(context)

    def copy_after_a_write(*arguments):
        new_home(context, "Latecomer")
        return copying.copy_tables(*arguments)

    monkeypatch.setattr(backup, "copy_tables", copy_after_a_write)
    with sole_use.sole_use(context.store, tmp_path):
        run("backup", tmp_path / "saved")
    with closing(sqlite3.connect(tmp_path / "saved")) as connection:
        assert connection.execute("SELECT name FROM homes").fetchall() == [("Mum",)]


def test_a_backup_overwrites_only_a_backup_and_only_when_told(run, saved, context, tmp_path, monkeypatch):
    first = saved.read_bytes()
    new_home(context, "Another")
    with pytest.raises(InputError, match="--overwrite"):
        run("backup", saved)
    for file, complaint in [
        (SQLITE_FILE, "other than a backup"),
        (".", "ordinary"),
        ("no/where", "cannot be"),
    ]:
        with pytest.raises(InputError, match=complaint):
            run("backup", tmp_path / file, "--overwrite")
    with monkeypatch.context() as patch:
        patch.setattr(backup, "checksum", lambda connection: connection.exec_driver_sql("fails"))
        with pytest.raises(InputError, match="cannot be written"):
            run("backup", saved, "--overwrite")
    assert saved.read_bytes() == first
    assert not list(tmp_path.glob(".*"))
    run("backup", saved, "--overwrite")
    assert b"Another" in saved.read_bytes()


@both_databases
def test_restoring_replaces_only_when_told_and_wholly(run, saved, context, tmp_path, monkeypatch):
    new_home(context, "Newer")
    before = everything(context.store)
    with pytest.raises(InputError, match="--replace"):
        run("restore", saved)
    monkeypatch.setattr(sole_use, "_PATIENCE_S", 0)
    with sole_use.sole_use(context.store, tmp_path), pytest.raises(InputError, match="already running"):
        run("restore", saved, "--replace")
    with monkeypatch.context() as patch:
        patch.setattr(restoring, "audit", lambda *arguments: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            run("restore", saved, "--replace")
    assert everything(context.store) == before
    run("restore", saved, "--replace")
    assert [home[1] for home in everything(context.store)["homes"]] == ["Wilhelmina"]


def test_a_bad_file_is_a_clear_error(run, saved, context, tmp_path):
    sound, before = saved.read_bytes(), everything(context.store)
    with closing(sqlite3.connect(saved)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    for content, complaint in [
        (saved.read_bytes(), "from a later version"),
        (b"", "not a backup"),
        (b"time,kettle\n", "not a backup"),
        (sound[:68] + b"else" + sound[72:], "not a backup"),
        (sound[: len(sound) // 2], "damaged"),
        (sound[:200] + bytes(len(sound) - 200), "damaged"),
        (sound.replace(b"Wilhelmina", b"Wilhelmine"), "damaged"),
        (sound.replace(b"Wilhelmina", b"Wilhelmin\xff"), "damaged"),
    ]:
        saved.write_bytes(content)
        with pytest.raises(InputError, match=complaint):
            run("restore", saved, "--replace")
    with pytest.raises(InputError, match="cannot be opened"):
        run("restore", tmp_path / "missing")
    assert everything(context.store) == before


@both_databases
def test_a_backup_from_an_earlier_release_is_migrated(run, saved, store, tmp_path, monkeypatch):
    shutil.copytree(Path(schema.__file__).with_name("migrations"), tmp_path / "migrations")
    with store.read() as session:
        head = copying.revision_of(session.connection())
    (tmp_path / "migrations/versions/next.py").write_text(
        f"from alembic import op\nrevision, down_revision = 'next', {head!r}\n"
        'def upgrade():\n    op.execute("ALTER TABLE homes ADD COLUMN floors INTEGER DEFAULT 2")\n'
    )
    monkeypatch.setattr(schema, "__file__", str(tmp_path / "schema.py"))
    run("backup", saved, "--overwrite")
    run("restore", saved, "--replace")
    with store.read() as session:
        assert session.execute(text("SELECT name, floors FROM homes")).all() == [("Wilhelmina", 2)]


@both_databases
def test_the_migrations_give_exactly_the_models_tables(store):
    with store.read() as session:
        connection = session.connection()
        compared = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert compare_metadata(compared, METADATA) == []
        for table in METADATA.sorted_tables:
            key = inspect(connection).get_pk_constraint(table.name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()


@both_databases
def test_tokens_are_made_listed_and_revoked_while_the_monitor_runs(run, context, tmp_path, capsys):
    def made(*options):
        run("token", *options)
        (secret,) = capsys.readouterr().out.splitlines()
        return secret

    def found(secret):
        with context.store.read() as session:
            return (token := find_token(session, secret)) and (token.name, token.role, token.home_id)

    with sole_use.sole_use(context.store, tmp_path):
        first, feed = made(), made("--role", "feed", "--home", new_home(context), "--name", "Hall hub")
        assert (found(first), found(feed)) == (
            ("administrator", "administrator", None),
            ("Hall hub", "feed", 1),
        )
        run("token", "--list")
        assert "Hall hub" in (listed := capsys.readouterr().out)
        assert feed not in listed
        run("token", "--revoke", 2)
    assert found(feed) is None
    for options in (
        ["--revoke", 2],
        ["--role", "carer"],
        ["--home", 1],
        ["--name", "a\udcff"],
        ["--name", " "],
    ):
        with pytest.raises(InputError):
            run("token", *options)


def test_the_first_token_needs_no_monitor_to_have_run(run, tmp_path, capsys):
    with pytest.raises(InputError, match="holds no monitor's data"):
        run("backup", tmp_path / "saved", data=tmp_path / "new")
    run("token", data=tmp_path / "new")
    with closing(Store(database_url(tmp_path / "new"))) as store, store.read() as session:
        assert find_token(session, capsys.readouterr().out.strip()).role == "administrator"
