"""Whether a workbook is safe to load. The library holds a sheet as a full rectangle of 32 bytes a cell."""

import io
import re
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Callable
from string import ascii_uppercase
from typing import NamedTuple
from xml.parsers import expat

import polars as pl

from upandabout.model.errors import InputError
from upandabout.readers.refusals import NotReadingsError, refusal

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
WORKBOOK_STARTS = (_ZIP, _OLD_OFFICE)

MAX_UNPACKED_BYTES = 1024**3
MAX_SHEET_CELLS = 25_000_000
MAX_SHEETS = 250
_FREE_CELLS, _MOST_CELLS_PER_VALUE = 3_000_000, 20
"""Beyond the first, a sheet may be only so empty."""
_BLOCK_BYTES = 1 << 22
_TRIAL = "import sys, fastexcel; fastexcel.read_excel(sys.stdin.buffer.read())"
"""Opening an xls file reads all its sheets."""
_TRIAL_S = 60
_REFERENCE = re.compile(r"\$?([A-Za-z]{1,4})\$?(\d{1,9})")

_UNPACKING_FAILURES = (
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    EOFError,
    ValueError,
    LookupError,
    RuntimeError,
    OSError,
)

DAMAGED = "the workbook is cut short or damaged; copy or save it again"
PROTECTED = "is protected by a password; save a copy without one"


class Workbook(NamedTuple):
    counts_from_1904: bool = False
    is_ods: bool = False
    charts: frozenset[str] = frozenset()
    """The sheets that are no grids. Asked for one, the library complains aloud."""


def require_loadable(source: str, content: bytes) -> Workbook:
    if content.startswith(_OLD_OFFICE):  # An xls sheet cannot exceed 65,536 rows of 256 cells.
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise refusal(source, PROTECTED)
        if not any(name.encode("utf-16-le") in content for name in ("Workbook", "Book")):
            raise refusal(source, "is an Office file but no workbook; give the readings", NotReadingsError)
        _try_elsewhere(source, content)
        return Workbook()
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return _check_archive(source, archive)
    except InputError:
        raise
    except _UNPACKING_FAILURES:
        raise refusal(source, DAMAGED) from None


def _try_elsewhere(source: str, content: bytes) -> None:
    """A damaged xls file can make the library end the process, so another process meets it first."""
    try:
        trial = subprocess.run(
            [sys.executable, "-P", "-c", _TRIAL],
            input=content,
            capture_output=True,
            timeout=_TRIAL_S,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise refusal(source, DAMAGED) from None
    if trial.returncode:
        raise refusal(source, PROTECTED if b"password" in trial.stderr.lower() else DAMAGED)


def _check_archive(source: str, archive: zipfile.ZipFile) -> Workbook:
    names = archive.namelist()
    if "xl/workbook.bin" in names:
        raise refusal(source, "is a binary workbook; save it as xlsx")
    is_ods = "mimetype" in names and b"spreadsheet" in archive.open("mimetype").read(100)
    if not is_ods and "xl/workbook.xml" not in names:
        raise refusal(source, "is a zip archive, not a workbook; unpack it", NotReadingsError)
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise refusal(source, f"unpacks to more than {MAX_UNPACKED_BYTES / 1024**3:g} GiB; save it as CSV")
    if is_ods:
        if "META-INF/manifest.xml" in names and b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise refusal(source, PROTECTED)
        _scan(source, archive, "content.xml", _OdsExtent(source).start)
        return Workbook(is_ods=True)
    for name in names:
        if re.fullmatch(r"(?i)xl/(worksheets/)?[^/]*\.xml", name) and not _is_plainly_small(archive, name):
            _scan(source, archive, name, (extent := _XlsxExtent(source)).start)
            extent.require_not_hollow()
    settings = _elements(source, archive, "xl/workbook.xml")
    links = _elements(source, archive, "xl/_rels/workbook.xml.rels")
    grids = {link.get("Id") for link in links if link.get("Type", "").endswith("/worksheet")}
    return Workbook(
        any(element.get("date1904") in ("1", "true") for element in settings),
        charts=frozenset(one["name"] for one in settings if "sheetId" in one and one.get("id") not in grids),
    )


def _elements(source: str, archive: zipfile.ZipFile, name: str) -> list[dict[str, str]]:
    """The attributes of each, without their prefixes."""
    found: list[dict[str, str]] = []

    def start(_: str, attributes: dict[str, str]) -> None:
        found.append({key.rpartition(":")[2]: value for key, value in attributes.items()})

    _scan(source, archive, name, start)
    return found


def _is_plainly_small(archive: zipfile.ZipFile, name: str) -> bool:
    """The quick way, for cells written as Excel writes them. A sheet's declared extent is not trusted."""
    rows = columns = values = 0
    with archive.open(name) as member:
        rest = b""
        while block := rest + member.read(_BLOCK_BYTES):
            cut = len(block) if len(block) == len(rest) else block.rfind(b"<")
            block, rest = block[:cut], block[cut:]
            text = pl.Series([block.decode("ascii", "ignore")])
            tags = text.str.extract_all(r'<c r="[A-Z]{1,3}\d{1,7}"')[0]
            if len(tags) != text.str.count_matches(r"[<:]c[\s>]")[0] or cut <= 0:
                return False
            if len(tags):
                letters = tags.str.strip_chars_end('0123456789"').unique().str.slice(6)
                numbers = tags.str.strip_chars(f'<c r="{ascii_uppercase}').cast(pl.Int64)
                columns = max(columns, *map(_column_number, letters))
                rows = max(rows, int(numbers.to_numpy().max()))
                values += text.str.count_matches("</c>", literal=True)[0]
            if rows * columns > MAX_SHEET_CELLS:
                return False
    return rows * columns <= max(_FREE_CELLS, _MOST_CELLS_PER_VALUE * values)


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _scan(
    source: str, archive: zipfile.ZipFile, name: str, start: Callable[[str, dict[str, str]], None]
) -> None:
    def refuse_entities(*_: object) -> None:
        raise refusal(source, DAMAGED)

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.StartDoctypeDeclHandler = start, refuse_entities
    with archive.open(name) as member:
        while block := member.read(_BLOCK_BYTES):
            parser.Parse(block)


class _Extent:
    """Of the cells that hold a value. Those that are only formatted take no room."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.row = self.column = self.rows = self.columns = self.values = 0

    def fill(self) -> None:
        self.rows, self.columns = max(self.rows, self.row), max(self.columns, self.column)
        self.values += 1
        if self.rows * self.columns > MAX_SHEET_CELLS:
            self._refuse()

    def require_not_hollow(self) -> None:
        if self.rows * self.columns > max(_FREE_CELLS, _MOST_CELLS_PER_VALUE * self.values):
            self._refuse()

    def _refuse(self) -> None:
        raise refusal(
            self.source,
            f"a sheet reaches to row {self.rows:,} and column {self.columns:,}, which is too large; "
            "clear any stray cell far from the readings, or save them as CSV",
        )


class _XlsxExtent(_Extent):
    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag == "c" and (found := _REFERENCE.fullmatch(attributes.get("r", ""))):
            self.column, self.row = _column_number(found[1]), int(found[2])
        elif tag == "c":
            self.column += 1
        elif tag in ("v", "is"):
            self.fill()


class _OdsExtent(_Extent):
    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.row = self.rows = self.columns = self.values = 0
        elif tag == "table:table-row":
            self.row, self.column = self.row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if any(name.startswith("office:") for name in attributes):
                self.fill()
                self.require_not_hollow()
