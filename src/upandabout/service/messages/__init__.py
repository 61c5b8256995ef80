"""What goes out to people, and what they send back."""
