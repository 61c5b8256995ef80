"""Writes one consistent snapshot of the database, while the monitor goes on."""

import os
import tempfile
from pathlib import Path

from sqlalchemy import Connection

from upandabout.model.errors import InputError
from upandabout.report.saving import require_replaceable
from upandabout.service.store.database import Store
from upandabout.service.store.schema import migrate
from upandabout.service.upkeep.backup_file import MARK, checksum, connected, is_backup
from upandabout.service.upkeep.copying import copy_tables, revision_of, tables_of


def back_up(store: Store, file: Path, overwrite: bool = False) -> int:
    """Gives the number of homes. The file appears whole or not at all."""
    _require_free(file, overwrite)
    try:
        with tempfile.TemporaryDirectory(prefix=".backup-", dir=file.parent) as folder:
            (draft := Path(folder, "draft")).touch(0o600)
            complaint = f"{file}: cannot be written (REASON); free some space, or choose another place"
            with store.read() as session, connected(draft, "mode=rw", complaint) as target:
                homes = _fill(session.connection(), target)
            _require_free(file, overwrite)
            draft.replace(file)
    except OSError as error:
        raise InputError(f"{file}: cannot be written ({error.strerror}); choose another place") from None
    return homes


def _require_free(file: Path, overwrite: bool) -> None:
    if not os.path.lexists(file):
        return
    if file.is_symlink() or not file.is_file():
        raise InputError(f"{file}: is not an ordinary file; give the name of a file to write")
    require_replaceable(file, is_backup, "a backup")
    if not overwrite:
        raise InputError(f"{file}: exists already; choose another name, or pass --overwrite")


def _fill(source: Connection, target: Connection) -> int:
    """With the tables of the source's own release, so that a backup can be taken before migrating."""
    if (revision := revision_of(source)) is None:
        raise InputError("that database holds no monitor's data; check --data and --database")
    target.exec_driver_sql(f"PRAGMA application_id = {int.from_bytes(MARK)}")
    migrate(target, revision)
    homes = copy_tables(source, target, [table.name for table in tables_of(target)])
    target.exec_driver_sql("CREATE TABLE checksum AS SELECT ? AS sha256", (checksum(target),))
    return homes
