class InputError(ValueError):
    """Something the user gave cannot be used. The message is one line: the file, the place and the cure."""


class NoTimeZoneError(InputError):
    """Nothing says what the home's clock is."""
