from mqtt_rig import rig, rig_on  # noqa: F401
