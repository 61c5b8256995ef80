"""Anything with a header and rows, however it was saved, to feeds."""
