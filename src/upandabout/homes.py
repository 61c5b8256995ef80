"""One home from a path or a frame to its assessment: the way that the command and the Python API share."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from upandabout.engine import assess_recording
from upandabout.model.clock import local_date
from upandabout.model.errors import InputError
from upandabout.model.findings import Assessment
from upandabout.model.phrases import spoken_list
from upandabout.model.readings import Recording
from upandabout.model.settings import Settings
from upandabout.readers.home_toml import find_settings_file, load_settings
from upandabout.readers.sources import Progress, read_frame, read_path
from upandabout.sensing.kinds import suggested_by

_READING_SHARE = 0.6
_MOST_KILOWATTS = 15


def read_home(
    source: object, config: Path | None, overrides: Mapping[str, object], progress: Progress | None = None
) -> tuple[Recording, Settings]:
    """`source` is a Path or a frame."""
    if not isinstance(source, Path):
        settings = load_settings(config, overrides)
        return read_frame(source, "home", settings.zone), settings
    config = config or find_settings_file(source)
    try:
        settings = load_settings(config, overrides)
    except InputError as error:
        # Each home may have its own time zone, so say which one lacks it.
        if "time zone" in str(error) and not (config and str(config) in str(error)):
            raise InputError(f"{source}: {error}") from None
        raise
    recording = read_path(source, settings.zone, progress)
    if config:
        recording = replace(recording, notes=(f"Settings were taken from {config.name}.", *recording.notes))
    return recording, settings


def assess_home(
    source: object,
    config: Path | None,
    overrides: Mapping[str, object],
    progress: Progress = lambda share: None,
) -> Assessment:
    recording, settings = read_home(source, config, overrides, lambda share: progress(share * _READING_SHARE))
    return assess_read_home(source, recording, settings, progress)


def assess_read_home(
    source: object, recording: Recording, settings: Settings, progress: Progress = lambda share: None
) -> Assessment:
    try:
        require_usable(recording, settings)
        if settings.train_until and settings.method == "default":
            note = "train_until has no effect: the default method never stops learning."
            recording = replace(recording, notes=(*recording.notes, note))
        assessment = assess_recording(
            recording, settings, lambda share: progress(1 - (1 - share) * (1 - _READING_SHARE))
        )
        return replace(
            assessment,
            notes=(*assessment.notes, *_on_unused_names(assessment), *_on_late_acceptance(assessment)),
        )
    except InputError as error:
        raise InputError(f"{source if isinstance(source, Path) else 'the frame'}: {error}") from None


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
    power = {name: series.watts for name, series in recording.readings.power.items() if len(series.watts)}
    if any(watts.max() > _MOST_KILOWATTS for watts in power.values()):
        return
    for name, watts in power.items():
        role, kind = suggested_by(name)
        is_strong = role == "mains" or kind in ("brief", "thermostat", "programme")
        if is_strong and watts.max() > max(0.5, 10 * float(np.median(watts))):
            raise InputError(
                f"{name!r} never passes {watts.max():.3g}, so these look like kilowatts; give watts, "
                f"or head each column as in '{name} (kW)'"
            )


def _require_known_channels(recording: Recording, settings: Settings) -> None:
    """A misspelt name would leave a fridge trusted that the user believes to be set aside."""
    known = sorted({*recording.readings.power, *recording.readings.switch_ons})
    if unknown := sorted(settings.channels.keys() - set(known)):
        raise InputError(
            f"the settings name the channel {unknown[0]!r}, which is not in the readings; "
            f"correct or remove it (there are {spoken_list(known)})"
        )
