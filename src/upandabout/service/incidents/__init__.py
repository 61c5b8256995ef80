"""From an open alert to someone who has looked into it."""
