import contextlib
import dataclasses

from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from upandabout.model.errors import InputError
from upandabout.model.settings import Settings
from upandabout.service.home_settings import settings_with

KEYS = st.sampled_from(["start", "end", "date", "days", "kettle", "role", "on_watts", ""])
LEAVES = st.sampled_from(
    [
        None,
        True,
        0,
        3,
        10**400,
        1e308,
        "",
        "\0",
        "../x",
        "UTC",
        "mon",
        "08:00",
        "2026-02-01",
        "0001-01-01T00:00+23:00",
    ]
)
TABLES = st.dictionaries(KEYS, LEAVES | st.lists(LEAVES, max_size=2), max_size=3)
VALUES = LEAVES | TABLES | st.lists(LEAVES | TABLES, max_size=2) | st.dictionaries(KEYS, TABLES, max_size=2)
ADAPTER = TypeAdapter(Settings)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from([field.name for field in dataclasses.fields(Settings)]), VALUES)
def test_a_change_is_refused_plainly_or_survives_storing_and_the_next_change(key, value):
    changed = Settings("Europe/London")
    with contextlib.suppress(InputError):
        changed = settings_with(changed, {key: value})
    assert settings_with(ADAPTER.validate_json(ADAPTER.dump_json(changed)), {}) == changed
