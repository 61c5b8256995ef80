import pytest
from mqtt_rig import BARE, TASMOTA
from pydantic import ValidationError

from upandabout.service.feeds.mqtt.config import MqttFeed

SOUND = {"url": "mqtt://127.0.0.1", "user": "monitor", "password": "hunter2", "channels": [TASMOTA]}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        *[
            ({"url": url}, "write it as mqtt://HOST:PORT")
            for url in (
                "127.0.0.1",
                "http://x",
                "mqtt://",
                "mqtt://x:0",
                "mqtt://x:99999",
                "mqtt://x/y",
                "mqtt://a..b",
                "mqtt://a\0",
                "mqtt://[",
            )
        ],
        ({"url": "mqtt://me:hunter2@x"}, "in their own fields"),
        ({"user": None}, "a password needs a user"),
        ({"user": "a\0"}, "user"),
        ({"password": "hunter2\ud800"}, "password"),
        ({"url": "mqtts://x", "ca": "/etc/ca.pem"}, "BEGIN CERTIFICATE"),
        ({"channels": []}, "would do nothing"),
        ({"channels": [TASMOTA, TASMOTA | {"channel": " Kettle"}]}, "'kettle' is given 2 times"),
        ({"channels": [{"channel": "kettle"}]}, "either a preset and a device, or a topic and a unit"),
        ({"channels": [TASMOTA | {"device": None}]}, "tasmota needs device: its Topic"),
        ({"channels": [TASMOTA | {"preset": "sonoff"}]}, "'zigbee2mqtt', 'tasmota', 'shelly'"),
        ({"channels": [TASMOTA | {"unit": "kW"}]}, "unit does not go with tasmota"),
        ({"channels": [TASMOTA | {"device": "+"}]}, "no + or #"),
        ({"channels": [BARE | {"topic": "a/" * 30}]}, "at most 20 levels"),
        ({"channels": [BARE | {"topic": "a\0"}]}, "printable"),
        ({"channels": [BARE | {"unit": None}]}, "W or kW"),
        ({"channels": [BARE | {"path": "a..b"}]}, "write a path as"),
        ({"channels": [BARE | {"path": "w", "counter_path": "e"}]}, "both counter_path and counter_unit"),
        ({"channels": [BARE | {"time_path": "t"}]}, "needs path too"),
        ({"discovery_prefix": "#"}, "no + or #"),
    ],
)
def test_a_mistake_is_named_without_the_password(change, words):
    with pytest.raises(ValidationError) as raised:
        MqttFeed(**SOUND | change)
    assert words in str(raised.value)
    assert "hunter2" not in str(raised.value)


def test_the_password_is_stored_but_never_shown():
    feed = MqttFeed(**SOUND)
    assert MqttFeed(**feed.model_dump(mode="json")) == feed
    assert "hunter2" not in f"{feed.shown()} {feed!r} {feed.link()!r}"
    assert feed.shown()["channels"] == [TASMOTA]


def test_feeds_share_a_link_only_with_the_same_broker_and_credentials():
    link = MqttFeed(**SOUND).link()
    assert (
        MqttFeed(**SOUND | {"url": "mqtt://127.0.0.1:1883/", "channels": [BARE], "discovery": True}).link()
        == link
    )
    assert MqttFeed(**SOUND | {"password": "other"}).link() != link
    assert MqttFeed(**SOUND | {"url": "mqtts://127.0.0.1:1883"}).link() != link
