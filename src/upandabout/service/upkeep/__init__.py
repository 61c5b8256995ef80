"""Keeping the data: expiry, export, erasure, backup and restore."""

COMMAND_LINE = "the command line"
"""The actor of what a command did."""
