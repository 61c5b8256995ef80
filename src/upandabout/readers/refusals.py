"""One-line refusals, and the limits beyond which input gets one."""

from upandabout.model.errors import InputError

MAX_BYTES = 2 * 1024**3
MAX_FOLDER_BYTES = 64 * 1024**3
MAX_CELLS = 400_000_000
MAX_CHANNELS = 250
MAX_YEARS = 15
MAX_HOMES = 20_000

_LONGEST_QUOTE = 40


class NotReadingsError(InputError):
    """The file is sound, but holds something else. In a folder, it is passed over with a note."""


class GasError(NotReadingsError):
    """Even as CSV, such a file is passed over in a folder."""


class AmbiguousDatesError(InputError):
    """They fit both day-first and month-first."""


def refusal(place: object, problem: str, kind: type[InputError] = InputError) -> InputError:
    """The problem ends with its cure. Names come from outside, so control characters are removed."""
    return kind("".join(char if char.isprintable() else " " for char in f"{place}: {problem}"))


def quoted(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}...")


def first_line_of(error: BaseException) -> str:
    return str(error).partition("\n")[0][:120]


def unopenable(place: object, error: OSError) -> InputError:
    return refusal(place, f"cannot be opened ({error.strerror}); check the path and its permissions")


def require_bytes_within_limit(place: object, size: int, is_folder: bool = False) -> None:
    limit = MAX_FOLDER_BYTES if is_folder else MAX_BYTES
    if size > limit:
        raise refusal(place, f"holds more than {limit / 1024**3:g} GiB; export a shorter period")


def require_cells_within_limit(place: object, cells: int) -> None:
    if cells > MAX_CELLS:
        raise refusal(place, f"holds more than {MAX_CELLS:,} values; export a shorter period")


def require_homes_within_limit(place: object, homes: int) -> None:
    if homes > MAX_HOMES:
        raise refusal(place, f"holds {homes:,} homes; give at most {MAX_HOMES:,} at a time")


def require_channels_within_limit(place: object, channels: int) -> None:
    if channels > MAX_CHANNELS:
        raise refusal(place, f"has {channels:,} channels; give one home's, at most {MAX_CHANNELS}")
