"""A Green Button document's resources, in their order, with each block's readings as text."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser, XMLPullParser
from xml.parsers import expat

from upandabout.model.errors import InputError
from upandabout.readers.files import file_size, opened
from upandabout.readers.refusals import NotReadingsError, refusal

MAX_BYTES = 512 * 1024**2
MAX_DEPTH = 32
MAX_TAGS_IN_ENTRY = 16_000_000
MAX_RESOURCES = 500_000
LONGEST_TEXT = 128 * 1024
LONGEST_NAMESPACE = 256
"""It is copied into the name of every element."""
_PIECE_BYTES = 16 * 1024
"""Small, so that an entry's elements are gone again before the garbage collector has to look at them."""
_KINDS = {"UsagePoint", "MeterReading", "ReadingType", "IntervalBlock", "LocalTimeParameters"}
_SUMMARIES = {"UsageSummary", "ElectricPowerUsageSummary", "ElectricPowerQualitySummary"}
_NO_PERIOD = Element("")


class Links(NamedTuple):
    own: str = ""
    up: str = ""
    related: tuple[str, ...] = ()


@dataclass
class Readings:
    """Of every block in the document. An absent element is None."""

    starts: list[str | None] = field(default_factory=list)
    durations: list[str | None] = field(default_factory=list)
    values: list[str | None] = field(default_factory=list)
    qualities: dict[int, list[str]] = field(default_factory=dict)
    """By row, for those that have any."""


class Resource(NamedTuple):
    kind: str
    place: int
    """Among the document's resources."""
    links: Links
    fields: dict[str, str]
    """The text of its children, by their names. A block has its interval's."""
    rows: range


class Document:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.resources: list[Resource] = []
        self.readings = Readings()
        self.summaries = 0
        for element, depth in _finished_elements(file):
            _require_shallow(file, element, depth)
            self._scan(element, Links())

    def _scan(self, element: Element, links: Links) -> None:
        kind = _local(element.tag)
        if kind in _SUMMARIES:
            self.summaries += 1
        elif kind in _KINDS:
            self._add(kind, element, links)
        else:
            links = _links(element) if kind == "entry" else links
            for child in element:
                self._scan(child, links)

    def _add(self, kind: str, element: Element, links: Links) -> None:
        if len(self.resources) >= MAX_RESOURCES:
            raise refusal(self.file, f"has over {MAX_RESOURCES:,} entries; download a shorter period")
        first = len(self.readings.values)
        if kind == "IntervalBlock":
            fields = self._add_readings(element)
        else:
            fields = _fields(element)
            for category in _all(element, "ServiceCategory"):
                fields["service"] = _fields(category).get("kind", "")
        rows = range(first, len(self.readings.values))
        self.resources.append(Resource(kind, len(self.resources), links, fields, rows))

    def _add_readings(self, block: Element) -> dict[str, str]:
        fields: dict[str, str] = {}
        readings, kept = [], self.readings
        for child in block:
            if child.tag.endswith("IntervalReading"):
                readings = block.findall(child.tag)
                break
            fields |= _fields(child)
        if not readings:
            return fields
        # Whole tags, not paths, keep the look-ups in C.
        space = readings[0].tag.removesuffix("IntervalReading")
        period, start, duration, value = (space + tag for tag in ("timePeriod", "start", "duration", "value"))
        periods = [_NO_PERIOD if (own := reading.find(period)) is None else own for reading in readings]
        if next(block.iter(marks := space + "ReadingQuality"), None) is not None:
            for row, reading in enumerate(readings, len(kept.values)):
                if codes := [mark.findtext(space + "quality") or "" for mark in reading.findall(marks)]:
                    kept.qualities[row] = codes
        kept.starts += [own.findtext(start) for own in periods]
        kept.durations += [own.findtext(duration) for own in periods]
        kept.values += [reading.findtext(value) for reading in readings]
        return fields


def is_xml(head: bytes) -> bool:
    return bool(re.match(rb"<(\?xml|!|[A-Za-z_][-\w:.]*(\s|/?>\s*(<|$)))", _trimmed(head)))


