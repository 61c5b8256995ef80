"""What folders share that have a numbered file for each meter, and a file that names the numbers."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from upandabout.readers.files import HEAD_BYTES, decoded, file_head
from upandabout.readers.parts import Log
from upandabout.readers.refusals import refusal


def files_by_number(pattern: str, entries: Iterable[Path]) -> dict[int, Path]:
    """`pattern` is of a name, with # for its number."""
    expression = re.escape(pattern).replace(r"\#", r"(\d{1,9})")
    found: dict[int, Path] = {}
    for match, entry in _matching(expression, entries):
        if _plain_name(found.setdefault(int(match[1]), entry)) != _plain_name(entry):
            raise refusal(entry, f"has the same number as {found[int(match[1])].name}; remove one")
    return dict(sorted(found.items()))


def file_called(name: str, entries: Iterable[Path]) -> Path | None:
    return next((entry for _, entry in _matching(re.escape(name), entries)), None)


def _plain_name(file: Path) -> str:
    return file.name.lower().removesuffix(".gz")


def _matching(expression: str, entries: Iterable[Path]) -> list[tuple[re.Match[str], Path]]:
    """In any letter case. A gzipped file comes after its unpacked copy."""
    matches = ((re.fullmatch(expression, _plain_name(entry)), entry) for entry in entries)
    return sorted(((match, entry) for match, entry in matches if match), key=lambda pair: len(pair[1].name))


def labels_text(file: Path) -> str:
    if len(content := file_head(file)) == HEAD_BYTES:
        raise refusal(file, f"holds {HEAD_BYTES // 1024} KiB or more; leave only a line for each channel")
    return decoded(str(file), content)


def labels_for(files: dict[int, Path], labels: dict[int, str], listed_in: str, log: Log) -> dict[int, str]:
    """One for each file, with notes on what does not match."""
    if unlabelled := [files[number].name for number in files if number not in labels]:
        log.notes.append(f"Named by their numbers, as {listed_in} omits them: {', '.join(unlabelled)}.")
    if missing := [label for number, label in labels.items() if number not in files]:
        log.notes.append(f"In {listed_in}, but with no file: {', '.join(missing)}.")
    return {number: labels.get(number, f"channel_{number}") for number in files}


def distinct_names(labels: dict[int, str]) -> dict[str, int]:
    """A repeated label gains its channel's number."""
    counts = Counter(labels.values())
    numbers: dict[str, int] = {}
    for number, label in labels.items():
        name = label
        while name in numbers or counts[name] > (name == label):
            name = f"{name}_{number}"
        numbers[name] = number
    return numbers
