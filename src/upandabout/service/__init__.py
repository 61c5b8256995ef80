"""The live monitor. It needs the `service` extra."""
