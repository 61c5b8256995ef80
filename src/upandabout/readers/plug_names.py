"""Whether a name is a plug's, where nothing else says what it measures."""

import re

from upandabout.model.activities import purpose_of

_PLUG = re.compile(r"(.*_)?\w*(plug|socket|outlet|steckdose|stekker|prise|fridge|freezer)(_[a-z]?\d*)?")


def names_a_plug(name: str) -> bool:
    """It ends in an appliance or a plug: `kitchen_kettle` does, but not `kettle_uptime` or `kitchen`."""
    last = re.sub(r"(_(\d+|machine|maker))+$", "", name).rpartition("_")[2]
    return bool(_PLUG.fullmatch(name)) or (purpose_of(last) is not None and last not in ("kitchen", "light"))
