"""One home from a path or a frame to its assessment: the way that the command and the Python API share."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from upandabout.engine import assess_recording
from upandabout.model.account import Measure
from upandabout.model.clock import local_date
from upandabout.model.errors import InputError, NoTimeZoneError
from upandabout.model.findings import Assessment
from upandabout.model.phrases import spoken_list
from upandabout.model.readings import Recording
from upandabout.model.settings import Settings
from upandabout.readers.finding import FoundHome
from upandabout.readers.home_toml import find_settings_file, load_settings
from upandabout.readers.parts import Progress, Thinning
from upandabout.readers.refusals import refusal
from upandabout.readers.sources import one_home, read_found, read_frame
from upandabout.report.inspection import Inspection, inspection_of
from upandabout.sensing.kinds import suggested_by
from upandabout.sensing.thinning import thinned

_READING_SHARE = 0.6
_MOST_KILOWATTS = 15


def located(source: object, home: str | None = None) -> object:
    """A path becomes the one home in it, or the one of that name. A frame stays as it is."""
    if isinstance(source, Path):
        return one_home(source, home)
    if home is not None and not isinstance(source, FoundHome):
        raise InputError("home chooses among the homes in a path; filter the frame instead")
    return source


def read_home(
    source: object,
    config: Path | None,
    overrides: Mapping[str, object],
    progress: Progress = lambda share: None,
    thinning: Thinning | None = None,
) -> tuple[Recording, Settings]:
    """`source` is a Path, a FoundHome or a frame."""
    source = located(source)
    if not isinstance(source, FoundHome):
        settings = load_settings(config, overrides)
        return read_frame(source, "home", settings), settings
    config = config or find_settings_file(source)
    settings = settings_of(source, config, overrides)
    recording = read_found(source, settings, progress, thinning)
    if config:
        recording = replace(recording, notes=(f"Settings were taken from {config.name}.", *recording.notes))
    return recording, settings


def settings_of(home: FoundHome, file: Path | None, overrides: Mapping[str, object]) -> Settings:
    try:
        return load_settings(file, overrides, home.timezone)
    except InputError as error:
        # Each home may have its own time zone, so say which one lacks it.
        if "time zone" in str(error) and not (file and str(file) in str(error)):
            raise refusal(home.place, str(error), type(error)) from None
        raise


def assess_home(
    source: object,
    config: Path | None,
    overrides: Mapping[str, object],
    progress: Progress = lambda share: None,
) -> Assessment:
    recording, settings = read_home(source, config, overrides, _while_reading(progress), thinned)
    return assess_read_home(source, recording, settings, progress)


def inspect_home(
    source: object,
    config: Path | None,
    overrides: Mapping[str, object],
    progress: Progress = lambda share: None,
) -> Inspection:
    """Needs no time zone, and only tells of what would stop an assessment."""
    notes = []
    try:
        recording, settings = read_home(source, config, overrides, _while_reading(progress))
    except NoTimeZoneError:
        in_utc = {**overrides, "timezone": "UTC"}
        recording, settings = read_home(source, config, in_utc, _while_reading(progress))
        notes.append("No time zone is given, so UTC stands in for the home's. To assess it, pass --timezone.")
    try:
        require_usable(recording, settings)
    except InputError as error:
        notes.append(f"It cannot be assessed as it is: {error}.")
    sensed = assess_recording(recording, replace(settings, method="default"), _while_judging(progress))
    return inspection_of(replace(recording, notes=(*notes, *recording.notes)), sensed)


def _while_reading(progress: Progress) -> Progress:
    return lambda share: progress(share * _READING_SHARE)


def _while_judging(progress: Progress) -> Progress:
    return lambda share: progress(1 - (1 - share) * (1 - _READING_SHARE))


def assess_read_home(
    source: object, recording: Recording, settings: Settings, progress: Progress = lambda share: None
) -> Assessment:
    try:
        require_usable(recording, settings)
        if settings.train_until and settings.method == "default":
            note = "train_until has no effect: the default method never stops learning."
            recording = replace(recording, notes=(*recording.notes, note))
        assessment = assess_recording(recording, settings, _while_judging(progress))
        return replace(
            assessment,
            notes=(*assessment.notes, *_on_unused_names(assessment), *_on_late_acceptance(assessment)),
        )
    except InputError as error:
        raise refusal(_place_of(source), str(error)) from None


def _place_of(source: object) -> object:
    if isinstance(source, FoundHome):
        return source.place
    return source if isinstance(source, Path) else "the frame"


def _on_unused_names(assessment: Assessment) -> list[str]:
    found = {use.channel for use in assessment.uses if use.meter}
    return [
        f"Nothing called {old!r} was recognised in a whole-house meter, so its new name is unused."
        for old, new in assessment.settings.names.items()
        if new not in found
    ]


def _on_late_acceptance(assessment: Assessment) -> list[str]:
    last = local_date(assessment.end, assessment.settings.zone)
    return [
        f"The routine is accepted on {date}, after the readings end; give {last} to end the open changes now."
        for date in assessment.settings.routine_accepted
        if date > last
    ]


def require_usable(recording: Recording, settings: Settings) -> None:
    _require_known_channels(recording, settings)
    _require_watts(recording)


def _require_watts(recording: Recording) -> None:
    """Kilowatts read as watts would make a busy home look still."""
    guessed = [name for name, own in recording.account.measures.items() if Measure("W", "assumed") in own]
    power = recording.readings.power
    if any(power[name].watts.max(initial=0) > _MOST_KILOWATTS for name in guessed):
        return
    for name in guessed:
        watts, is_strong = power[name].watts, suggested_by(name)[1] in ("brief", "thermostat", "programme")
        if is_strong and len(watts) and watts.max() > max(0.5, 10 * float(np.median(watts))):
            raise InputError(
                f"{name!r} never passes {watts.max():.3g}, so these look like kilowatts; say what they are "
                f"with --unit, or head each column as in '{name} (kW)'"
            )


def _require_known_channels(recording: Recording, settings: Settings) -> None:
    """A misspelt name would leave a fridge trusted that the user believes to be set aside."""
    known = sorted({*recording.readings.power, *recording.readings.switch_ons})
    if unknown := sorted(settings.channels.keys() - set(known)):
        raise InputError(
            f"the settings name the channel {unknown[0]!r}, which is not in the readings; "
            f"correct or remove it (there are {spoken_list(known)})"
        )
