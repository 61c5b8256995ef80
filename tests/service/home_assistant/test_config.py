import subprocess
import sys

import pytest
from pydantic import ValidationError

import upandabout
from upandabout.service.feeds.home_assistant.config import HomeAssistantFeed

GIVEN = {"url": "http://ha.local:8123", "token": "s3cret", "channels": [{"power": "sensor.kettle_power"}]}


def feed(**changes):
    return HomeAssistantFeed.model_validate(GIVEN | changes)


@pytest.mark.parametrize(
    ("pasted", "kept"),
    [
        ("http://ha.local:8123/lovelace/0?edit=1", "http://ha.local:8123/"),
        (" https://HA.example.org ", "https://ha.example.org/"),
        ("http://[::1]:8123/api/websocket", "http://[::1]:8123/"),
    ],
)
def test_any_pages_url_will_do(pasted, kept):
    assert feed(url=pasted).shown()["url"] == kept


def test_the_token_is_stored_but_never_shown():
    config = feed(token=" s3cret\n")
    assert HomeAssistantFeed.model_validate(config.model_dump(mode="json")) == config
    assert config.model_dump(mode="json")["token"] == "s3cret"
    assert "s3cret" not in f"{config.shown()} {config!r}"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"url": "ha.local:8123"}, "http"),
        ({"url": "http://me:s3cret@ha.local"}, "leave the user and password out"),
        ({"token": "s3cret\x00"}, "not a token"),
        ({"channels": []}, "at least 1"),
        ({"channels": [{"power": "Kettle power"}]}, "not an entity id"),
        ({"channels": [{"power": "sensor.solar_power"}]}, "give its channel a name"),
        ({"channels": [{"power": "sensor.a", "name": "x" * 101}]}, "1 to 100 characters"),
        ({"channels": [{"power": "sensor.a", "energy": "sensor.a"}]}, "given twice"),
        ({"channels": [{"power": "sensor.house_power"}, {"power": "sensor.p1_meter_power"}]}, "'mains'"),
    ],
)
def test_mistakes(changes, words):
    with pytest.raises(ValidationError, match=words) as caught:
        feed(**changes)
    assert "s3cret" not in str(caught.value)


def test_channels_are_named_as_in_an_export(tmp_path):
    entity_ids = ["sensor.kettle_active_power", "sensor.p1_meter_power", "sensor.plug_3"]
    lines = [
        f"{entity_id},{watts},2026-01-15T07:{minute}:04.211Z"
        for entity_id in entity_ids
        for minute, watts in [(10, 0), (20, 2800), (23, 0)]
    ]
    (file := tmp_path / "history.csv").write_text("\n".join(["entity_id,state,last_changed", *lines, ""]))
    exported = {channel.name for channel in upandabout.assess(file, "UTC").assessment.channels}
    live = feed(channels=[{"power": entity_id} for entity_id in entity_ids]).channels
    assert {channel.name for channel in live} == exported == {"kettle", "mains", "plug_3"}


def test_it_loads_no_heavy_library():
    code = "import sys, upandabout.service.feeds.home_assistant.connection; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"polars", "scipy", "sklearn"}.isdisjoint(loaded.split())
