"""How each kind of appliance behaves, and what a channel's name suggests."""

import re
from typing import NamedTuple

from upandabout.model.activities import name_pattern
from upandabout.model.clock import MINUTE
from upandabout.model.readings import names_whole_house
from upandabout.model.settings import Kind, Role


class Manner(NamedTuple):
    """It is on from `share` of the way from standby to running, kept within `least` and `most` watts."""

    share: float
    least: float
    most: float
    pause: int
    """Seconds of rest that do not end a use."""
    settle: int
    """Seconds that a use must last to be a sign of life: machines blip, and radio links garble a reading."""


MANNERS: dict[Kind, Manner] = {
    "brief": Manner(0.1, 30, 300, pause=2 * MINUTE, settle=10),
    "thermostat": Manner(0.05, 20, 100, pause=30 * MINUTE, settle=70),
    "programme": Manner(0.2, 10, 20, pause=45 * MINUTE, settle=2 * MINUTE),
    "lamp": Manner(0.2, 3, 15, pause=2 * MINUTE, settle=70),
    "screen": Manner(0.25, 10, 40, pause=5 * MINUTE, settle=3 * MINUTE),
    "other": Manner(0.2, 5, 25, pause=45 * MINUTE, settle=70),
}


_AUTOMATIC = name_pattern(
    "fridge freezer refrigerat boiler furnace pump router modem server logger heater heating radiator"
    " immersion humidifier purifier aquarium charger tablet breadmaker bread_maker air_con aircon solar"
    " security outdoor porch alarm babymonitor baby_monitor oxygen timer robot towel set_top",
    "nas hub ups ac hvac pv ev fan heat pond tank cctv camera battery htpc pvr dvr",
)
# In order: the first match wins, so that `hair_dryer` is not a tumble dryer and `tv_lamp` is a lamp.
_KINDS: dict[Kind, re.Pattern[str]] = {
    "brief": name_pattern(
        "kettle microwave toaster watercooker hair_?dr blender mixer hoover vacuum", "shower"
    ),
    "programme": name_pattern("washer washing dishwash dish_wash dryer drier laundry", "wm"),
    "lamp": name_pattern("lamp light", "bulb"),
    "thermostat": name_pattern(
        "coffee espresso oven cooker stove grill fryer straighten kitchen_appl", "iron hob"
    ),
    "screen": name_pattern(
        "television telly entertainment stereo hifi radio laptop computer monitor subwoofer",
        "tv pc lcd amp",
    ),
}


def suggested_by(name: str) -> tuple[Role | None, Kind]:
    name = name.lower()
    if names_whole_house(name):
        return "mains", "other"
    if _AUTOMATIC.search(name):
        return "automatic", "other"
    for kind, words in _KINDS.items():
        if words.search(name):
            return "hand-operated", kind
    return None, "other"
