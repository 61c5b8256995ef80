"""A file of past readings, as the raw body."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Annotated, Any

from fastapi import Query, Request
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from upandabout.model.errors import InputError
from upandabout.model.settings import DateOrder, StampsMark, Unit
from upandabout.readers.refusals import MAX_BYTES
from upandabout.service.feeds.upload import load_history
from upandabout.web.bodies import MEBIBYTE, chunks_of, media_type
from upandabout.web.calls import Call, PathId
from upandabout.web.errors import RefusedError, described
from upandabout.web.roles import api_router
from upandabout.web.shapes import Answer, Moment, Sent

router = api_router("readings")
KEEP_FREE = 200 * MEBIBYTE
"""For the database, which may share the disk."""
_LONGEST_NAME_IN_BYTES = 200
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_ROUTE: dict[str, Any] = {
    "openapi_extra": {"requestBody": {"required": True, "content": _FILE}},
    "responses": described(409, 507),
}


class HowToRead(Sent):
    filename: str = Field(description="With its ending, which tells the format: `readings.csv.gz`.")
    unit: Unit | None = Field(default=None, description="Where the file names none.")
    date_order: DateOrder | None = None
    stamps_mark: StampsMark | None = None
    home: str | None = Field(default=None, max_length=200, description="In a file that holds several.")


class HistoryReceipt(Answer):
    channels: list[str]
    first: Moment | None
    last: Moment | None
    accepted: int
    too_old: int
    notes: list[str]
    """What was assumed or set aside."""


class Uploads:
    """One at a time, in a private folder that is emptied afterwards, and at each start in case of a kill."""

    def __init__(self, data: Path) -> None:
        self._folder, self._turn = data / "uploads", Lock()
        shutil.rmtree(self._folder, ignore_errors=True)

    @contextmanager
    def file_called(self, name: str) -> Iterator[Path]:
        if not self._turn.acquire(blocking=False):
            raise RefusedError(409, headers={"Retry-After": "30"})
        try:
            self._folder.mkdir(0o700, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self._folder) as folder:
                try:
                    yield Path(folder, name)
                except InputError as error:
                    raise InputError(str(error).replace(f"{folder}/", "")) from None
        finally:
            self._turn.release()


def _plain_name(filename: str) -> str:
    name = filename.replace("\\", "/").rpartition("/")[2]
    if not name.strip(". ") or not name.isprintable() or len(name.encode()) > _LONGEST_NAME_IN_BYTES:
        raise InputError("filename will not do; give a short name with its ending, such as readings.csv")
    return name


async def _receive(request: Request, file: Path) -> None:
    room = shutil.disk_usage(file.parent).free - KEEP_FREE
    with file.open("xb") as handle:
        async for chunk in chunks_of(request, MAX_BYTES):
            if (room := room - len(chunk)) < 0:
                raise RefusedError(507)
            await run_in_threadpool(handle.write, chunk)


@router.put("/history", summary="Upload history, as curl -T does", operation_id="put_history", **_ROUTE)
@router.post("/history", summary="Upload history", **_ROUTE)
async def upload_history(
    home_id: PathId, call: Call, request: Request, how: Annotated[HowToRead, Query()]
) -> HistoryReceipt:
    """The body is one file that `assess` reads. It is added to what the home has."""
    if media_type(request).startswith("multipart/"):
        raise RefusedError(
            415, "send the file itself as the body and not as a form: curl -T FILE, not curl -F"
        )
    home = await run_in_threadpool(call.home, home_id)
    reading = how.model_dump(exclude={"filename"}, exclude_none=True)
    with request.app.state.uploads.file_called(_plain_name(how.filename)) as file:
        await _receive(request, file)
        uploaded = await run_in_threadpool(load_history, call.context, home_id, file, call.actor, reading)
    return HistoryReceipt.of(uploaded, home.settings.zone)
