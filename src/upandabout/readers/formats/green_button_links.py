"""Which usage point and reading type each block belongs to: by the links, and failing those by the order."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from upandabout.readers.formats.green_button_xml import Document, Resource
from upandabout.readers.refusals import refusal

_MOST_LINKS, _LONGEST_LINK = 64, 2_000
_MEANING = ("uom", "powerOfTenMultiplier", "flowDirection", "commodity", "accumulationBehaviour")


class Block(NamedTuple):
    resource: Resource
    reading_type: Resource | None
    usage_point: Resource | None


class _Kind:
    """All resources of one kind. Some utilities give several the same address."""

    def __init__(self, document: Document, kind: str) -> None:
        self.all = [resource for resource in document.resources if resource.kind == kind]
        self._at: dict[str, list[Resource]] = defaultdict(list)
        self._related_to: dict[str, list[Resource]] = defaultdict(list)
        for resource in self.all:
            self._at[resource.links.own].append(resource)
            for href in resource.links.related[:_MOST_LINKS]:
                self._related_to[href].append(resource)
        self.are_one = len(self._at) == 1 and (len(self.all) == 1 or "" not in self._at)

    def parent_of(self, child: Resource) -> Resource | None:
        links = child.links
        addresses = [links.own, links.up, *links.related[:_MOST_LINKS]]
        paths = [path for href in addresses[:2] for path in _parent_paths(href)]
        return (
            _found(self._at, paths, child)
            or _found(self._related_to, addresses[:2], child)
            or _found(self._at, addresses[1:], child)
        )

    def named_by(self, *namers: Resource | None) -> Resource | None:
        for namer in filter(None, namers):
            if found := _found(self._at, namer.links.related[:_MOST_LINKS], namer) or self.parent_of(namer):
                return found
        return None


def joined_blocks(document: Document) -> Iterator[Block]:
    points, meter_readings, types = (
        _Kind(document, kind) for kind in ("UsagePoint", "MeterReading", "ReadingType")
    )
    blocks = [block for block in document.resources if block.kind == "IntervalBlock" and block.rows]
    types_in_order, points_in_order = _by_order(types.all, blocks), _by_order(points.all, blocks)
    meanings = {(own.links.own, *map(own.fields.get, _MEANING)) for own in types.all}
    types_agree = len({meaning[1:] for meaning in meanings}) < 2
    meanings_at = Counter(meaning[0] for meaning in meanings)
    for block in blocks:
        meter_reading = meter_readings.parent_of(block)
        reading_type = types.named_by(meter_reading, block)
        if not reading_type or meanings_at[reading_type.links.own] > 1:
            reading_type = types_in_order.get(block.place)
        point = points.parent_of(meter_reading or block) or points.parent_of(block)
        point = point or points_in_order.get(block.place)
        if (not reading_type and not types_agree) or (not point and points.all and not points.are_one):
            raise refusal(
                document.file,
                "has several reading types or usage points, and neither links nor order say which readings "
                "are whose; download one meter's electricity alone",
            )
        yield Block(block, reading_type or next(iter(types.all), None), point or next(iter(points.all), None))


def _parent_paths(href: str) -> Iterator[str]:
    """The nearest first. A block's address usually begins with its usage point's."""
    href = href[:_LONGEST_LINK]
    for _ in range(4):
        yield (href := href.rpartition("/")[0])


def _found(index: dict[str, list[Resource]], hrefs: Iterable[str], near: Resource) -> Resource | None:
    for href in filter(None, hrefs):
        if candidates := index.get(href):
            place = bisect_left(candidates, near.place, key=lambda resource: resource.place)
            return candidates[max(place - 1, 0)]
    return None


def _by_order(owners: list[Resource], blocks: list[Resource]) -> dict[int, Resource]:
    """By each block's place. Empty unless all owners come just before their blocks, or all just after."""
    in_order = sorted([*owners, *blocks], key=lambda resource: resource.place)
    runs = [list(run) for _, run in groupby(in_order, lambda resource: resource.kind)]
    if runs and runs[0][0].kind == "IntervalBlock":
        runs.reverse()
    if len(runs) % 2 or any(len(run) > 1 for run in runs[::2]):
        return {}
    return {block.place: owner for (owner,), run in zip(runs[::2], runs[1::2], strict=True) for block in run}
