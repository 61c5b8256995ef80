"""Readings to uses, signs of life and coverage."""
