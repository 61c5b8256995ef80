"""Has a file read by another process, so that its memory, its libraries and its crashes stay there."""

import gzip
import logging
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import IO

from upandabout.model.errors import InputError
from upandabout.service.feeds.uploads.history import Request, Summary, slices_in
from upandabout.service.reports import Reports

COMMAND = [sys.executable, "-P", "-m", "upandabout.service.feeds.uploads.child"]
PATIENCE_S = 15 * 60
_OPTION = re.compile(r"--(unit|home|date-order|stamps-mark)\b")
_one_at_a_time = Lock()
_log = logging.getLogger(__name__)


@contextmanager
def history_in(request: Request) -> Iterator[tuple[Summary, Iterator[dict[str, Reports]]]]:
    """The answer waits in a file with no name, which goes with this process."""
    with tempfile.TemporaryFile(dir=request.file.parent) as packed:
        _run_child(request, packed)
        packed.seek(0)
        with gzip.GzipFile(fileobj=packed, mode="rb") as answer:
            summary = Summary.model_validate_json(answer.readline())
            if summary.refusal:
                raise InputError(_for_uploader(summary.refusal, request))
            summary.notes = tuple(_for_uploader(note, request) for note in summary.notes)
            yield summary, slices_in(answer)


def _run_child(request: Request, out: IO[bytes]) -> None:
    asked = request.model_dump_json().encode()
    try:
        with _one_at_a_time:
            # A traceback could quote the file.
            subprocess.run(
                COMMAND, input=asked, stdout=out, stderr=subprocess.DEVNULL, timeout=PATIENCE_S, check=True
            )
    except subprocess.TimeoutExpired:
        raise InputError("the file took too long to read; upload a shorter period at a time") from None
    except (subprocess.CalledProcessError, OSError) as error:
        _log.warning("the reader of an upload failed: %s", error)
        raise InputError(
            "reading the file failed, perhaps for lack of memory or disk space; upload a shorter period, "
            "or try it with `upandabout inspect`"
        ) from None


def _for_uploader(text: str, request: Request) -> str:
    """Who has no command line, and need not know this computer's folders."""
    text = text.replace(f"{request.file.parent}{os.sep}", "")
    return _OPTION.sub(lambda option: f"the parameter {option[1].replace('-', '_')}", text)
