"""What brings reports in."""
