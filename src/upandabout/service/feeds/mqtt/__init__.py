"""Reports from an MQTT broker, and each home's status for Home Assistant."""
