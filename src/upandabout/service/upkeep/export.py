"""Everything that is held about one home, as a zip that is never in memory whole."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import select

from upandabout.model.errors import InputError
from upandabout.service.store.database import Store
from upandabout.service.store.homes import Channel, Home
from upandabout.service.upkeep.exported_readings import reading_files
from upandabout.service.upkeep.exported_records import record_files


class _Pipe(io.BytesIO):
    """As it cannot seek, a zip puts each file's size after the file."""

    def tell(self) -> int:
        raise OSError

    def taken(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written


def export_home(store: Store, home_id: int) -> Iterator[bytes]:
    with store.read() as session:
        if (home := session.get(Home, home_id)) is None:
            raise InputError("there is no such home")
        channels = select(Channel.name, Channel.interval_s).where(Channel.home_id == home_id)
        intervals = dict(session.execute(channels.order_by(Channel.name)).all())
    return _zipped(chain(record_files(store, home), reading_files(store, home, intervals)))


def _zipped(files: Iterable[tuple[str, Iterator[bytes]]]) -> Iterator[bytes]:
    with ZipFile(pipe := _Pipe(), "w", ZIP_DEFLATED, compresslevel=3) as archive:
        for name, pieces in files:
            with archive.open(name, "w", force_zip64=True) as member:
                for piece in pieces:
                    member.write(piece)
                    if written := pipe.taken():
                        yield written
    yield pipe.taken()
