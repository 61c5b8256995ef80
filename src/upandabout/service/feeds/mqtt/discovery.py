"""Each home as a device with three sensors, in the form of Home Assistant's MQTT discovery."""

import datetime as dt
import json
from typing import NamedTuple, get_args

from upandabout.service.status import LiveSituation, Status

EXPIRES_AFTER_S = 120
_SENSORS: dict[str, dict[str, object]] = {
    "status": {"name": "Status", "device_class": "enum", "options": get_args(LiveSituation)},
    "last_sign": {"name": "Last sign of life", "device_class": "timestamp"},
    "deadline": {"name": "Deadline", "device_class": "timestamp"},
}


class Publication(NamedTuple):
    topic: str
    payload: str
    retain: bool = False
    is_confirmed: bool = False
    """Whether to hear from the broker if it refuses."""


def availability(client: str, word: str) -> Publication:
    return Publication(f"upandabout/{client}/availability", word, retain=True, is_confirmed=True)


def birth_topic(prefix: str) -> str:
    return f"{prefix}/status"


def config_filter(client: str, prefix: str) -> str:
    return f"{prefix}/sensor/{client}/+/config"


def config_topics(client: str, prefix: str, home_id: int) -> dict[str, str]:
    return {sensor: config_filter(client, prefix).replace("+", f"{home_id}_{sensor}") for sensor in _SENSORS}


def removal(config_topic: str) -> Publication:
    return Publication(config_topic, "", retain=True)


def configs(client: str, prefix: str, home_id: int, name: str) -> list[Publication]:
    state_topic, publications = _state_topic(client, home_id), []
    for sensor, topic in config_topics(client, prefix, home_id).items():
        config = _SENSORS[sensor] | {
            "unique_id": f"{client}_{home_id}_{sensor}",
            "state_topic": state_topic,
            "value_template": f"{{{{ value_json.{sensor} }}}}",
            "availability_topic": availability(client, "").topic,
            "expire_after": EXPIRES_AFTER_S,
            "device": {"identifiers": [f"{client}_{home_id}"], "name": name, "manufacturer": "upandabout"},
            "origin": {"name": "upandabout"},
        }
        if sensor == "status":
            config["json_attributes_topic"] = state_topic
            config["json_attributes_template"] = "{{ {'summary': value_json.summary} | tojson }}"
        publications.append(Publication(topic, json.dumps(config), retain=True))
    return publications


def state(client: str, home_id: int, status: Status) -> Publication:
    """Not retained, or Home Assistant would take it for news each time that it starts."""
    last_sign, deadline = (
        moment and dt.datetime.fromtimestamp(moment, dt.UTC).isoformat()
        for moment in (status.last_sign_at, status.deadline)
    )
    values = {"status": status.situation, "last_sign": last_sign, "deadline": deadline}
    return Publication(_state_topic(client, home_id), json.dumps(values | {"summary": status.summary}))


def _state_topic(client: str, home_id: int) -> str:
    return f"upandabout/{client}/{home_id}/state"
