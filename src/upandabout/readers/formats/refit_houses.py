"""What was on each of REFIT's nine plugs, which only its READMEs say.

The READMEs of its releases disagree on a few plugs. Those keep their numbers, and so get their roles from how
they behave: a wrong name could make a machine pass for a person.
"""

import datetime as dt

_PLUGS = {
    1: "fridge freezer_1 freezer_2 dryer washing_machine dishwasher computer television heater",
    2: "fridge_freezer washing_machine dishwasher television microwave toaster hifi kettle fan",
    3: "toaster fridge_freezer freezer tumble_dryer dishwasher washing_machine television microwave kettle",
    4: "fridge freezer fridge_freezer washing_machine_1 washing_machine_2 computer television microwave "
    "kettle",
    5: "fridge_freezer dryer_and_dehumidifier washing_machine dishwasher computer television microwave "
    "kettle toaster",
    6: "freezer washing_machine dishwasher computer_1 television microwave kettle toaster computer_2",
    7: "fridge freezer_1 freezer_2 tumble_dryer washing_machine dishwasher television toaster kettle",
    8: "fridge freezer dryer washing_machine toaster computer television microwave kettle",
    9: "fridge_freezer washer_dryer washing_machine dishwasher television microwave kettle hifi heater",
    10: "blender toaster freezer fridge_freezer washing_machine dishwasher television microwave food_mixer",
    11: "fridge fridge_freezer washing_machine dishwasher computer microwave kettle router hifi",
    12: "fridge_freezer ? ? ? ? ? ? ? ?",
    13: "television freezer washing_machine dishwasher ? ? ? microwave kettle",
    15: "fridge_freezer tumble_dryer washing_machine dishwasher computer television microwave ? toaster",
    16: "fridge_freezer_1 fridge_freezer_2 heater_1 heater_2 washing_machine dishwasher computer television "
    "dehumidifier",
    17: "freezer fridge_freezer tumble_dryer washing_machine computer television microwave kettle "
    "bedroom_television",
    18: "fridge freezer fridge_freezer washer_dryer washing_machine dishwasher computer television microwave",
    19: "fridge_freezer washing_machine television microwave kettle toaster bread_maker ? hifi",
    20: "fridge freezer tumble_dryer washing_machine dishwasher computer television microwave kettle",
    21: "fridge_freezer tumble_dryer washing_machine dishwasher food_mixer television kettle vivarium "
    "pond_pump",
}
HOUSES = frozenset(_PLUGS)
SOLAR_HOUSES = frozenset({3, 11, 21})
MOVED_PLUGS = {
    (10, "blender"): ("fridge", dt.date(2014, 6, 18)),
    (10, "toaster"): ("freezer", dt.date(2014, 10, 18)),  # The later of the two READMEs' dates.
}
"""What each was on at first, and the first whole day for which its name is true."""


def plug_name(house: int | None, plug: int) -> str:
    """Plugs count from 1."""
    name = _PLUGS[house].split()[plug - 1] if house in _PLUGS else "?"
    return f"appliance_{plug}" if name == "?" else name
