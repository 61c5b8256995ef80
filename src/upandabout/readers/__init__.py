"""Files and frames to readings. Nothing downstream knows a format."""
