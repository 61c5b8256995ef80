"""What each kind of device says, and when it can be believed."""
