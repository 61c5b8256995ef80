"""A description of each format that people have."""
