"""Tells from electricity readings whether someone living alone is up and about as usual."""
