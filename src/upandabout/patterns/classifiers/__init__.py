"""Six classifiers that name the activity from what is on, and how well each does."""
