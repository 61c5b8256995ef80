"""Loads a backup into either kind of database, in one transaction."""

import time
from pathlib import Path

from alembic.script import ScriptDirectory
from sqlalchemy import Connection, exc, select

from upandabout.model.errors import InputError
from upandabout.readers.files import file_size
from upandabout.readers.refusals import unopenable
from upandabout.service.audit import audit
from upandabout.service.store.database import Store
from upandabout.service.store.schema import alembic_config, migrate
from upandabout.service.store.sole_use import sole_use
from upandabout.service.store.tables import METADATA
from upandabout.service.upkeep import COMMAND_LINE
from upandabout.service.upkeep.backup_file import checksum, connected, is_backup
from upandabout.service.upkeep.copying import copy_tables, revision_of, tables_of


def require_backup(file: Path) -> None:
    try:
        file_size(file)
        with file.open("rb") as handle:
            opening = handle.read(100)
    except OSError as error:
        raise unopenable(file, error) from None
    if not is_backup(opening):
        raise InputError(f"{file}: is not a backup; give a file that `upandabout backup` wrote")


def restore_backup(store: Store, data: Path, file: Path, replace: bool = False) -> int:
    """Gives the number of homes. A backup from an earlier release is migrated."""
    require_backup(file)
    damaged = f"{file}: is damaged (REASON); copy it again, or take another backup"
    with sole_use(store, data), connected(file, "mode=ro&immutable=1", damaged) as source:
        revision = _sound_revision(source, file, damaged)
        with store.write() as session:
            _clear(target := session.connection(), replace)
            migrate(target, revision)
            try:
                homes = copy_tables(source, target, [table.name for table in tables_of(source)])
            except (exc.DataError, exc.IntegrityError):
                raise InputError(
                    f"{file}: holds a value that this database refuses; restore it to SQLite"
                ) from None
            migrate(target)
            audit(session, int(time.time()), COMMAND_LINE, "restored a backup")
    return homes


def _sound_revision(source: Connection, file: Path, damaged: str) -> str:
    known = {
        script.revision for script in ScriptDirectory.from_config(alembic_config(source)).walk_revisions()
    }
    if source.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
        raise InputError(damaged.replace("REASON", "its structure is broken"))
    revision = source.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if revision and revision not in known:
        raise InputError(f"{file}: is from a later version of upandabout; upgrade upandabout")
    if not revision or source.exec_driver_sql("SELECT sha256 FROM checksum").scalar() != checksum(source):
        raise InputError(damaged.replace("REASON", "its checksum is wrong"))
    return str(revision)


def _clear(target: Connection, replace: bool) -> None:
    """Of the monitor's tables, and no others."""
    if revision_of(target) is None:
        return
    migrate(target)
    if not replace and any(target.scalar(select(select(table).exists())) for table in METADATA.sorted_tables):
        raise InputError("the database already holds data; back it up, then pass --replace to discard it")
    METADATA.drop_all(target)
    target.exec_driver_sql("DROP TABLE alembic_version")