def require_green_button(file: Path, head: bytes) -> None:
    """By the root element. A DTD can only come before that, so none is ever read."""

    class Root(Exception):
        pass

    def at_root(name: str, *_: object) -> None:
        raise Root(name.rpartition(":")[2], False)

    def at_dtd(name: str, *_: object) -> None:
        raise Root(name.rpartition(":")[2], True)

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.StartDoctypeDeclHandler = at_root, at_dtd
    try:
        parser.Parse(_trimmed(head))
    except Root as root:
        name, has_dtd = root.args
        if name.lower() in ("html", "table", "meta", "style") and b"<table" in head.lower():
            problem = "is a web page, whatever its name; open it in a spreadsheet, and save it as xlsx or CSV"
            raise refusal(file, problem, NotReadingsError) from None
        if name not in {"feed", "entry", *_KINDS} and b"naesb.org/espi" not in head:
            raise not_green_button(file) from None
        if has_dtd:
            raise refusal(file, "has a DOCTYPE, which is never read; remove it, and any entities") from None
        return
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise _malformed(file, error) from None
    raise refusal(file, "has no XML element near its start; download it again")


def not_green_button(file: Path) -> InputError:
    problem = "is XML, but has no Green Button interval data; download that, or a CSV of the readings"
    return refusal(file, problem, NotReadingsError)


def _malformed(file: Path, error: Exception) -> InputError:
    return refusal(file, f"is not well-formed XML ({str(error)[:120]}); download it again")


def _trimmed(head: bytes) -> bytes:
    return head.removeprefix(codecs.BOM_UTF8).lstrip()


def _finished_elements(file: Path) -> Iterator[tuple[Element, int]]:
    """Each of a feed's children once it is whole, and then never again; or else the root. With its depth."""
    builder = TreeBuilder()
    document = builder.start("", {})  # A parent of our own, through which to see the tree as it grows.
    parser: XMLPullParser[Any] = XMLPullParser(["start-ns"], _parser=XMLParser(target=builder))
    newest, unchanged, tags = document, 0, 0
    try:
        for piece in _pieces(file):
            parser.feed(piece)
            _require_short_namespaces(file, parser.read_events())
            last = _last_element(file, document)
            newest, unchanged = last, unchanged + len(piece) if last is newest else 0
            if unchanged > LONGEST_TEXT:
                raise refusal(file, f"has a tag or a text of over {LONGEST_TEXT // 1024} KiB; remove it")
            if (tags := tags + piece.count(b"<")) > MAX_TAGS_IN_ENTRY:
                raise refusal(
                    file, f"has over {MAX_TAGS_IN_ENTRY:,} tags in one entry; download a shorter period"
                )
            if len(document) and len(root := document[0]) > 1 and _local(root.tag) == "feed":
                yield from ((child, 2) for child in root[:-1])
                del root[:-1]
                tags = 0
        parser.close()
    except InputError:
        raise
    except (ParseError, LookupError, ValueError) as error:
        raise _malformed(file, error) from None
    yield document[0], 1


def _pieces(file: Path) -> Iterator[bytes]:
    too_large = refusal(file, f"holds more than {MAX_BYTES // 1024**2} MiB of XML; download a shorter period")
    if file_size(file) > MAX_BYTES:
        raise too_large
    with opened(file) as handle:
        yield _trimmed(handle.read(4 * _PIECE_BYTES))
        while piece := handle.read(_PIECE_BYTES):
            if handle.tell() > MAX_BYTES:
                raise too_large
            yield piece


def _require_short_namespaces(file: Path, events: Iterator[Any]) -> None:
    if any(len(address) > LONGEST_NAMESPACE for _, (_, address) in events):
        raise refusal(file, f"has a namespace of over {LONGEST_NAMESPACE} characters; download it again")


def _last_element(file: Path, element: Element) -> Element:
    for _ in range(MAX_DEPTH + 1):
        if not len(element):
            return element
        element = element[-1]
    raise _too_deep(file)


def _require_shallow(file: Path, element: Element, depth: int) -> None:
    parents = [element]
    for _ in range(MAX_DEPTH - depth):
        if not (parents := list(filter(len, chain.from_iterable(parents)))):
            return
    raise _too_deep(file)


def _too_deep(file: Path) -> InputError:
    return refusal(file, f"has elements nested over {MAX_DEPTH} deep; download it again")


def _local(tag: str) -> str:
    return tag.rpartition("}")[2]


def _all(element: Element, name: str) -> list[Element]:
    return [child for child in element if _local(child.tag) == name]


def _fields(element: Element) -> dict[str, str]:
    return {_local(child.tag): (child.text or "").strip() for child in element if not len(child)}


def _links(entry: Element) -> Links:
    hrefs: dict[str | None, list[str]] = {"self": [], "up": [], "related": []}
    for link in _all(entry, "link"):
        hrefs.get(link.get("rel"), []).append(link.get("href", "").strip().rstrip("/"))
    return Links("".join(hrefs["self"][:1]), "".join(hrefs["up"][:1]), tuple(hrefs["related"]))
