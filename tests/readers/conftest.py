from pathlib import Path

import pytest

from upandabout.model.errors import InputError
from upandabout.model.settings import Settings
from upandabout.readers.sources import read_path


@pytest.fixture
def write(tmp_path):
    def write(content, name="home.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    """Reads a London home from a path, or from a file's content."""

    def read(source):
        return read_path(source if isinstance(source, Path) else write(source), Settings("Europe/London"))

    return read


@pytest.fixture
def refused(read, tmp_path):
    """The message for bad input, which is always one line that names the file and gives a cure."""

    def refused(source):
        with pytest.raises(InputError) as caught:
            read(source)
        message = str(caught.value)
        assert message.isprintable()
        assert message.startswith(str(tmp_path))
        assert "; " in message
        return message

    return refused
