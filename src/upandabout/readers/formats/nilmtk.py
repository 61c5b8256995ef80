"""NILMTK's HDF5."""

from pathlib import Path

from upandabout.readers.parts import Source


def sources(file: Path, head: bytes) -> list[Source] | None:
    return None
