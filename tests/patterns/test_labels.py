"""The activity that a combination of appliances is given."""

import pytest

from upandabout import InputError
from upandabout.api.arguments import checked_settings
from upandabout.model.settings import Settings
from upandabout.patterns.labels import Labels

BY_HAND = ("kettle", "toaster", "iron", "tv", "amp", "kitchen_lamp", "soldering_iron", "dishwasher", "plug_3")


def label(names, slot=0, **settings):
    labels = Labels((*BY_HAND, "babymonitor"), BY_HAND, Settings(**checked_settings("UTC", settings)))
    return labels.of_names(names.split(), slot)


@pytest.mark.parametrize(
    ("names", "activity"),
    [
        ("iron tv", "ironing while watching television"),
        ("kettle toaster", "making breakfast"),
        ("kettle kitchen_lamp", "making a hot drink"),
        ("tv amp kitchen_lamp", "watching television"),
        ("toaster iron tv dishwasher", "making breakfast while ironing"),
        ("soldering_iron", "soldering"),
        ("plug_3 kitchen_lamp", "using plug 3"),
        ("kitchen_lamp", "having lights on"),
        ("babymonitor", "no activity"),
        ("", "no activity"),
    ],
)
def test_built_in_labels(names, activity):
    assert label(names) == activity


def test_a_meal_is_named_for_its_slot():
    meals = [label("toaster", slot) for slot in range(4)]
    assert meals == ["making breakfast", "making lunch", "making dinner", "making a late meal"]


def test_the_users_labels_replace_the_built_in_ones():
    own = {"Kettle": "making tea", "Toaster + kettle": "having brunch", "plug 3": "reading"}
    assert label("kettle", activities=own) == "making tea"
    assert label("kettle toaster", activities=own) == "having brunch"
    assert label("plug_3 tv", activities=own) == "reading while watching television"
    assert label("tv", activities=own, built_in_activities=False) == "using the TV"
    assert label("kettle tv", activities=own, built_in_activities=False) == "making tea"


def test_an_own_label_that_is_also_built_in_is_said_once():
    assert label("kettle toaster", activities={"kettle": "making breakfast"}) == "making breakfast"


def test_a_label_for_two_at_once_stands_alone():
    assert (
        label("iron tv kettle", activities={"iron, tv": "pressing while watching"})
        == "pressing while watching"
    )


@pytest.mark.parametrize("activities", [["kettle"], {"kettle": ""}, {"kettle": 3}, {"TV": "a", "tv": "b"}])
def test_bad_labels_are_refused(activities):
    with pytest.raises(InputError, match="activities"):
        label("kettle", activities=activities)
