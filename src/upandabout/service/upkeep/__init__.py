"""Keeping the data: expiry, export, erasure, backup and restore."""

COMMAND_LINE = "the command line"
"""The actor of what a command did."""
BETWEEN_TURNS_S = 0.02
"""Long work rests so long after each write, or it would take the next turn too."""
