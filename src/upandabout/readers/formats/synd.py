"""SynD."""

from pathlib import Path

from upandabout.readers.parts import Source


def sources(folder: Path, entries: list[Path]) -> list[Source] | None:
    return None
