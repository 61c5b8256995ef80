"""Which of a building's meters make which channel, by NILM Metadata. Its values may be of any type."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from upandabout.model.readings import names_whole_house
from upandabout.readers.formats.numbered_files import distinct_names
from upandabout.readers.names import channel_name

_Table = Mapping[object, object]
_MOST_APPLIANCES, _MOST_METERS_OF_ONE, _LONGEST_NAME = 2_000, 12, 60
_SAYS_LITTLE = {"", "unknown", "appliance", "sockets"}


class Wiring:
    def __init__(self, building: _Table) -> None:
        meters, appliances = building.get("elec_meters"), building.get("appliances")
        self._meters = meters if isinstance(meters, dict) else {}
        self._appliances = [own for own in _listed(appliances, _MOST_APPLIANCES) if isinstance(own, dict)]

    def is_disabled(self, meter: int) -> bool:
        return self._about(meter).get("disabled") is True

    def whole_houses(self, meters: Sequence[int]) -> list[list[int]]:
        """Each set of site meters whose sum is the whole house.

        Phases are meters of one model, or say which phase they are on. A site meter of another model, or one
        wired below another, sees the same supply again.
        """
        sets: dict[object, list[int]] = defaultdict(list)
        site_meters = [meter for meter in meters if self._about(meter).get("site_meter") is True]
        phases = {plain_text(self._about(meter).get("phase")) for meter in site_meters} - {""}
        for meter in site_meters:
            about = self._about(meter)
            model = "" if len(phases) == len(site_meters) else plain_text(about.get("device_model"))
            sets[model, about.get("submeter_of") in site_meters].append(meter)
        return list(sets.values())

    def plugs(self, meters: Sequence[int]) -> dict[str, list[int]]:
        """The other meters by channel. An appliance on two legs of the supply has a meter on each."""
        submeters = [meter for meter in meters if self._about(meter).get("site_meter") is not True]
        fed_by: dict[int, list[int]] = {meter: [] for meter in submeters}
        for place, appliance in enumerate(self._appliances):
            for meter in _listed(appliance.get("meters"), _MOST_METERS_OF_ONE):
                if isinstance(meter, int) and meter in fed_by:
                    fed_by[meter].append(place)
        legs: dict[object, list[int]] = defaultdict(list)
        for meter, places in fed_by.items():
            legs[tuple(places) or meter].append(meter)
        by_first = {own[0]: own for own in legs.values()}
        labels = {first: self._label(fed_by[first]) or f"submeter_{first}" for first in by_first}
        return {name: by_first[first] for name, first in distinct_names(labels).items()}

    def _about(self, meter: int) -> _Table:
        about = self._meters.get(meter)
        return about if isinstance(about, dict) else {}

    def _label(self, places: list[int]) -> str:
        """All that share a meter are named, so that a fridge among them cannot pass for a person."""
        appliances = [self._appliances[place] for place in places]
        dominant = [appliance for appliance in appliances if appliance.get("dominant_appliance") is True]
        label = "_and_".join(dict.fromkeys(filter(None, map(_name, dominant or appliances))))
        return "" if names_whole_house(label) else label


def plain_text(value: object) -> str:
    """Empty unless it is text or a small number."""
    if isinstance(value, str):
        return value[:_LONGEST_NAME].encode(errors="replace").decode()
    return str(value) if isinstance(value, int) and abs(value) < 2**32 else ""


def _name(appliance: _Table) -> str:
    """Its type comes from a fixed vocabulary, whereas the original names have slips such as Firdge."""
    kind, original = (channel_name(plain_text(appliance.get(key))) for key in ("type", "original_name"))
    if kind in _SAYS_LITTLE and any(map(str.isalpha, original)):
        return original
    return "" if kind == "unknown" else kind


def _listed(value: object, most: int) -> list[object]:
    return value[:most] if isinstance(value, list) else []
