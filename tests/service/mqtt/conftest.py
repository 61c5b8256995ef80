from mqtt_rig import broker_with, rig, rig_on  # noqa: F401
