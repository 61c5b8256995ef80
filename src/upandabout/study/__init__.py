"""Simulated homes."""
